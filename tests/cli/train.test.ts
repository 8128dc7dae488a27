import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Message } from '../../src/import/containers/protobuf.ts';
import { readModel } from '../../src/model/file.ts';
import { CLI, scratchFolder, zhuanming } from '../support/cli.ts';
import { DRUG_PATTERNS, jsonLines, toyCorpus } from '../train/corpus.ts';

const TRAIN = 'train toy.jsonl -o toy.safetensors --backend wasm --units 8 --embedding 8'.split(' ');

function folderWith(sentences) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'toy.jsonl'), jsonLines(sentences));
  return { cwd, run: (...args) => zhuanming(args, { cwd }), read: (name) => readFileSync(join(cwd, name)) };
}

/** The scalars of a TensorBoard event file, as [step, tag, value]. */
function scalarsIn(file) {
  const scalars = [];
  for (let at = 0; at < file.length; at += 16 + file.readUInt32LE(at)) {
    const event = new Message(file.subarray(at + 12, at + 12 + file.readUInt32LE(at)));
    for (const value of event.has(5) ? new Message(event.bytes(5)).chunks(1) : []) {
      const [tag, number] = [1, 2].map((field) => Buffer.from(new Message(value).bytes(field)));
      scalars.push([event.integer(2), tag.toString(), number.readFloatLE()]);
    }
  }
  return scalars;
}

/** Signals a run once its first epoch has ended, and gives how it exits. */
function interrupt(args, cwd, signal) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd });
  child.stderr.on('data', (text) => /^epoch/m.test(text) && !child.killed && child.kill(signal));
  return once(child, 'close');
}

