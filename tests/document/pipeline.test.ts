import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { REACH } from '../../src/document/options.ts';
import { findHints } from '../../src/document/own-names.ts';
import { cutPieces, ownEntities, sentenceOf } from '../../src/document/pieces.ts';
import { tagPassages, tagTexts } from '../../src/document/pipeline.ts';
import { Engine } from '../../src/engine/engine.ts';
import { shifted } from '../../src/text/ranges.ts';
import { lookupModel } from '../support/lookup-model.ts';

// 高峰 is a name only after 王; alone, 高 leans a little to O.
const model = lookupModel({ 南: 'B-LOC', 京: 'I-LOC', 王: 'B-PER', 芳: 'I-PER', 高: 'O', 峰: 'O' });
for (const [id, tag] of [
  [5, 'B-PER'],
  [6, 'I-PER'],
]) {
  model.inputs[0].embedding.data[id * model.tags.length + model.tags.indexOf(tag)] = 0.35;
}
model.card = { summary: 'A lookup table.' };
const engine = await Engine.open(model, { backend: 'wasm' });

const line = (text, number = 1, rest = {}) => ({
  text,
  lineEnd: '\n',
  origin: { file: 'a.txt', line: number },
  standalone: false,
  ...rest,
});
const taught = (text = '高峰来了。') => line(text, 1, { corrections: [{ start: 0, end: 2, type: 'PER' }] });
const names = ({ entities }) => entities.map(({ text }) => text);

async function stream(batches, options = {}, tagger = engine) {
  const passages = [];
  for await (const batch of tagPassages(tagger, batches, options)) passages.push(...batch);
  return passages;
}

/** The stages one after another on a whole text, as an editor runs them. */
async function byStages(text, options, corrections) {
  const pieces = [...cutPieces(text, options, corrections)];
  const sentences = pieces.map((piece, i) =>
    sentenceOf(piece, pieces[i - 1], pieces[i + 1], { corrections }),
  );
  const drafts = await engine.tagSentences(sentences, options);
  const hints = findHints(
    pieces.map(({ text }, i) => ({ text, draft: drafts[i] })),
    0,
    pieces.length,
  );
  const results = await engine.tagSentences(
    sentences.map((sentence, i) => ({ ...sentence, hints: hints[i] })),
    options,
  );
  const tagged = pieces.map((piece, i) => ({ piece, result: results[i] }));
  return tagged.flatMap((one, i) =>
    ownEntities(one, tagged[i - 1]).map((entity) => shifted(entity, one.piece.start)),
  );
}

const words = fc.constantFrom('王芳', '南京', '高峰', '在', '了😀', '，', ' ', '芳芳');
const stretch = fc.oneof(
  fc.constantFrom('。', '\n', '\r\n', '\n\n', '！”', '\n　　'),
  fc.array(words, { maxLength: 6 }).map((parts) => parts.join('')),
  fc
    .tuple(fc.array(words, { minLength: 3 }), fc.integer({ min: 1, max: 300 }))
    .map(([parts, times]) => parts.join('').repeat(times)),
);
const texts = fc.array(stretch, { maxLength: 25, size: 'max' }).map((parts) => parts.join(''));

test('a stream gives what the stages give on the whole text, however it arrives', async () => {
  const sizes = [fc.integer({ min: 50, max: 3000 }), fc.integer({ min: 1, max: 9 })];
  const property = fc.asyncProperty(
    texts,
    fc.boolean(),
    ...sizes,
    async (body, joinLines, partLength, batchSize) => {
      const text = `高峰来了。${body}`;
      const passages = [...text.matchAll(/([^\r\n]*)(\r?\n|$)/g)].flatMap(([, text, lineEnd], i) => {
        const parts = text.match(new RegExp(`.{1,${partLength}}`, 'gu')) ?? [''];
        return parts.map((part, n) =>
          line(part, i + 1, n < parts.length - 1 ? { lineEnd: '', continues: true } : { lineEnd }),
        );
      });
      const { corrections } = taught();
      passages[0].corrections = corrections;
      const batches = Array.from({ length: Math.ceil(passages.length / batchSize) }, (_, i) =>
        passages.slice(i * batchSize, (i + 1) * batchSize),
      );
      const pool = {
        info: engine.info,
        parallelism: 3,
        tagSentences: (...given) => engine.tagSentences(...given),
      };
      const tagged = await stream(batches, { joinLines }, pool);

      let offset = 0;
      const entities = tagged.flatMap((passage) => {
        const start = offset;
        offset += [...(passage.text + passage.lineEnd)].length;
        return passage.entities.map((entity) => shifted(entity, start));
      });
      expect(tagged).toHaveLength(passages.length);
      expect(entities).toEqual(await byStages(text, { joinLines }, corrections));
    },
  );
  await fc.assert(property, { seed: 12, numRuns: 20 });
});

test('cutting again from any piece gives the same pieces', () => {
  const property = fc.property(texts, fc.boolean(), fc.nat(), (text, joinLines, choice) => {
    const pieces = [...cutPieces(text, { joinLines })];
    const rest = pieces.slice(choice % (pieces.length || 1));
    const again = [...cutPieces(text.slice(rest[0]?.index), { joinLines })];
    expect(again.map(({ text }) => text)).toEqual(rest.map(({ text }) => text));
  });
  fc.assert(property, { seed: 5, numRuns: 100 });
});

