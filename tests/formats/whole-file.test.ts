import { strToU8 } from 'fflate';
import { expect, it } from 'vitest';
import { readWholeFile } from '../../src/formats/read/whole-file.ts';

const read = (content, name, options?) => readWholeFile(strToU8(content), name, options);

it('keeps text exactly, and takes Markdown for text whatever it holds', async () => {
  expect(await read('我 明 天\r\n\r\n去 杭 州 ', 'a.txt')).toEqual({
    text: '我 明 天\r\n\r\n去 杭 州 ',
    skipped: {},
  });
  expect((await read('去/v 成都/ns', 'a.md')).gold).toBeUndefined();
});

it('moves gold spans to their place in the whole text', async () => {
  expect(await read('😀/o 赵敏/nr\n\n去/o 成都/ns', 'a.txt')).toMatchObject({
    text: '😀赵敏\n去成都',
    gold: [
      { start: 1, end: 3, type: 'nr' },
      { start: 5, end: 7, type: 'ns' },
    ],
  });
});

it('reads spaces as word boundaries only when told that the file is labelled', async () => {
  expect((await read('去 成都', 'a.txt', { as: 'labels' })).gold).toHaveLength(2);
});

it('tells a table from CoNLL columns in a .tsv file', async () => {
  expect((await read('id\ttext\n1\t去成都', 'a.tsv')).text).toBe('去成都');
  expect((await read('去\tO\n京\tB-LOC', 'a.tsv')).text).toBe('去京');
});
