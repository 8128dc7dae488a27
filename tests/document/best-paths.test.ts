import { expect, it } from 'vitest';
import { bestPathsOf } from '../../src/document/best-paths.ts';
import { Engine } from '../../src/engine/engine.ts';
import { randomModel } from '../support/models.ts';

it.each([1, 2, 3])(
  "a passage's best readings are the best of all combinations of paths (seed %i)",
  async (seed) => {
    const engine = await Engine.open(randomModel({ seed, tags: ['O', 'B-X', 'I-X'] }), {
      backend: 'reference',
    });
    const sentences = ['李。', '北京。', '我'];
    let all = [{ score: 0, probability: 1, tags: [] }];
    for (const sentence of sentences) {
      const { paths } = await engine.explain(sentence, { nbest: 27 });
      all = all.flatMap((before) =>
        paths.map(({ score, probability, tags }) => ({
          score: before.score + score,
          probability: before.probability * probability,
          tags: [...before.tags, ...tags],
        })),
      );
    }
    expect(all).toHaveLength(3 ** 6);
    expect(await bestPathsOf(engine, { text: sentences.join('') }, 20, {})).toMatchObject(
      all.sort((a, b) => b.score - a.score).slice(0, 20),
    );
  },
);
