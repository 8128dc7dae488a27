import { describe, expect, test } from 'vitest';
import { createTagger } from '../../src/library/node.ts';
import { parseDictionary } from '../../src/formats/dictionary.ts';
import { tagTexts } from '../../src/document/pipeline.ts';
import { Engine } from '../../src/engine/engine.ts';
import { writeModel } from '../../src/model/file.ts';
import { lookupModel } from '../support/lookup-model.ts';

const model = lookupModel({ 北: 'B-LOC', 南: 'B-LOC', 京: 'I-LOC', 王: 'B-PER', 芳: 'I-PER' });
const tagger = await createTagger({ model: writeModel(model), backend: 'wasm' });
const engine = await Engine.open(model, { backend: 'wasm' });
const brief = (entities) =>
  entities.map((e) => `${e.text} ${e.type} ${e.start}-${e.end}${e.source === 'model' ? '' : ` ${e.source}`}`);
const tag = async (text, options?) => brief((await tagger.tag(text, options)).entities);

test.each([
  ['😀𠮷田在南京', ['南京 LOC 4-6']],
  ['  王芳\t\u00a0住在\r\n\u3000南 京\u200b', ['王芳 PER 2-4', '南 京 LOC 11-14']],
  ['北京南京', ['北京 LOC 0-2', '南京 LOC 2-4']],
  ['😀。😀！王', ['王 PER 4-5']],
  ['', []],
  ['\u3000', []],
  ['。！……', []],
])('%j gives %j', async (text, expected) => expect(await tag(text)).toEqual(expected));

test('a wrapped name is whole only when lines are joined', async () => {
  expect(await tag('在南\n京。', { joinLines: true })).toEqual(['南\n京 LOC 1-4']);
  expect((await tag('在南\n京。'))[0]).toBe('南 LOC 1-2');
});

test('no entity starts or ends in whitespace, even if the model reads it', async () => {
  const spaced = lookupModel({ 南: 'B-LOC', ' ': 'I-LOC' });
  spaced.text.skipWhitespace = false;
  const [entities] = await tagTexts(await Engine.open(spaced), ['在南  了']);
  expect(brief(entities)).toEqual(['南 LOC 1-2']);
});

test('no name is lost or doubled where an unbroken line is cut', async () => {
  const found = await tag('在王芳芳在南京'.repeat(3000));
  expect(found).toHaveLength(6000);
  expect(new Set(found.map((entity) => entity.split(' ')[0]))).toEqual(new Set(['王芳芳', '南京']));
});

test('progress rises to the whole text, and an abort stops the work', async () => {
  const text = '王芳在南京。\n'.repeat(20_000);
  const seen = [];
  await tagger.tag(text, { onProgress: ({ done, total }) => seen.push(done / total) });
  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect(seen.at(-1)).toBe(1);

  const controller = new AbortController();
  await expect(
    tagger.tag(text, { signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow(/abort/);
});

test('misuse is named', async () => {
  await expect(createTagger({ model: 'nre' })).rejects.toThrow(/no model file "nre".*ner and words/);
  await expect(createTagger({ model: writeModel(model), backend: 'cuda' })).rejects.toThrow(
    /webgpu.*got "cuda"/,
  );
  await expect(tagger.tag(undefined)).rejects.toThrow(/as a string/);
  const spent = await createTagger({ model: writeModel(model), backend: 'wasm' });
  spent.dispose();
  await expect(spent.tag('京')).rejects.toThrow(/disposed/);
});

describe('overrides', () => {
  const correct = async (text, corrections, dictionary = '') => {
    const [{ entities }] = await engine.tagSentences([{ text, corrections }], {
      dictionary: parseDictionary(dictionary).entries,
    });
    return brief(entities);
  };

  test("the dictionary's longest match beats the model", async () => {
    expect(await tag('南京大学城的王芳', { dictionary: '南京 LOC\n京大学城 org\n!王芳' })).toEqual([
      '南 LOC 0-1',
      '京大学城 ORG 1-5 dictionary',
    ]);
  });

  test('a name does not match inside a Latin word', async () => {
    expect(await tag('SAID AI', { dictionary: [{ text: 'AI', type: 'TECH' }] })).toEqual([
      'AI TECH 5-7 dictionary',
    ]);
  });

  test('a correction beats the dictionary', async () => {
    expect(await correct('南京大学', [{ start: 2, end: 4, type: 'PER' }], '南京大学 ORG')).toEqual([
      '南京 LOC 0-2',
      '大学 PER 2-4 user',
    ]);
  });

  test('a deletion forces O, and its neighbours adapt', async () => {
    expect(await correct('王芳芳', [{ start: 2, end: 3, type: null }])).toEqual(['王芳 PER 0-2']);
  });

  test('a type that the model lacks still wins, and its neighbours adapt', async () => {
    expect(await correct('王芳在南京', [{ start: 3, end: 4, type: 'SIDE' }])).toEqual([
      '王芳 PER 0-2',
      '南 SIDE 3-4 user',
      '京 LOC 4-5',
    ]);
  });

  test('a correction that the transitions forbid still wins', async () => {
    const strict = lookupModel({ 南: 'B-LOC' });
    strict.crf.start[1] = -Infinity;
    const sentence = { text: '他在南', corrections: [{ start: 0, end: 1, type: 'PER' }] };
    const [{ entities }] = await (await Engine.open(strict)).tagSentences([sentence]);
    expect(brief(entities)).toEqual(['他 PER 0-1 user', '南 LOC 2-3']);
  });
});
