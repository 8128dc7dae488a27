import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { pairSources, readLabelled, readPassages } from '../../src/formats/read/index.ts';
import {
  fixture,
  LABELLED_FILES,
  namesOf,
  read,
  REFUSED_FILES,
  TEXT_FILES,
  UNLABELLED_FILES,
} from '../support/files.ts';

const said = (notices) => Object.values(notices).join('\n');

it.each(TEXT_FILES)('reads %s', async (name, options, texts, notice = /^/) => {
  const content = await read(fixture(name), options);
  expect(content.texts).toEqual(texts);
  expect(namesOf(content.passages)).toEqual([]);
  expect(said(content.notices)).toMatch(notice);
});

it.each(REFUSED_FILES)('says why it cannot read %s', (name, options, cause) =>
  expect(read(fixture(name), options)).rejects.toThrow(cause),
);

describe.each(LABELLED_FILES)('%s', (names, count, expected, notice = /^/) => {
  const sources = names.split(' ').map(fixture);

  it('gives its labels when they are required', async () => {
    const notices = [];
    const passages = await readLabelled(sources, {}, ({ message }) => notices.push(message));
    expect([passages.length, namesOf(passages)]).toEqual([count, expected]);
    expect(said(notices)).toMatch(notice);
  });

  it('gives the same when it is only opened', async () => {
    const [source] = await pairSources(sources);
    expect((await read(source)).passages).toEqual(await readLabelled(sources));
  });
});

it.each([
  ...UNLABELLED_FILES,
  ['parallel/text.txt', /no labels/],
  ['parallel/tags.txt', /only labels/],
  ['brat.ann', /only labels/],
])('takes no labels from %s', (name, cause) => expect(readLabelled([fixture(name)])).rejects.toThrow(cause));

it('reads the same passages however the bytes arrive, gzipped or not', async () => {
  const cases = [...TEXT_FILES, ...LABELLED_FILES.map(([name]) => [name, {}])].filter(
    ([name]) => !/ |\.(gz|pdf)$/.test(name),
  );
  for (const [name, options] of cases) {
    const { bytes } = fixture(name);
    for (const stored of [bytes, gzipSync(bytes)]) {
      async function* trickle() {
        for (let at = 0; at < stored.length; at += 3) yield stored.subarray(at, at + 3);
      }
      const passages = [];
      for await (const batch of readPassages({ name, bytes: trickle() }, options)) passages.push(...batch);
      expect(passages).toEqual((await read({ name, bytes: new Blob([bytes]) }, options)).passages);
    }
  }
});

it('takes back what it left out or took another way', async () => {
  const texts = async (name, options) => (await read(fixture(name), options)).texts;
  expect(await texts('remarks.csv', { columns: ['1'], header: 0 })).toHaveLength(5);
  expect(await texts('no-header.tsv', { columns: ['1'], header: 1 })).toHaveLength(1);
  expect(await texts('one-column.csv', { columns: ['1'] })).toEqual(
    await texts('one-column.csv', { columns: ['text'] }),
  );
  expect(await texts('vanish.docx', { keepHidden: true })).toEqual(['王内部备注勿外传芳到了昆明']);
  expect(await texts('wrap.pdf', { keepLines: true })).toHaveLength(4);
  expect(await texts('film.srt', { format: 'text' })).toHaveLength(7);
  expect(await texts('ls-skipped.json', { labels: 'ignored' })).toHaveLength(3);
  expect(namesOf((await read(fixture('doccano-utf16.jsonl'), { offsets: 'utf-16' })).passages)).toEqual([
    '杭州 LOC',
  ]);
});

it('mends the radicals that a PDF holds in place of characters', async () => {
  const { texts, notices } = await read(fixture('radicals.pdf'));
  expect(texts.join('')).toMatch(/高文山[^]*长沙/);
  expect(texts.join('')).not.toMatch(/[\u2e80-\u2fdf]/);
  expect(notices.lookAlikes).toMatch(/⼈ for 人/);
});

it('sees wrapped lines in a Word file, whatever its longest line', async () => {
  expect((await read(fixture('wrapped.docx'))).notices).toHaveProperty('looksWrapped');
});