test('an edit in an unbroken line moves only the cuts near it', () => {
  const codes = fc.sample(fc.integer({ min: 0x4e00, max: 0x9fa5 }), {
    seed: 1,
    numRuns: 50_000,
    unbiased: true,
  });
  const text = codes.map((code) => String.fromCharCode(code)).join('');
  const before = new Set(Array.from(cutPieces(text, {}), (piece) => piece.text));
  expect(
    [...cutPieces('字'.repeat(300) + text, {})].filter((piece) => !before.has(piece.text)).length,
  ).toBeLessThan(8);
});

test('a correction that runs across a sentence end stays whole', async () => {
  const [passage] = await stream([
    [line('雅虎！中国。', 1, { corrections: [{ start: 0, end: 5, type: 'ORG' }] })],
  ]);
  expect(names(passage)).toEqual(['雅虎！中国']);
});

test('a checked sentence holds only its corrections', async () => {
  const review = { corrections: [{ start: 0, end: 2, type: 'PER' }], checked: [{ start: 0, end: 6 }] };
  expect(names((await stream([[line('王芳在南京。在南京', 1, review)]]))[0])).toEqual(['王芳', '南京']);
});

test('a line of a slow pipe is answered before the next arrives', async () => {
  async function* pipe() {
    yield [line('王芳', 1, { standalone: true })];
    await new Promise(() => {});
  }
  const { value } = await tagPassages(
    { ...engine, tagSentences: (...given) => engine.tagSentences(...given), parallelism: 4 },
    pipe(),
  ).next();
  expect(value.map(names)).toEqual([['王芳']]);
});

test('what was read before an error still comes out', async () => {
  async function* damaged() {
    yield [line('王芳')];
    throw new Error('damaged');
  }
  const run = tagPassages(engine, damaged());
  expect((await run.next()).value.map(names)).toEqual([['王芳']]);
  await expect(run.next()).rejects.toThrow('damaged');
});

test('patterns yield to the dictionary, and carry their value', async () => {
  const dictionary = [{ text: '13800138000', type: 'HOTLINE' }];
  const [entities] = await tagTexts(engine, ['王芳2023年11月5日打13800138000'], { find: 'all', dictionary });
  expect(entities.map(({ type, source, value }) => [type, source, value])).toEqual([
    ['PER', 'model', undefined],
    ['DATE', 'pattern', '2023-11-05'],
    ['HOTLINE', 'dictionary', undefined],
  ]);
});

test("each character's probability of lying in a name comes on request", async () => {
  const [, { probabilities }] = await stream([[line('了'), line('😀。高峰南京')]], {
    probabilityFloor: 0.02,
  });
  expect(probabilities.map(({ start, type, probability }) => [start, type, probability > 0.9])).toEqual([
    [2, 'PER', false],
    [3, 'PER', false],
    [4, 'LOC', true],
    [5, 'LOC', true],
  ]);
});

describe("a document's own names", () => {
  const last = async (passages, options?, tagger?) =>
    names(
      (
        await stream(
          passages.map((one) => [one]),
          options,
          tagger,
        )
      ).at(-1),
    );

  test('are found in its other sentences, unless that is turned off', async () => {
    expect(await last([taught(), line('在高峰了')])).toEqual(['高峰']);
    expect(await last([taught(), line('在高峰了')], { document: false })).toEqual([]);
  });

  test('reach backwards too, and only so far', async () => {
    const filler = (count) => Array.from({ length: count }, () => line('了'));
    expect(await last([taught(), ...filler(REACH - 1), line('高峰')])).toEqual(['高峰']);
    expect(await last([taught(), ...filler(REACH), line('高峰')])).toEqual([]);
    const [first] = await stream([line('高峰'), ...filler(REACH - 1), taught()].map((one) => [one]));
    expect(names(first)).toEqual(['高峰']);
  });

  test('stay within their file or row', async () => {
    expect(await last([taught(), line('高峰', 1, { origin: { file: 'b.txt', line: 1 } })])).toEqual([]);
    expect(await last([taught(), line('高峰', 2, { standalone: true })])).toEqual([]);
  });

  test('are a hint that the model can overrule', async () => {
    expect(await last([taught('在了。'), line('在了')])).toEqual([]);
  });

  test('are off for an imported model until they are asked for', async () => {
    const imported = await Engine.open({ ...model, card: undefined }, { backend: 'wasm' });
    expect(await last([taught(), line('高峰')], {}, imported)).toEqual([]);
    expect(await last([taught(), line('高峰')], { document: true }, imported)).toEqual(['高峰']);
  });

  test('show in the lattice, whose sums add up', async () => {
    const [, { text, hints, entities }] = await stream([[taught(), line('在高峰了')]]);
    const { paths, emissions, bias, tags, transitions, start, end, overrides } = await engine.explain(text, {
      hints,
    });
    expect(overrides).toEqual([{ start: 1, end: 3, type: 'PER', source: 'document' }]);
    expect(paths[0].entities).toEqual(entities);
    const path = paths[0].tags.map((tag) => tags.indexOf(tag));
    const steps = path.map(
      (tag, t) => emissions[t][tag] + bias[t][tag] + (t ? transitions[path[t - 1]][tag] : start[tag]),
    );
    expect(steps.reduce((a, b) => a + b) + end[path.at(-1)]).toBeCloseTo(paths[0].score);
  });
});
