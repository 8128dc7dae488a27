import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { readModel, writeModel } from '../../src/model/file.ts';
import { infoOf } from '../../src/model/info.ts';
import { scratchFolder, zhuanming } from '../support/cli.ts';
import {
  contentsOf,
  LABELLED_FILES,
  pathOf,
  REFUSED_FILES,
  TEXT_FILES,
  UNLABELLED_FILES,
} from '../support/files.ts';
import { FIXTURES } from '../support/import.ts';
import { lookupModel } from '../support/lookup-model.ts';

/** Runs in the folder of samples, with a model that finds 王芳 and 昆明. */
function run(...args) {
  const model = join(scratchFolder(), 'model.safetensors');
  writeFileSync(model, writeModel(lookupModel({ 王: 'B-PER', 芳: 'I-PER', 昆: 'B-LOC', 明: 'I-LOC' })));
  return zhuanming([...args, '--model', model, '--backend', 'wasm', '--threads', '1'], { cwd: pathOf('') });
}

const flagsOf = ({ columns = [], encoding }) => [
  ...columns.flatMap((column) => ['--column', column]),
  ...(encoding ? ['--encoding', encoding] : []),
];
const recordsOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

it.each([...new Set(TEXT_FILES.map(([, options]) => flagsOf(options).join(' ')))])(
  'tags each kind of text with the flags %j',
  async (flags) => {
    const files = TEXT_FILES.filter(([, options]) => flagsOf(options).join(' ') === flags);
    const result = await run('tag', ...files.map(([name]) => name), ...flagsOf(files[0][1]));
    expect(recordsOf(result).map(({ text }) => text)).toEqual(files.flatMap(([, , texts]) => texts));
    for (const [, , , notice = /^/] of files) expect(result.stderr).toMatch(notice);
  },
);

it.each(REFUSED_FILES)('says why it cannot tag %s', async (name, options, cause) => {
  expect(await run('tag', name, ...flagsOf(options))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(cause),
  });
});

it('scores each kind of labelled file', async () => {
  const { stdout, stderr } = await run(
    'eval',
    '--json',
    ...LABELLED_FILES.flatMap(([names]) => names.split(' ')),
  );
  expect(JSON.parse(stdout).gold).toBe(LABELLED_FILES.flatMap(([, , names]) => names).length);
  for (const [, , , notice = /^/] of LABELLED_FILES) expect(stderr).toMatch(notice);
  expect(stderr).toMatch(/"杭州"\. Say which with --offsets utf-16/);
});

it.each(['brat.ann', 'brat.txt', 'parallel', 'parallel/text.txt', 'msra-style.txt'])(
  'finds both spans from %s alone',
  async (name) => {
    expect(JSON.parse((await run('eval', name, '--json')).stdout)).toMatchObject({ gold: 2, f1: 1 });
  },
);

it('counts only the names among parts of speech, and says so', async () => {
  const { stdout, stderr } = await run('eval', 'pd2014.txt', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    gold: 7,
    types: { PER: { gold: 2 }, LOC: { gold: 3 }, ORG: { gold: 2 } },
  });
  expect(stderr).toMatch(/nrf → PER.*no entity: nz, p/);
});

it.each(UNLABELLED_FILES)('gives %s no score', async (name, cause) => {
  expect(await run('eval', name)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});

it('keeps the number in a dictionary name, and refuses a dictionary without types', async () => {
  const [{ entities }] = recordsOf(await run('tag', 'digit-dict-text.txt', '--dictionary', 'digit-dict.txt'));
  expect(entities.map(({ text }) => text)).toEqual(['Mate 60']);
  expect(await run('tag', 'brat.txt', '--dictionary', 'untyped-dict.txt')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/"Li Ming" has no type/),
  });
});

/** A folder with a copy of every labelled file. */
function labelledFolder() {
  const folder = scratchFolder();
  for (const [names] of LABELLED_FILES)
    for (const [name, bytes] of Object.entries(contentsOf(names))) writeFileSync(join(folder, name), bytes);
  return folder;
}

