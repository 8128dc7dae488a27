import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pathScore } from '../../src/crf/score.ts';
import { CASES, fixture, FIXTURES, importFiles, importModel, openEngine } from '../support/import.ts';

interface Sample {
  text: string;
  gold: number[];
  emissions: number[][];
  path: number[];
  loss?: number;
  score?: number;
}

describe.each(CASES)('%s', (name) => {
  const { tags, samples }: { tags: string[]; samples: Sample[] } = JSON.parse(
    readFileSync(`${FIXTURES}/${name}.json`, 'utf8'),
  );

  test.each(['reference', 'wasm', 'webgpu'] as const)(
    "gives the framework's own results on %s, with no setting",
    async (backend) => {
      const model = await importModel(fixture(name));
      expect(model.tags).toEqual(tags);
      const engine = await openEngine(model, backend);
      for (const { text, gold, emissions, path, loss, score } of samples) {
        const lattice = await engine.explain(text);
        const near = (value: number) => expect.closeTo(value, 4); // within 5e-5
        expect(lattice.emissions).toEqual(emissions.map((row) => row.slice(0, tags.length).map(near)));
        expect(lattice.paths[0]!.tags).toEqual(path.map((tag) => tags[tag]));
        if (loss !== undefined)
          expect(lattice.logZ - pathScore(lattice.emissions, lattice, gold)).toEqual(near(loss));
        if (score !== undefined) expect(lattice.paths[0]!.score).toEqual(near(score));
      }
    },
  );

  test('leaves no tensor unexplained', async () => {
    const { report } = await importFiles(fixture(name));
    expect(report.warnings.filter(({ code }) => code !== 'import.noCrf')).toEqual([]);
  });
});
