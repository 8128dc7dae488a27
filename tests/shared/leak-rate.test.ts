import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openEngine } from '../../src/cli/platform.ts';
import { maskFiles } from '../../src/mask/index.ts';

/** Masks each document of a split alone, with the default settings, and gives the share of each thing that went. */
async function measure(split: string) {
  const engine = await openEngine({ model: 'public/models/ner.safetensors', backend: 'wasm' });
  const lines = gunzipSync(readFileSync(`../shared/corpora/everyday/${split}.jsonl.gz`))
    .toString()
    .trim()
    .split('\n');
  const counts: Record<string, { all: number; masked: number }> = {};
  const count = (what: string, isMasked: boolean) => {
    counts[what] ??= { all: 0, masked: 0 };
    counts[what].all++;
    counts[what].masked += Number(isMasked);
  };
  for (const { text, spans, genre } of lines.map((line) => JSON.parse(line))) {
    if (genre === 'classics') continue;
    const batch = await maskFiles(engine, [{ name: 'a.txt', bytes: Buffer.from(text) }]);
    const maskedAs = new Array<string | undefined>(text.length);
    for (const { start, end, type } of batch.masksIn(batch.survey.files[0]!.sections[0]!))
      maskedAs.fill(type, start, end);
    const characters = Array.from((text as string).matchAll(/./gsu), ({ 0: character, index }) => ({
      isBlank: !character.trim(),
      type: maskedAs[index],
      isName: false,
    }));
    for (const [start, end, type] of spans) {
      const name = characters.slice(start, end);
      for (const character of name) character.isName = true;
      const isHidden = name.every((character) => character.isBlank || character.type);
      count(type, isHidden);
      if (type === 'PER') count(`PER in ${genre}`, isHidden);
    }
    for (const { isName, isBlank, type } of characters) {
      if (isName || isBlank) continue;
      count('as names', type !== undefined && engine.info.types.includes(type));
      count('as anything', type !== undefined);
    }
  }
  engine.dispose();
  const figures = Object.entries(counts).map(([what, { all, masked }]) => {
    return [what, { masked, all, percent: Number(((100 * masked) / all).toFixed(1)) }] as const;
  });
  console.log(`everyday/${split}`, Object.fromEntries(figures.sort()));
  return (what: string) => Object.fromEntries(figures)[what]!.percent;
}

test('the thresholds reach their aim on everyday/dev, where they were chosen', async () => {
  const percent = await measure('dev');
  expect(percent('PER')).toBeGreaterThanOrEqual(99);
  expect(percent('as names')).toBeLessThanOrEqual(2);
});

test('masking hides what docs/masking.md says of everyday/test, and no more of the other text', async () => {
  const percent = await measure('test');
  const docs = readFileSync('docs/masking.md', 'utf8');
  const claimed = (row: string) => Number(new RegExp(`^\\| ${row}.*?([\\d.]+)% +\\|$`, 'm').exec(docs)![1]);
  expect(percent('PER')).toBeGreaterThanOrEqual(claimed('People'));
  expect(percent('LOC')).toBeGreaterThanOrEqual(claimed('Places'));
  expect(percent('ORG')).toBeGreaterThanOrEqual(claimed('Organisations'));
  expect(percent('as names')).toBeLessThanOrEqual(Math.min(2, claimed('Other characters, masked as names')));
  expect(percent('as anything')).toBeLessThanOrEqual(claimed('Other characters, with'));
});