it('trains on each kind of labelled file, with nr and PER as one type', async () => {
  const [base, output] = ['base', 'out'].map((name) => join(scratchFolder(), `${name}.safetensors`));
  writeFileSync(base, writeModel(lookupModel({ 王: 'B-PER' })));
  const args = ['train', labelledFolder(), '-o', output, '--epochs', '1', '--backend', 'wasm'];
  const { status, stderr } = await zhuanming([...args, '--from', base]);
  expect([status, stderr]).toEqual([0, expect.stringContaining('nr → PER')]);
  for (const [, , , notice = /^/] of LABELLED_FILES) expect(stderr).toMatch(notice);
  expect(infoOf(readModel(readFileSync(output))).types.toSorted()).toEqual(['LOC', 'ORG', 'PER']);
});

it('ranks the settings of a checkpoint on each kind of labelled file', async () => {
  const args = ['-o', join(scratchFolder(), 'out.safetensors'), '--labelled', labelledFolder()];
  const { stdout, stderr } = await zhuanming(['convert', `${FIXTURES}/torch-state`, ...args]);
  expect(stdout).toMatch(/flags added:\n +[5-9]\d\.\d /);
  for (const [, , , notice = /^/] of LABELLED_FILES) expect(stderr).toMatch(notice);
});

it.each([
  ['train', 'sentiment.tsv'],
  ['convert', resolve(FIXTURES, 'torch-state'), '--labelled', 'sentiment.tsv'],
])('writes no model when %s is given a file without labels', async (...args) => {
  const output = join(scratchFolder(), 'out.safetensors');
  const { status, stderr } = await zhuanming([...args, '-o', output], { cwd: pathOf('') });
  expect([status, stderr, existsSync(output)]).toEqual([1, expect.stringMatching(/no labels/), false]);
});

it('reads each kind of dictionary', async () => {
  const path = join(scratchFolder(), 'a.txt');
  writeFileSync(path, '蓝湖的name是type');
  for (const [name, names] of [
    ['dict3.csv', ['蓝湖 ORG']],
    ['lac-dict.txt', ['蓝湖 ORG']],
    ['header-dict.csv', []],
  ]) {
    const [{ entities }] = recordsOf(await run('tag', path, '--dictionary', name));
    expect(entities.map(({ text, type }) => `${text} ${type}`)).toEqual(names);
  }
});

it('maps the types of a long file by all of them, and not by those that come first', async () => {
  const path = join(scratchFolder(), 'a.txt');
  writeFileSync(path, `${'王芳/nr 昨天/t\n'.repeat(8000)}去/v 了/u 昆明/ns`);
  expect(JSON.parse((await run('eval', path, '--json')).stdout)).toMatchObject({ gold: 8001, f1: 1 });
});

it.each([
  ["MSRA's capitals", '王 B-NR\n芳 E-NR\n昆 B-NS\n明 E-NS'],
  ["Weibo's suffix", '王 B-PER.NAM\n芳 I-PER.NAM\n昆 B-GPE.NAM\n明 I-GPE.NAM'],
])('matches types with %s', async (_, content) => {
  const path = join(scratchFolder(), 'a.txt');
  writeFileSync(path, content);
  expect(JSON.parse((await run('eval', path, '--json')).stdout)).toMatchObject({ gold: 2, f1: 1 });
});

it("numbers a cell by its row, mends a PDF's radicals, and sees a Word file's wrapped lines", async () => {
  const result = await run('tag', 'multiline.csv', 'radicals.pdf', 'wrapped.docx');
  expect(recordsOf(result)[1]).toMatchObject({ line: 3, text: '李明去了杭州。' });
  expect(result.stdout).toMatch(/高文山[^]*长沙/);
  expect(result.stderr).toMatch(/wrapped.docx: the lines look wrapped.*--join-lines/);
});

it.each([[[]], [['--keep-lines']]])("masks a name across a PDF's line break, given %j", async (flags) => {
  const dictionary = join(scratchFolder(), 'names.txt');
  writeFileSync(dictionary, '高峰\tPER');
  const { stdout } = await run('tag', 'wrap.pdf', '--format', 'masked', '--dictionary', dictionary, ...flags);
  expect(stdout).toMatch(/当天\[PER1\]\s*转账/);
  expect(stdout).not.toMatch(/高|峰/);
});