describe('zhuanming train', () => {
  it('writes a model that tags, events for TensorBoard, and nothing else', async () => {
    const { cwd, run, read } = folderWith(toyCorpus(400));
    const { status, stdout, stderr } = await run(...TRAIN, '--epochs', '6', '--tensorboard', 'logs');
    expect([status, stdout]).toEqual([0, expect.stringMatching(/^Wrote toy.safetensors: dev F1 100.00/)]);
    expect(stderr.match(/^epoch \d\/6 · loss .* dev F1/gm)).toHaveLength(6);
    expect(readdirSync(cwd)).toEqual(['logs', 'toy.jsonl', 'toy.safetensors']);

    const tagged = await zhuanming(['tag', '--model', 'toy.safetensors'], { cwd, input: '王芳在杭州教书。' });
    expect(JSON.parse(tagged.stdout).entities.map(({ text }) => text)).toEqual(['王芳', '杭州']);

    const events = read(join('logs', readdirSync(join(cwd, 'logs'))[0]));
    // The first record's length, 24, and the checksum that TensorBoard's own writer gives it.
    expect(events.subarray(0, 12).toString('hex')).toBe('1800000000000000a37f4b22');
    const f1 = scalarsIn(events).filter(([, tag]) => tag === 'dev/f1');
    expect(f1.map(([step]) => step / f1[0][0])).toEqual([1, 2, 3, 4, 5, 6]);
    expect(f1.at(-1)[2]).toBe(1);
  });

  describe('from a model file', () => {
    const TUNE =
      'train drugs.jsonl --from toy.safetensors -o drugs.safetensors --backend wasm --rate 0.01'.split(' ');
    async function folderWithBase() {
      const folder = folderWith(toyCorpus(120));
      await folder.run(...TRAIN, '--epochs', '6');
      writeFileSync(join(folder.cwd, 'drugs.jsonl'), jsonLines(toyCorpus(400, DRUG_PATTERNS)));
      return folder;
    }

    it('learns a new type, and gives the score before and after, and what changed', async () => {
      const { run, read } = await folderWithBase();
      const { stdout, stderr } = await run(...TUNE);
      expect(stderr).toContain('the types DRUG');
      const [before, after] = /F1 ([\d.]+) before, and ([\d.]+)/.exec(stdout).slice(1).map(Number);
      expect(after).toBeGreaterThan(before + 20);
      expect(stdout).toMatch(/\d+ (gained|moved): .*青霉素 DRUG/);
      const int8 = read('drugs.safetensors');
      expect(readModel(int8).card).toMatchObject({ base: 'toy', types: ['LOC', 'PER', 'DRUG'] });
      await run(...TUNE, '--float32');
      expect(read('drugs.safetensors').length).toBeGreaterThan(int8.length);
    });

    it("learns from the page's export with --corrections: its corrections and rejections, and none of the model's guesses", async () => {
      const { cwd, run, read } = await folderWithBase();
      const entity = (start, end, type, source) => ({ start, end, type, source });
      const records = [
        {
          text: '王芳吃了青霉素。',
          entities: [entity(0, 2, 'GUESS', 'model'), entity(4, 7, 'DRUG', 'user')],
        },
        { text: '成都有3所大学。', entities: [], rejected: [{ start: 0, end: 2 }] },
        { text: '布洛芬卖完了。', entities: [entity(0, 3, 'DRUG', 'user')], checked: [[0, 7]] },
        ...toyCorpus(40)
          .filter(({ text }) => !text.includes('成都'))
          .map(({ text }) => ({ text, entities: [] })),
      ];
      writeFileSync(join(cwd, 'drugs.jsonl'), records.map((record) => JSON.stringify(record)).join('\n'));
      const { stdout } = await run(...TUNE, '--corrections');
      expect(stdout).toMatch(/^Wrote drugs.safetensors: 3 of 3 labels learnt\n/);
      expect(stdout).not.toContain('F1');
      const tagged = await zhuanming(['tag', '--model', 'drugs.safetensors'], {
        cwd,
        input: '王芳吃了青霉素。李明明天去杭州。',
      });
      expect(JSON.parse(tagged.stdout).entities.map(({ type }) => type)).toEqual([
        'PER',
        'DRUG',
        'PER',
        'LOC',
      ]);

      await run(...TUNE, '--corrections', '--only-my-types');
      expect(readModel(read('drugs.safetensors')).tags).toEqual(['O', 'B-DRUG', 'I-DRUG']);
    });

    it('never writes over it', async () => {
      const { run, read } = await folderWithBase();
      const before = read('toy.safetensors');
      expect(await run(...TUNE, '-o', './toy.safetensors')).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('the same file as the input'),
      });
      expect(read('toy.safetensors')).toEqual(before);
    });

    it('refuses to resume once it has been replaced', async () => {
      const { cwd, run } = await folderWithBase();
      const args = [...TUNE, '--epochs', '1000'];
      expect(await interrupt(args, cwd, 'SIGINT')).toEqual([130, null]);
      await run(...TRAIN, '--epochs', '1');
      expect(await run(...args)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/toy.safetensors, which has since been replaced.*--restart/),
      });
    });
  });

  it('resumes after Ctrl-C and after a kill, to the same bytes, but not with other options', async () => {
    const sentences = toyCorpus(2000);
    const args = [...TRAIN, '--epochs', '12'];
    const [whole, broken] = [folderWith(sentences), folderWith(sentences)];
    writeFileSync(join(broken.cwd, 'toy.safetensors'), 'the earlier model');
    expect(await interrupt(args, broken.cwd, 'SIGINT')).toEqual([130, null]);
    expect(await interrupt(args, broken.cwd, 'SIGKILL')).toEqual([null, 'SIGKILL']);
    expect(broken.read('toy.safetensors').toString()).toBe('the earlier model');
    expect(await broken.run(...args, '--seed', '2')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/unfinished run.*--restart/),
    });

    expect((await broken.run(...args)).stderr).toMatch(/Resuming from step [1-9]/);
    await whole.run(...args);
    expect(broken.read('toy.safetensors').equals(whole.read('toy.safetensors'))).toBe(true);
    expect(readdirSync(broken.cwd)).toEqual(['toy.jsonl', 'toy.safetensors']);
  });

  it("resumes the first release's checkpoint, given the command that made it", async () => {
    const { cwd, run } = folderWith(toyCorpus(80));
    copyFileSync('tests/fixtures/train/checkpoint-v1.safetensors', join(cwd, 'toy.safetensors.checkpoint'));
    expect(await run(...TRAIN, '--epochs', '40', '--encoding', 'utf-8')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Resuming from step [1-9]/),
    });
    expect(readdirSync(cwd)).toEqual(['toy.jsonl', 'toy.safetensors']);
  });

  it.each([
    [['--rate', '1000'], /diverged.*--rate 0.005/],
    [['--epochs', '0'], /--epochs.*whole number from 1/],
    [['--from', 'ner'], /cannot be used with option '--from/],
    [['--dev', 'absent.jsonl'], /absent.jsonl: there is no such file/],
    [['-o', 'absent/toy.safetensors'], /folder does not exist/],
    [['-o', 'toy.jsonl'], /also an input/],
  ])('names the cause, and leaves no file, with %j', async (args, message) => {
    const { cwd, run } = folderWith(toyCorpus(120));
    expect(await run(...TRAIN, ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
    expect(readdirSync(cwd)).toEqual(['toy.jsonl']);
  });
});
