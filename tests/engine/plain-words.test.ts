import { expect, test } from 'vitest';
import { createTagger } from '../../src/library/node.ts';
import { toUtf16 } from '../../src/text/offsets.ts';

const [words, ner] = await Promise.all(
  ['words', 'ner'].map((model) => createTagger({ model, backend: 'wasm' })),
);
const cut = async (text, options?) => (await words.tag(text, options)).entities.map(({ text }) => text);

test.each([
  '👨‍👩‍👧‍👦',
  '👍🏽',
  '🇨🇳',
  '❤️',
  'https://example.com/a-b/c?id=1&q=%E5%8C%97#top',
  'www.example.cn',
  'li.ming+news@mail.example.com',
  '2024-03-15',
  '1,280.50',
  'cafe\u0301',
])('%s is one word', async (word) => {
  expect(await cut(`😀他发来了${word}，请看${word}吧。`)).toEqual(expect.arrayContaining([word]));
  expect((await cut(`见${word}，请看${word}吧。`)).filter((found) => found === word)).toHaveLength(2);
  expect(await cut(word)).toEqual([word]);
});

test('two Latin words are never joined across a space', async () => {
  expect(await cut('我用 Visual Studio Code 和 New\u00a0York Times')).toEqual(
    '我 用 Visual Studio Code 和 New York Times'.split(' '),
  );
});

test('the dictionary still decides', async () => {
  expect(await cut('去New York了', { dictionary: 'New York,ns' })).toEqual(['去', 'New York', '了']);
});

test('no span starts or ends inside a grapheme cluster', async () => {
  const text =
    '葛\u{e0100}优👨‍👩‍👧‍👦和王芳\u0301在北京\ufe0f🇨🇳🇯🇵见Jose\u0301 \u0301，1️⃣李明\u200d👍🏽\u1112\u1161\u11ab！\ufe0f好';
  const edges = new Set([
    text.length,
    ...Array.from(new Intl.Segmenter().segment(text), ({ index }) => index),
  ]);
  for (const tagger of [words, ner]) {
    const spans = toUtf16(text, (await tagger.tag(text)).entities);
    expect(spans.length).toBeGreaterThan(1);
    expect(spans.filter(({ start, end }) => !edges.has(start) || !edges.has(end))).toEqual([]);
  }
});
