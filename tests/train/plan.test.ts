import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseScheme, enforceScheme } from '../../src/crf/scheme.ts';
import { Engine } from '../../src/engine/engine.ts';
import { crfOf, crfWeightsOf } from '../../src/model/crf-weights.ts';
import { rowsOf } from '../../src/model/matrix.ts';
import { Labeller } from '../../src/train/data/examples.ts';
import { holdOut, LONGEST_SENTENCE, trainingSentences } from '../../src/train/data/sentences.ts';
import { planRun } from '../../src/train/plan.ts';
import { readWord2vec } from '../../src/train/start/word2vec.ts';
import { randomModel } from '../support/models.ts';
import { labelled, toyCorpus } from './corpus.ts';

const plan = (marked, request = {}) =>
  planRun({ name: 'test', train: marked.map(labelled), options: { units: 2 }, ...request });
const bioes = (...types) => ['O', ...types.flatMap((type) => [...'BIES'].map((role) => `${role}-${type}`))];

function strictModel(tags) {
  const model = randomModel({ tags });
  return { ...model, crf: crfWeightsOf(enforceScheme(crfOf(model.crf), parseScheme(tags))) };
}

describe('a model from scratch', () => {
  it('has the most frequent characters, after <PAD>, <UNK> and <NUM>', async () => {
    const { model } = await plan(['{LOC 京}去去去 ２０1，，，,京来'], { options: { vocabulary: 3 } });
    expect([...model.vocabulary.keys()]).toEqual(['<PAD>', '<UNK>', '<NUM>', ',', '去', '京']);
    expect(model.inputs[0].embedding).toMatchObject({ rows: 6, cols: 100 });
  });

  it.each([
    ['entities', '{PER 李明}去{LOC 京}', {}, ['O', 'B-LOC', 'I-LOC', 'B-PER', 'I-PER']],
    ['entities in BIOES', '去{LOC 京}', { scheme: 'bioes' }, bioes('LOC')],
    ['words', '{WORD 我}{WORD 明天}', {}, ['B', 'M', 'E', 'S']],
    ['parts of speech', '{n 人}{t 明天}{v 去}', {}, ['B-n', 'M-n', 'E-n', 'S-n', 'B-t', 'E-t', 'S-v']],
  ])('has the tags for %s', async (_, marked, options, tags) => {
    expect((await plan([marked], { options })).model.tags).toEqual(tags);
  });

  it.each([
    ['no labels', ['没有标注'], {}, /no labelled spans/],
    ['too many types', Array.from({ length: 200 }, (_, i) => `{T${i} 京}去了`), {}, /401 tags.*at most 256/],
    ['a size out of range', ['去{LOC 京}'], { units: 5000 }, /units 5000.*from 1 to 1024/],
  ])('is refused with %s', async (_, marked, options, message) => {
    await expect(plan(marked, { options })).rejects.toThrow(message);
  });
});

describe('word2vec vectors', () => {
  const read = (text) =>
    readWord2vec(
      [...new TextEncoder().encode(text)].map((b) => Uint8Array.of(b)),
      'v.txt',
    );

  it.each([
    '3 2\n京 1 -2\n北京 5 6\n沪 .5 4e0\n',
    '\ufeff京\t1\t-2 \r\n\r\n沪  0.5  4 ',
    '京 1 -2\r沪 0.5 4\r',
  ])('start the characters that they list, in the text or not: %j', async (file) => {
    const { model } = await plan(['去{LOC 京}'], { embeddings: await read(file) });
    const row = (token) => [...rowsOf(model.inputs[0].embedding)[model.vocabulary.get(token)]];
    expect([row('京'), row('沪')]).toEqual([
      [1, -2],
      [0.5, 4],
    ]);
  });

  it.each([
    ['京 1 2\n沪 1\n', /line 2: expected 2 numbers/],
    ['京 1 x\n', /line 1.*not all numbers/],
    ['北京 1 2\n', /no vector for a single Chinese character/],
  ])('are refused, with the cause, in %j', async (file, message) => {
    await expect(read(file)).rejects.toThrow(message);
  });
});

describe('training sentences', () => {
  it('are cut to length without losing a character or a span', () => {
    const part = fc.constantFrom('{LOC 𠮷。田}', '。', '，', '去'.repeat(150), `{ORG ${'社'.repeat(90)}}`);
    const names = ({ text, spans }) => spans.map(({ start, end }) => [...text].slice(start, end).join(''));
    fc.assert(
      fc.property(fc.array(part, { maxLength: 30, size: 'max' }), (parts) => {
        const whole = labelled(parts.join(''));
        const { sentences } = trainingSentences([whole]);
        expect(sentences.map(({ text }) => text).join('')).toBe(whole.text);
        expect(sentences.flatMap(names)).toEqual(names(whole));
        expect(sentences.filter(({ text }) => [...text].length > LONGEST_SENTENCE)).toEqual([]);
      }),
      { seed: 1 },
    );
  });

  it('keep the outer of nested spans, and count the inner', () => {
    const [inner, outer] = [2, 4].map((end) => ({ start: 0, end, type: `T${end}` }));
    expect(trainingSentences([{ text: '北京大学', spans: [inner, outer] }])).toEqual({
      sentences: [{ text: '北京大学', spans: [outer] }],
      spansLeftOut: 1,
    });
  });

  it('are held out with all their repeats', () => {
    const { train, dev } = holdOut(toyCorpus(300), 1);
    expect(dev.length).toBeGreaterThan(10);
    expect(train.filter(({ text }) => dev.some((held) => held.text === text))).toEqual([]);
  });

  it('are not held out if they are corrections, or too few to score', () => {
    const corpus = toyCorpus(300);
    for (const mark of ['partial', 'checked']) {
      expect(
        holdOut(
          corpus.map((sentence) => ({ ...sentence, [mark]: true })),
          1,
        ).dev,
      ).toEqual([]);
    }
    expect(holdOut(corpus.slice(0, 40), 1).dev).toEqual([]);
  });

  it('are never held out as the only example of a type', async () => {
    const { sentences } = await plan([...'甲乙丙丁戊己'].map((name) => `去{T${name} ${name}}`.repeat(40)));
    expect([sentences.train.length, sentences.dev.length]).toEqual([6, 0]);
  });
});

