import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { traceSentence } from '../../src/backends/reference/emit.ts';
import { parseScheme } from '../../src/crf/scheme.ts';
import { spansOf } from '../../src/crf/spans.ts';
import { Engine } from '../../src/engine/engine.ts';
import { crfOf } from '../../src/model/crf-weights.ts';
import { createEncoder } from '../../src/model/encoder.ts';
import { requestAdapter } from '../support/gpu.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { CHARACTERS, randomModel } from '../support/models.ts';
import { enumerate, totalWeight } from '../support/paths.ts';

const open = (model, backend = 'wasm') =>
  Engine.open(model, { backend, gpu: async () => ({ requestAdapter }) });
const key = ({ start, end, type }) => `${start} ${end} ${type}`;

/** Whether a path has exactly these names in a stretch, by reading its spans. */
const reads = (path, tags, { start, end }, names) =>
  String(
    spansOf(path, parseScheme(tags))
      .filter((span) => span.start < end && start < span.end)
      .map(key),
  ) === String(names.map(key));

describe.each([
  [['O', 'B-X', 'I-X', 'B-Y'], false],
  [['O', 'B-X', 'I-X', 'E-X', 'S-X'], false],
  [['O', 'B-X', 'I-X', 'E-X', 'S-X'], true],
])('with the tags %j, enforced: %s', (tags, enforceScheme) => {
  test('the probability, the rival and the gap agree with enumeration', async () => {
    const engine = await open(randomModel({ tags }));
    const text = fc.array(fc.constantFrom(...CHARACTERS), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(
      text,
      fc.nat(4),
      fc.nat(3),
      fc.constantFrom('X', null),
      async (text, at, more, type) => {
        const start = at % text.length;
        const question = { start, end: Math.min(text.length, start + 1 + more), type };
        const { why, ...lattice } = await engine.explain(text.join(''), { why: question, enforceScheme });
        const all = enumerate(lattice.emissions, lattice).sort((a, b) => b.score - a.score);
        const holding = all.filter(({ path }) => reads(path, tags, question, type ? [question] : []));
        const broken = all.filter((path) => !holding.includes(path));

        expect(why.asked.probability).toBeCloseTo(totalWeight(holding) / totalWeight(all), 4);
        expect(why.logOdds).toBeCloseTo(Math.log(totalWeight(holding) / totalWeight(broken)), 3);
        expect(why.asked.tags).toEqual(holding[0].path.map((tag) => tags[tag]));
        expect(why.rival.tags).toEqual(broken[0].path.map((tag) => tags[tag]));
        const rivals = all.filter(({ path }) => reads(path, tags, why.rival, why.rival.names));
        expect(rivals).toContain(broken[0]);
        expect(why.rival.probability).toBeCloseTo(totalWeight(rivals) / totalWeight(all), 4);

        const emitted = ({ path }) => path.reduce((sum, tag, t) => sum + lattice.emissions[t][tag], 0);
        expect(why.gap.emissions).toBeCloseTo(emitted(holding[0]) - emitted(broken[0]), 4);
        expect(why.gap.emissions + why.gap.transitions).toBeCloseTo(holding[0].score - broken[0].score, 4);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 25 });
  });
});

test("an entity's probability is its confidence, past padding and spaces too", async () => {
  const model = randomModel();
  model.crf.transitions.data.forEach((_, i, scores) => (scores[i] += 3 * Number(i % 7 === 3))); // into B-LOC
  model.text.padding = { side: 'left', length: 12, id: 1, crf: true };
  const engine = await open(model);
  const text = '李明 在北京😀大学教书';
  const { entities } = (await engine.explain(text)).paths[0];
  expect(entities.length).toBeGreaterThan(1);
  for (const entity of entities) {
    const { why } = await engine.explain(text, { why: entity });
    expect(why.asked).toMatchObject({ text: entity.text, probability: expect.closeTo(entity.confidence, 4) });
  }
});

describe('hiding an input', () => {
  const TEXT = '李明在北京龑';
  const QUESTION = { start: 3, end: 5, type: 'X' };
  const tags = ['O', 'B-X', 'I-X'];
  const WORDS = { 北京: [0, 1], 在北京: [0], 李明: [2], 京: [1] };

  function modelWith(words, pairs = ['北京', '明在']) {
    const model = randomModel({ tags, channels: ['token', 'bigram', 'wordList'], units: [6, 5] });
    const idsOf = (texts) => Uint32Array.from([...texts.join('')], (text) => model.vocabulary.get(text) ?? 0);
    const listed = Object.entries(words).flatMap(([word, groups]) =>
      groups.map((group) => ({ word, group })),
    );
    model.inputs[1].pairs = idsOf(pairs);
    Object.assign(model.inputs[2], {
      words: idsOf(listed.map(({ word }) => word)),
      lengths: Uint32Array.from(listed, ({ word }) => word.length),
      groups: Uint32Array.from(listed, ({ group }) => group),
    });
    model.dense[0].weight.data = model.dense[0].weight.data.map((weight) => 4 * weight);
    model.card = { wordGroupTypes: [null, 'X', null] };
    return model;
  }

  /** By the reference network and the enumeration of every path. */
  async function logOdds(model, hiddenToken?) {
    const encoder = await createEncoder(model);
    const batch = encoder.batchOf([encoder.tokenize(TEXT)]);
    if (hiddenToken !== undefined) batch.channels[0].ids[hiddenToken] = 0;
    const all = enumerate(traceSentence(model, batch, 0).emissions, crfOf(model.crf));
    const weight = totalWeight(all.filter(({ path }) => reads(path, tags, QUESTION, [QUESTION])));
    return Math.log(weight / (totalWeight(all) - weight));
  }

  test.each(['wasm', 'webgpu', 'reference'])('on %s equals a model that never knew it', async (backend) => {
    const whole = await logOdds(modelWith(WORDS));
    const without = {
      'token 龑': whole,
      'bigram 北京': await logOdds(modelWith(WORDS, ['王芳', '明在'])),
      'bigram 明在': await logOdds(modelWith(WORDS, ['北京', '王芳'])),
    };
    for (let t = 0; t < 5; t++) without[`token ${TEXT[t]}`] = await logOdds(modelWith(WORDS), t);
    for (const word of Object.keys(WORDS))
      without[`word ${word}`] = await logOdds(modelWith({ ...WORDS, [word]: [] }));

    const engine = await open(modelWith(WORDS), backend);
    const { inputs } = (await engine.explain(TEXT, { why: QUESTION })).why;
    expect(engine.backend.name).toBe(backend);
    engine.dispose();
    expect(Object.fromEntries(inputs.map(({ kind, text, effect }) => [`${kind} ${text}`, effect]))).toEqual(
      Object.fromEntries(
        Object.entries(without).map(([name, odds]) => [name, expect.closeTo(whole - odds, 3)]),
      ),
    );
    for (const { kind, text, probabilityWithout } of inputs)
      expect(probabilityWithout).toBeCloseTo(1 / (1 + Math.exp(-without[`${kind} ${text}`])), 3);
    const sizes = inputs.map(({ effect }) => Math.abs(effect));
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    expect(sizes[0]).toBeGreaterThan(0.1);
    expect(inputs.filter(({ unknown }) => unknown)).toMatchObject([{ text: '龑', start: 5, end: 6 }]);
    expect(inputs.flatMap(({ text, listedAs }) => (listedAs ? `${text} ${listedAs}` : [])).sort()).toEqual([
      '京 X',
      '北京 X',
    ]);
  });

  test('looks only near the question in a long sentence, and keeps its offsets', async () => {
    const engine = await open(lookupModel({ 的: 'O', 南: 'B-LOC', 京: 'I-LOC' }));
    const text = `${'的'.repeat(1000)}南京${'的'.repeat(1000)}`;
    const { inputs } = (await engine.explain(text, { why: { start: 1000, end: 1002, type: 'LOC' } })).why;
    expect(inputs).toHaveLength(102);
    expect(
      inputs
        .filter(({ effect }) => effect > 1)
        .map(({ start }) => start)
        .sort(),
    ).toEqual([1000, 1001]);
  });

  test('may cut a long sentence inside a corrected name', async () => {
    const engine = await open(lookupModel({ 的: 'O', 南: 'B-LOC', 京: 'I-LOC' }));
    const why = { start: 60, end: 62, type: 'LOC' };
    const corrections = [{ start: 8, end: 12, type: 'ORG' }];
    const { inputs } = (await engine.explain(`${'的'.repeat(60)}南京`, { why, corrections })).why;
    expect(inputs.filter(({ effect }) => !Number.isFinite(effect))).toEqual([]);
    expect(inputs[0].effect).toBeGreaterThan(1);
  });
});

describe('knowledge', () => {
  const engine = open(lookupModel({ 南: 'B-LOC', 京: 'I-LOC' }));
  const ask = async (text, why, options?) => (await (await engine).explain(text, { ...options, why })).why;
  const WANG = { start: 0, end: 2, type: 'PER' };

  test.each([
    ['user', { corrections: [WANG] }],
    ['dictionary', { dictionary: [{ text: '王芳', type: 'PER' }] }],
    ['document', { hints: [WANG] }],
  ])("from the %s is named, beside the model's own figure", async (source, options) => {
    const why = await ask('王芳在南京', WANG, options);
    expect(why.decidedBy).toEqual([{ ...WANG, text: '王芳', source }]);
    expect(why.logOdds).toBeCloseTo((await ask('王芳在南京', WANG)).logOdds, 5);
  });

  test('from the document also gives the probability that the name then has', async () => {
    const options = { hints: [{ start: 3, end: 5, type: 'LOC' }] };
    const { paths, why } = await (await engine).explain('王芳在南京', { ...options, why: options.hints[0] });
    expect(why.hintedProbability).toBeCloseTo(paths[0].entities[0].confidence, 5);
    expect(why.hintedProbability).toBeGreaterThan(why.asked.probability);
    expect(await ask('王芳在南京', WANG, { corrections: [WANG] })).not.toHaveProperty('hintedProbability');
  });

  test('of a type that the model lacks is named, and has no path', async () => {
    const why = await ask('2023年5月1日到', { start: 0, end: 9, type: 'DATE' }, { find: 'all' });
    expect(why).toMatchObject({
      decidedBy: [{ source: 'pattern' }],
      asked: { probability: 0, tags: undefined },
      inputs: [],
    });
  });

  test('of a whole checked sentence leaves the model free to prefer a longer name', async () => {
    const question = { start: 0, end: 1, type: 'LOC' };
    const why = await ask('南京', question, { corrections: [question], checked: [{ start: 0, end: 2 }] });
    expect(why.asked.probability).toBeLessThan(0.1);
    expect(why.rival.text).toBe('南京');
  });

  test('beside the question constrains it', async () => {
    const question = { start: 0, end: 1, type: 'LOC' };
    const why = await ask('南京', question, { corrections: [{ start: 1, end: 2, type: null }] });
    expect(why.decidedBy).toEqual([]);
    expect(why.asked.probability).toBeGreaterThan(0.9);
    expect((await ask('南京', question)).asked.probability).toBeLessThan(0.1);
  });

  test.each([
    [{ start: 0, end: 2, type: 'loc' }, /no type "loc". Its types are PER, LOC, ORG/],
    [{ start: 2, end: 3, type: 'LOC' }, /reads nothing from offset 2 to 3/],
    [{ start: 1, end: 1, type: null }, /reads nothing/],
    [{ start: 3, end: 200, type: null }, /at most 100 tokens/],
  ])('the question %j is refused with its cause', async (question, cause) => {
    await expect(ask(`南京 ${'的'.repeat(200)}`, question)).rejects.toThrow(cause);
  });
});

describe('the LSTM', () => {
  const trace = async (shape, text = '李明在北京') =>
    (await open(randomModel(shape))).explain(text, { lstm: true });

  test.each([
    {},
    { units: [6, 4], hiddenDense: [{ width: 5, activation: 'linear' }] },
    { directions: 1, cell: 'gru' },
  ])("has shares that add up to the backend's emissions: %j", async (shape) => {
    const { emissions, lstm } = await trace(shape);
    const { left, right, bias } = lstm.shares;
    expect(right === undefined).toBe(shape.directions === 1);
    expect(emissions).toEqual(
      left.map((row, t) =>
        row.map((share, tag) => expect.closeTo(share + (right?.[t][tag] ?? 0) + bias[tag], 3)),
      ),
    );
  });

  test('of one layer takes the left share from the left alone', async () => {
    const [one, other] = [(await trace({})).lstm.shares, (await trace({}, '李明在上海')).lstm.shares];
    expect(one.left[2]).toEqual(other.left[2]);
    expect(one.right[2]).not.toEqual(other.right[2]);
  });

  test('has no shares behind a layer that is not linear, and still its gates', async () => {
    const { lstm } = await trace({ hiddenDense: [{ width: 5, activation: 'tanh' }] });
    expect(lstm.shares).toBeUndefined();
    const [[rightwards, leftwards]] = lstm.gates;
    expect(leftwards.map(({ name }) => name)).toEqual(['input', 'forget', 'output']);
    const { means, units } = rightwards[1];
    expect(means).toEqual(units.map((values) => expect.closeTo(values.reduce((a, b) => a + b) / 6, 9)));
    expect([means.length, lstm.vectors.length]).toEqual([5, 5]);
  });
});
