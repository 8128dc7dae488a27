import fc from 'fast-check';
import { expect, it } from 'vitest';
import { setLanguage } from '../../src/app/i18n/index.ts';
import { fragmentOf, readFragment } from '../../src/app/lattice/link/fragment.ts';
import { answerInWords } from '../../src/app/lattice/why/answer.ts';
import { useWhyWording } from '../../src/app/lattice/why/messages.ts';
import { holds } from '../../src/app/lattice/why/question.ts';
import { typeHue } from '../../src/app/ui/types.ts';
import { Engine } from '../../src/engine/engine.ts';
import { lookupModel } from '../support/lookup-model.ts';

const model = lookupModel({ 南: 'B-LOC', 京: 'I-LOC', 王: 'O', 芳: 'O' });
model.dense[0]!.weight.data = model.dense[0]!.weight.data.map((weight) => weight / 4);
const engine = await Engine.open(model, { backend: 'wasm' });

async function answer(language, text, why, options?) {
  setLanguage(language);
  const lattice = await engine.explain(text, { ...options, why });
  return answerInWords(lattice.why!, holds(lattice.paths[0]!.entities, why), useWhyWording.current())
    .sentences;
}

const WANG = { start: 0, end: 2, type: 'PER' };

it('says when a name elsewhere in the document decided, and when it only agreed', async () => {
  const [elsewhere, decided, alone] = await answer('en', '王芳', WANG, { hints: [WANG] });
  expect(elsewhere).toBe('王芳 is a person elsewhere in this document.');
  expect(decided).toMatch(/^That decides it here, and puts the chance at \d+%/);
  expect(alone).toMatch(/^On its own, the model gives that \d+%, and prefers no name at all/);
  expect((await answer('zh', '王芳', WANG, { hints: [WANG] })).join('')).toMatch(
    '“王芳”在本文别处是人名。这一点在此起了决定作用',
  );
  const place = { ...WANG, type: 'LOC' };
  expect((await answer('en', '南京', place, { hints: [place] }))[1]).toMatch(/^That puts the chance/);
});

it('names a pattern, and a rejection', async () => {
  expect(await answer('en', '2023年5月1日', { start: 0, end: 9, type: 'DATE' }, { find: 'all' })).toEqual([
    'A pattern decides it: 2023年5月1日 has the form of a date.',
    'The model itself has no way to tag this as a date.',
  ]);
  const corrections = [{ start: 0, end: 2, type: null }];
  expect((await answer('en', '南京', { ...WANG, type: 'LOC' }, { corrections }))[0]).toBe(
    'Your correction decides it: 南京 is not a name.',
  );
});

it("spells out a rival whose bounds differ from the question's", async () => {
  expect((await answer('en', '南京', { start: 0, end: 1, type: 'PER' }))[0]).toMatch(
    'prefers 南京 as a place',
  );
});

it('says where each clue lies and what hiding the strongest does, and leaves out the far weaker ones', () => {
  const input = (kind, text, start, effect) => ({
    kind,
    text,
    start,
    end: start + text.length,
    effect,
    probabilityWithout: 0.62,
  });
  const why = {
    asked: { start: 1, end: 2, text: '周', names: [{ type: 'PER' }], probability: 0.02, tags: [] },
    rival: { names: [], probability: 0.97 },
    gap: { emissions: -3, transitions: -1 },
    decidedBy: [],
    inputs: [
      input('word', '上周', 0, -4.4),
      input('bigram', '上周', 0, -3),
      input('token', '，', 5, -2.5),
      input('token', '周', 1, 1),
    ],
  };
  setLanguage('en');
  expect(answerInWords(why, false, useWhyWording.current()).sentences.slice(1)).toEqual([
    "The strongest clue against it is the word 上周 around it (in the model's word list): with that hidden, the chance would be 62%.",
    'Next comes the character "，" after it.',
  ]);
});

it('reads back any link that it writes', () => {
  const pin = fc.record({ position: fc.nat(99), tag: fc.string({ minLength: 1, unit: 'grapheme' }) });
  const linked = fc.record({
    text: fc.string({ minLength: 2, unit: 'binary' }),
    task: fc.constantFrom('entities', 'partsOfSpeech'),
    view: fc.constantFrom('marginals', 'forward'),
    tool: fc.constantFrom('why', undefined),
    enforceScheme: fc.boolean(),
    pins: fc.array(pin),
    focus: fc.constantFrom({ start: 1, end: 2 }, undefined),
    asked: fc.constantFrom('产品/型号', null, undefined),
  });
  fc.assert(
    fc.property(linked, (linked) => {
      expect(readFragment(new URL(fragmentOf(linked), 'file:///page/').hash)).toEqual(linked);
    }),
    { seed: 1 },
  );
  expect([readFragment(''), readFragment('#section'), readFragment('#text=')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

it('gives new types hues of their own, away from the red of errors', () => {
  const hues = [27, ...['PER', 'LOC', 'ORG', '产品', '型号', 'DATE', 'DRUG', 'LAW'].map(typeHue)].sort(
    (a, b) => a - b,
  );
  const gaps = hues.map((hue, index) => (hues[index + 1] ?? hues[0]! + 360) - hue);
  expect(Math.min(...gaps)).toBeGreaterThan(20);
  expect(typeHue('产品')).toBe(typeHue('产品'));
});