describe('a model to fine-tune', () => {
  const base = strictModel(bioes('PER', 'LOC'));

  it('gains types and characters, and tags as before until it is trained', async () => {
    const { model, plan: outline } = await plan(['{PER 李明}吃{DRUG 布洛芬}'], { base });
    expect(model.tags).toEqual(bioes('PER', 'LOC', 'DRUG'));
    expect(outline).toMatchObject({ newTypes: ['DRUG'], newTokens: 4 });
    const [before, after] = await Promise.all(
      [base, model].map(async (each) =>
        (await Engine.open(each, { backend: 'reference' })).explain('王芳吃布洛芬'),
      ),
    );
    expect(after.emissions.map((row) => row.slice(0, 9))).toEqual(before.emissions);
    expect(after.paths[0].tags).toEqual(before.paths[0].tags);
  });

  it('forbids for new tags the steps that it forbids for old ones', async () => {
    const { model } = await plan(['吃{DRUG 布洛芬}'], { base });
    const allowed = ({ crf }) => [crf.transitions.data, crf.start, crf.end].map((s) => [...s].map(isFinite));
    expect(allowed(model)).toEqual(allowed(strictModel(model.tags)));
  });

  it.each([
    [
      ['O', 'nr_B', 'nr_I'],
      ['X_B', 'X_I'],
    ],
    [
      ['B_nr', 'M_nr', 'E_nr', 'O'],
      ['B_X', 'M_X', 'E_X'],
    ],
    [['O', 'nr'], ['X']],
  ])('spells new tags like %j', async (tags, added) => {
    const { model } = await plan(['吃{X 布洛芬}'], { base: randomModel({ tags }) });
    expect(model.tags).toEqual([...tags, ...added]);
  });

  it('leaves out the sentences that need a forbidden step', async () => {
    const stubborn = randomModel();
    stubborn.crf.start[stubborn.tags.indexOf('B-PER')] = -Infinity;
    const run = await plan(['{PER 李明}来了', '我和{PER 李明}'], { base: stubborn });
    expect(run.sentences.train.map(({ text }) => text)).toEqual(['我和李明']);
    expect(run.plan.leftOut.sentences).toBe(1);
  });

  it('must be an LSTM', async () => {
    await expect(plan(['去{LOC 京}'], { base: randomModel({ cell: 'gru' }) })).rejects.toThrow(
      /Only LSTM.*"gru"/,
    );
  });
});

describe('labels allow', () => {
  async function allowed(tags, sentence, changes = {}) {
    const model = randomModel({ tags });
    const labeller = await Labeller.create({ ...model, text: { ...model.text, ...changes } }, [sentence]);
    const { bias } = labeller.batchOf([labeller.exampleOf(sentence)]);
    return Array.from({ length: bias.length / tags.length }, (_, t) =>
      tags.filter((_, tag) => bias[t * tags.length + tag] === 0).join(' '),
    );
  }
  const PLACES = ['O', 'B-LOC', 'I-LOC'];
  const ANY = PLACES.join(' ');

  it('one path, when they are whole', async () => {
    expect(await allowed(PLACES, labelled('去 {LOC 北 京}了'))).toEqual(['O', 'B-LOC', 'I-LOC', 'O']);
  });

  it('every path that agrees with the corrections, when they are partial', async () => {
    const sentence = { ...labelled('去{LOC 京}了我{- 来}'), partial: true };
    expect(await allowed(PLACES, sentence)).toEqual([ANY, 'B-LOC', 'O B-LOC', ANY, 'O']);
  });

  it('a type that the text never uses', async () => {
    expect(await allowed([...PLACES, 'B-PER'], labelled('{PER 李}来'))).toEqual(['B-PER', ANY]);
  });

  it('no other type in a checked sentence', async () => {
    const sentence = { ...labelled('{PER 李}来'), checked: true };
    expect(await allowed([...PLACES, 'B-PER'], sentence)).toEqual(['B-PER', 'O']);
  });

  it('any part of speech for a word without one', async () => {
    const tags = ['B-n', 'E-n', 'S-n', 'S-v'];
    expect(await allowed(tags, labelled('{WORD 去}{WORD 北京}'))).toEqual(['S-n S-v', 'B-n', 'E-n']);
  });

  it('any tag on padding', async () => {
    const padding = { side: 'left', length: 2, id: 0, crf: true };
    expect(await allowed(PLACES, labelled('{LOC 京}'), { padding })).toEqual([ANY, 'B-LOC']);
  });
});
