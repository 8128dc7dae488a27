import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { readFile, readLabelled, spansOfLabels } from '../../src/formats/read/index.ts';

export const pathOf = (name) => fileURLToPath(new URL(`../fixtures/files/${name}`, import.meta.url));
export const fixture = (name) => ({ name, bytes: readFileSync(pathOf(name)) });
export const contentsOf = (names) =>
  Object.fromEntries(names.split(' ').map((name) => [name.split('/').at(-1), fixture(name).bytes]));
export const sourceOf = (name, content) => ({ name, bytes: Buffer.from(content) });

/** A file's texts, and its notices by code. */
export async function read(source, options = {}) {
  const { passages, notices } = await readFile(source, options);
  const messages = Object.fromEntries(notices.map(({ code, message }) => [code.split('.')[1], message]));
  return { passages, texts: passages.map(({ text }) => text), notices: messages };
}

/** Each label as "王芳 PER". */
export const namesOf = (passages) =>
  passages.flatMap(({ text, labels = [] }) =>
    labels.map(({ start, end, type }) => `${[...text].slice(start, end).join('')} ${type}`),
  );

export async function readGold(content, name = 'gold.txt', options = {}) {
  const passages = await readLabelled([sourceOf(name, content)], options);
  return passages.map(({ text, labels }) => ({ text, spans: spansOfLabels(labels) }));
}

const TWO = ['王芳 PER', '昆明 LOC'];

/** Files that other readers get wrong: the options, the texts, and a notice that must be given. */
export const TEXT_FILES = [
  [
    'sparse.csv',
    { columns: ['1'] },
    ['王芳到了昆明。', '李明去了杭州。', '张伟在北京工作。', '赵强住在上海。'],
    /no header/,
  ],
  [
    'remarks.csv',
    { columns: ['1'] },
    ['王芳在昆明。', '张伟在北京。', '李娜在上海。', '刘洋在广州。'],
    /row 1 as the header: "留言"/,
  ],
  ['no-header.tsv', { columns: ['1'] }, ['王芳在上海出席活动', '李强在杭州会见客人'], /no header/],
  ['multiline.csv', {}, ['王芳到了\n昆明。', '李明去了杭州。']],
  ['quote.tsv', {}, ['"王芳到了昆明', '李明去了杭州', '屏幕是27"', '张伟在北京'], /row 2 is read as text/],
  ['one-column.csv', {}, ['王芳到了昆明,很高兴', '李明去了杭州,很满意', '张伟在上海,不错']],
  ['notepad-unicode.txt', {}, ['王芳到了昆明']],
  ['hong-kong-big5.txt', { encoding: 'big5' }, [expect.stringMatching(/石硤尾邨.*深水埗/)]],
  ['four-byte-gbk.txt', { encoding: 'gbk' }, [expect.stringMatching(/刘䶮.*王𠮷/)]],
  ['page.html', {}, ['王芳到了昆明'], /read as HTML/],
  ['film.srt', {}, ['王芳到了昆明', '李明去杭州'], /read as subtitles/],
  ['wrap.pdf', {}, [expect.stringMatching(/^本案.*当天高峰转账三次.*没有异议。$/)], /joined 3 wrapped lines/],
  ['form.pdf', {}, ['申请人：', '王芳，昆明']],
  ['symbols.docx', {}, ['北京②大学']],
  ['delmark.docx', {}, ['昨天王芳到了昆明'], /1 tracked deletion/],
  ['ptab.docx', {}, ['王芳\t李明']],
  ['vanish.docx', {}, ['王芳到了昆明'], /7 characters of hidden text/],
  ['roster.txt', {}, ['王芳/CEO', '李明/CTO', '张伟/HR']],
  ['sizes.txt', {}, ['王芳 M', '李明 L', '张伟 S', '刘洋 M']],
  ['speed.txt', {}, ['王芳在昆明开车，车速达到120km/h']],
];

/** Files that cannot be read, with the options and the cause. */
export const REFUSED_FILES = [
  ['nul.txt', {}, /line 1: .*NUL character/],
  ['comma.csv', {}, /row 2 has 4 cells/],
  ['cut-gb18030.txt', { encoding: 'gb18030' }, /line 4: the file ends in the middle of a gb18030 character/],
  ['stray-byte.txt', {}, /line 2: .*not valid in UTF-8/],
  ['tags.arrow', {}, /Arrow data.*JSON lines/],
];

/** Labelled files: their number of texts, their names, and a notice that must be given. */
export const LABELLED_FILES = [
  ['tags.csv', 3, [...TWO, '李强 PER', '成都 LOC']],
  ['two-lines.txt', 2, [...TWO, '李强 PER', '成都 LOC']],
  ['brat.ann brat.txt', 1, TWO],
  ['parallel/tags.txt parallel/text.txt', 1, TWO],
  ['label-studio.tsv', 1, ['王芳 PER']],
  ['label-studio-completions.json', 1, ['王芳 PER']],
  ['label-studio-utf16.json', 1, ['王芳 PER'], /UTF-16/],
  ['doccano-utf16.jsonl', 1, ['州看 LOC'], /UTF-16 units, it is "杭州"/],
  ['boson.txt', 1, ['王芳 person_name', '昆明 location']],
  ['cmeee-inclusive.json', 1, TWO, /end inclusive/],
  ['end-separated.txt', 2, TWO, /passed over 2 lines such as "end"/],
  ['both-keys.jsonl', 2, [...TWO, '杭州 LOC']],
  ['two-members.jsonl.gz', 2, ['王芳 PER', '李强 PER']],
  ['msra-style.txt', 1, ['王芳 nr', '昆明 ns']],
  ['ls-skipped.json', 1, TWO, /left out 2 tasks/],
  ['ls-skip-pred.json', 1, TWO, /left out 1 task/],
  ['string-offsets.jsonl', 3, [...TWO, '李明 PER', '杭州 LOC', '张伟 PER', '上海 LOC']],
  ...'tokens.jsonl text-list.jsonl ccks2019.jsonl cmeee-exclusive.json ls-min.json ls-field.json ls-ids.json doccano-nested.jsonl spacy-pairs.json no-offsets.json uie.jsonl'
    .split(' ')
    .map((name) => [name, 1, TWO]),
];

/** Files that must not be scored or trained on, with the cause. */
export const UNLABELLED_FILES = [
  ['sentiment.tsv', /no labels/],
  ['film.srt', /no labels/],
  ['roster.txt', /no labels/],
  ['sizes.txt', /no labels/],
  ['spo.jsonl', /no spans under "spo_list"/],
  ['sentence-token.conll', /tokens are whole sentences.*JSON/],
];
