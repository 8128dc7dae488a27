import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { writeModel } from '../../src/model/file.ts';
import { CLI, scratchFolder, zhuanming } from '../support/cli.ts';
import { lookupModel } from '../support/lookup-model.ts';

const NAMES = { 李: 'B-PER', 昆: 'B-PER', 明: 'I-PER', 北: 'B-LOC', 京: 'I-LOC' };
const MODEL = ['--model', 'model.safetensors', '--backend', 'wasm'];
const fixture = (name) => readFileSync(`tests/fixtures/documents/${name}`);

/** A folder with these files, and a model that finds 李明 and 北京. */
function folderWith(files = {}) {
  const cwd = scratchFolder();
  const model = writeModel({ ...lookupModel(NAMES), card: { recall: 0.875, measuredOn: 'news' } });
  for (const [name, content] of Object.entries({ 'model.safetensors': model, ...files })) {
    writeFileSync(join(cwd, name), content);
  }
  return cwd;
}

const tag = (args, { files = {}, ...options } = {}) =>
  zhuanming(['tag', ...MODEL, ...args], { cwd: folderWith(files), ...options });
const records = ({ stdout }) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const found = ({ entities }) =>
  entities.map(({ text, type, start, end }) => `${text} ${type} ${start}-${end}`);

describe('tag', () => {
  it('prints a record for every line, blank ones too', async () => {
    const result = await tag([], { input: '\ufeff😀李明来了。去北京\r\n\r\n\u3000' });
    expect(result).toMatchObject({ status: 0, stderr: '' });
    expect(records(result).map(found)).toEqual([['李明 PER 1-3', '北京 LOC 7-9'], [], []]);
    expect(records(result)[2]).toEqual({ text: '\u3000', entities: [] });
  });

  it('reads each kind of file, and says where each record is from', async () => {
    const files = {
      'a.txt.gz': gzipSync('甲\n李明'),
      'b.csv': '编号;正文\n1;"去\n北京"',
      'c.txt': '李 B-X\n明 I-X\n\n北 O\n京 O\n',
      'd.jsonl': '{"text": "李明", "label": 3}\n',
      'e.docx': fixture('report.docx'),
      'f.pdf': fixture('wrapped.pdf'),
    };
    const result = await tag(Object.keys(files), { files });
    expect(
      records(result).flatMap((record) =>
        found(record).map((entity) => `${record.file}:${record.line} ${entity}`),
      ),
    ).toEqual([
      'a.txt.gz:2 李明 PER 0-2',
      'b.csv:2 北京 LOC 2-4',
      'c.txt:1 李明 PER 0-2',
      'c.txt:4 北京 LOC 0-2',
      'd.jsonl:1 李明 PER 0-2',
      'e.docx:2 昆明 PER 4-6',
      'e.docx:5 李明 PER 0-2',
      'f.pdf:1 李明 PER 0-2',
      'f.pdf:1 北京 LOC 7-9',
      'f.pdf:2 昆明 PER 4-6',
    ]);
    expect(result.stderr).toMatch(/c.txt: read as CoNLL.*e.docx: skipped 1 image.*f.pdf: skipped 1 page/s);
  });

  it('never guesses at the format of standard input', async () => {
    expect(records(await tag([], { input: '李 O\n明 O\n' })).map(({ text }) => text)).toEqual([
      '李 O',
      '明 O',
    ]);
  });

  it('refuses GB18030 until it is named', async () => {
    const input = Buffer.from('b1b1bea9', 'hex');
    expect(await tag([], { input })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/not UTF-8.*--encoding/),
    });
    expect(records(await tag(['--encoding', 'GB18030'], { input })).map(found)).toEqual([['北京 LOC 0-2']]);
  });

  it('finds a name across wrapped lines when asked to', async () => {
    const result = await tag(['--join-lines'], { input: '他在北\n京教书。\n李明' });
    expect(records(result).map(found)).toEqual([['北\n京 LOC 2-5'], ['李明 PER 0-2']]);
  });

  it('applies a dictionary across a sentence end with --no-split, and reports its bad lines', async () => {
    const files = { 'names.txt': '好！书店 ORG\n李明 O\n成都' };
    const result = await tag(['--dictionary', 'names.txt', '--no-split'], { files, input: '李明去好！书店' });
    expect(records(result).map(found)).toEqual([['好！书店 ORG 3-7']]);
    expect(result.stderr).toMatch(/Skipped names.txt, line 3: "成都" has no type/);
  });

  it("lists a line's best readings", async () => {
    const [{ entities, nbest }] = records(await tag(['--nbest', '3'], { input: '李明。北京' }));
    expect(nbest).toHaveLength(3);
    expect(nbest[0].tags).toEqual(['B-PER', 'I-PER', 'O', 'B-LOC', 'I-LOC']);
    expect(found(nbest[0])).toEqual(found({ entities }));
  });

  it('gives the best readings under the dictionary that the entities have', async () => {
    const files = { 'names.txt': '明去 ORG' };
    const result = await tag(['--nbest', '3', '--dictionary', 'names.txt'], { files, input: '李明去北京' });
    const [{ entities, nbest }] = records(result);
    expect(nbest[0].entities).toEqual(entities);
    for (const reading of nbest) expect(found(reading)).toContain('明去 ORG 1-3');
  });

  it('finds the patterns that it is asked for', async () => {
    const [{ entities }] = records(
      await tag(['--find', 'date,MONEY'], { input: '2023年11月5日打13800138000' }),
    );
    expect(entities).toMatchObject([{ type: 'DATE', source: 'pattern', value: '2023-11-05' }]);
  });

  it('gives the same bytes on several threads as on one', async () => {
    const lines = Array.from({ length: 12_000 }, (_, i) => `第${i}句${'李明在北京。'.slice(i % 5)}去书店了`);
    const files = { 'a.txt': lines.join('\n'), 'names.txt': '书店 ORG' };
    const [one, three] = await Promise.all(
      ['1', '3'].map((threads) =>
        tag(['a.txt', '--threads', threads, '--dictionary', 'names.txt'], { files }),
      ),
    );
    expect(records(three).map(({ text }) => text)).toEqual(lines);
    expect(three.stdout === one.stdout).toBe(true);
  });

  it.each([
    [['a.txt', 'gone.txt'], /gone.txt: there is no such file/],
    [['.'], /is a folder/],
    [['cut.gz'], /cut.gz: this gzip file is damaged or cut short/],
    [['--encoding', 'klingon'], /Expected a name such as/],
    [['--find', 'DAY'], /Expected all, or some of PHONE/],
    [['--threads', '0'], /Expected 1 to/],
    [['--nbest', '2', '--format', 'csv'], /--nbest needs --format jsonl/],
  ])('explains what is wrong with %j', async (args, message) => {
    const files = { 'a.txt': '李明', 'cut.gz': gzipSync('李明').subarray(0, 12) };
    expect(await tag(args, { files })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

describe('as a filter', () => {
  const start = (args, files?) =>
    spawn(process.execPath, [CLI, 'tag', ...MODEL, ...args], { cwd: folderWith(files) });

  it('answers each line before the next is sent', async () => {
    const child = start([]);
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    for (const line of ['李明', '', '北京']) {
      child.stdin.write(`${line}\n`);
      expect(JSON.parse((await answers.next()).value).text).toBe(line);
    }
    child.stdin.end();
    expect(await once(child, 'close')).toEqual([0, null]);
  });

  it('ends quietly when its reader leaves', async () => {
    const child = start(['long.txt'], { 'long.txt': '李明去北京。\n'.repeat(50_000) });
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
  });

  // The window of the document's own names is bounded too, but at this density it alone fills the smaller heap.
  it.each([
    [64, ['--no-document']],
    [96, []],
  ])('writes an unbroken line as one record, in a heap of %i MB with %j', async (megabytes, flags) => {
    const [phrase, times] = ['李明北京李明的', 250_000];
    const env = { NODE_OPTIONS: `--max-old-space-size=${megabytes}` };
    const result = await tag(flags, { input: phrase.repeat(times), env });
    expect(result).toMatchObject({ status: 0, stderr: '' });
    const [record, ...others] = records(result);
    expect([others, record.text === phrase.repeat(times), record.entities.length]).toEqual([
      [],
      true,
      3 * times,
    ]);
    expect(record.entities.at(-1)).toMatchObject({ start: 7 * times - 3, text: '李明' });
  });

  it('keeps characters whole across chunks', async () => {
    const line = '😀李明'.repeat(7);
    const texts = records(await tag(['a.txt'], { files: { 'a.txt': `${line}\r\n`.repeat(2000) } })).map(
      ({ text }) => text,
    );
    expect(texts).toEqual(Array(2000).fill(line));
  });
});

it('shows colour and a progress bar on a terminal, and obeys no control character', async () => {
  const asTerminal = '--import=data:text/javascript,process.stdout.isTTY=process.stderr.isTTY=true';
  const env = { NODE_OPTIONS: asTerminal, FORCE_COLOR: '1', NO_COLOR: undefined };
  const { stdout, stderr } = await tag(['a.txt'], { files: { 'a.txt': '\x1b[2J李明\x9b' }, env });
  expect(stdout).toBe('<U+001B>[2J\x1b[31m[李明 PER]\x1b[39m<U+009B>\n');
  expect(stderr).toMatch(/░ 0%/);
});

describe('eval', () => {
  const gold = '{"text":"李明在北京","spans":[[0,2,"nr"],[2,3,"p"],[3,4,"ns"]]}\n';
  const evaluate = (args, files) => zhuanming(['eval', ...MODEL, ...args], { cwd: folderWith(files) });

  it('maps the types of both sides, and counts the others as no entity', async () => {
    const { stdout, stderr } = await evaluate(['gold', '--types', 'map.json', '--json'], {
      gold,
      'map.json': '{"PER": ["nr"]}',
    });
    expect(JSON.parse(stdout)).toMatchObject({
      f1: 1,
      gold: 1,
      predicted: 1,
      types: { PER: { correct: 1 } },
    });
    expect(stderr).toMatch(/no entity, since map.json lacks them: ns, p/);
  });

  it('prints a table, and points out types that the model lacks', async () => {
    const { stdout, stderr } = await evaluate(['gold'], {
      gold: gold.replace('"nr"', '"who"').replace('"ns"', '"where"'),
    });
    expect(stdout).toMatch(/^all +0.00 +0.00 +0.00 +3 +2 +0\nboundaries +50.00 +33.33 +40.00 +3 +2 +1$/m);
    expect(stderr).toMatch(/never gives p, where, who.*--types/);
  });

  it('scores a segmenter on words, and on words with their parts of speech', async () => {
    const favoured = { 去: 'S-v', 北: 'B-ns', 京: 'E-ns' };
    const files = {
      'model.safetensors': writeModel(lookupModel(favoured, Object.values(favoured))),
      words: '去  北京\n',
      tagged: '去/p  北京/ns\n',
    };
    expect(JSON.parse((await evaluate(['words', '--json'], files)).stdout).f1).toBe(1);
    expect(JSON.parse((await evaluate(['tagged', '--json'], files)).stdout)).toMatchObject({
      f1: 0.5,
      boundaries: { f1: 1 },
    });
  });

  it('refuses a file without labels', async () => {
    expect(await evaluate(['gold'], { gold: '{"text":"李明"}' })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/gold: there are no labels/),
    });
  });
});
