import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeModel } from '../../src/model/file.ts';
import { scratchFolder, zhuanming } from '../support/cli.ts';
import { LABELLED_FILES, pathOf, REFUSED_FILES, TEXT_FILES, UNLABELLED_FILES } from '../support/files.ts';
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
