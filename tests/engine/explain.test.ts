import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tagTexts } from '../../src/document/pipeline.ts';
import { Engine } from '../../src/engine/engine.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { CHARACTERS, randomModel } from '../support/models.ts';
import { enumerate, totalWeight } from '../support/paths.ts';

const tags = ['O', 'B-X', 'I-X', 'B-Y'];
const open = (model) => Engine.open(model, { backend: 'wasm' });
const engine = await open(randomModel({ tags }));

test('n-best and pins agree with enumeration', async () => {
  const text = fc
    .array(fc.constantFrom(...CHARACTERS), { minLength: 1, maxLength: 5 })
    .map((parts) => parts.join(''));
  const property = fc.asyncProperty(
    text,
    fc.array(fc.option(fc.nat(3), { freq: 2 }), { maxLength: 3 }),
    async (text, held) => {
      const pins = held.flatMap((tag, position) =>
        tag === null || position >= text.length ? [] : [{ position, tag: tags[tag] }],
      );
      const lattice = await engine.explain(text, { pins, nbest: 10 });
      const all = enumerate(lattice.emissions, lattice).sort((a, b) => b.score - a.score);
      const allowed = all.filter(({ path }) =>
        pins.every(({ position, tag }) => tags[path[position]] === tag),
      );

      expect(lattice.logZ).toBeCloseTo(Math.log(totalWeight(all)), 3);
      expect(lattice.pinCost).toBeCloseTo(all[0].score - allowed[0].score, 3);
      expect(lattice.paths.map(({ score }) => score)).toEqual(
        allowed.slice(0, 10).map(({ score }) => expect.closeTo(score, 4)),
      );
      expect(lattice.paths[0].probability).toBeCloseTo(totalWeight([allowed[0]]) / totalWeight(all), 3);
      expect(lattice.marginals[0][0]).toBeCloseTo(
        totalWeight(allowed.filter(({ path }) => path[0] === 0)) / totalWeight(allowed),
        3,
      );
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test('one character has a one-column lattice, with start and end scores', async () => {
  const { emissions, start, end, paths } = await engine.explain('京');
  expect(emissions).toHaveLength(1);
  expect(paths[0].score).toBeCloseTo(
    Math.max(...tags.map((_, tag) => start[tag] + emissions[0][tag] + end[tag])),
    5,
  );
});

test('nothing to tag has an empty lattice', async () => {
  expect(await engine.explain('\u3000')).toMatchObject({ tokens: [], paths: [], logZ: 0 });
});

test('a sentence scores the same alone and beside a long one', async () => {
  const [alone] = await tagTexts(engine, ['李明来了。']);
  const [beside] = await tagTexts(engine, ['李明来了。', '我在北京'.repeat(75)]);
  expect(alone.length).toBeGreaterThan(0);
  expect(beside).toEqual(alone);
  expect((await engine.explain('李明来了。')).paths[0].entities).toEqual(alone);
});

test('padding that the CRF sees is in the lattice, and never in an entity', async () => {
  const model = lookupModel({ 南: 'B-LOC', 京: 'I-LOC' });
  model.text.padding = { side: 'left', length: 4, id: 1, crf: true };
  const { tokens, paths } = await (await open(model)).explain('南京');
  expect(tokens.map(({ text, added }) => added ?? text)).toEqual(['padding', 'padding', '南', '京']);
  expect(paths[0].entities).toMatchObject([{ start: 0, end: 2, text: '南京' }]);
});

test.each([
  [
    [
      [0, 'O'],
      [1, 'I-X'],
    ],
    /contradict each other.*from O at position 0 to I-X at position 1/,
  ],
  [[[0, 'I-X']], /from the start of the sentence to I-X/],
  [
    [
      [1, 'O'],
      [1, 'B-X'],
    ],
    /cannot be both O and B-X/,
  ],
  [[[5, 'O']], /from 0 to 1, got 5/],
  [[[0, 'B-Z']], /no tag "B-Z"/],
])('the pins %j are explained', async (pins, cause) => {
  const options = { enforceScheme: true, pins: pins.map(([position, tag]) => ({ position, tag })) };
  await expect(engine.explain('北京', options)).rejects.toThrow(cause);
});
