import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { build, createServer } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readModel, writeModel } from '../../src/model/file.ts';
import { openPage, servePage } from '../support/browser.ts';
import { lookupModel } from '../support/lookup-model.ts';

const app = mkdtempSync(join(tmpdir(), 'zhuanming-app-'));
const installed = join(app, 'node_modules/zhuanming');
const run = async (command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd: app })).stdout;
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const cli = join(installed, manifest.bin.zhuanming);

const PROGRAM = `import { createTagger, toUtf16 } from 'zhuanming';
  const text = '😀我明天去杭州';
  const tagger = await createTagger();
  const { entities } = await tagger.tag(text);
  const found = toUtf16(text, entities).map(({ start, end, type }) => text.slice(start, end) + type).join();
  tagger.dispose();`;
const IN_WORKER = PROGRAM.replace('createTagger()', 'createTagger({ worker: true })');

const EVERY_ENTRY = `import { createTagger } from 'zhuanming/core';
  import { exportPassages, readFile, readLabelled } from 'zhuanming/files';
  import { importCheckpoint } from 'zhuanming/import';
  import { evaluate } from 'zhuanming/scoring';
  const tagger = await createTagger({ model: 'ner' });
  const table = new File(['编号,正文\\n7,我明天去杭州'], 'table.csv');
  const tagged = await tagger.tagPassages((await readFile(table)).passages);
  const csv = [...exportPassages('csv', tagged, { model: tagger.model })].join('');
  const gold = new File(['{"text":"我明天去杭州","spans":[[0,1,"nr"],[4,6,"ns"]]}'], 'gold.jsonl');
  const { recall, mistakes } = await evaluate(tagger, await readLabelled([gold]));
  const convert = (files = [table]) => importCheckpoint(files);`;

// What `npm pack` ships, beside only its declared dependencies. They are linked, so this needs no network.
beforeAll(async () => {
  const [{ filename }] = JSON.parse(await run('npm', 'pack', '--json', '--ignore-scripts', resolve('.')));
  mkdirSync(installed, { recursive: true });
  await run('tar', '-xzf', filename, '-C', installed, '--strip-components=1');
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(app, 'node_modules', name)), { recursive: true });
    symlinkSync(resolve('node_modules', name), join(app, 'node_modules', name), 'junction');
  }
  writeFileSync(join(app, 'package.json'), JSON.stringify({ type: 'module' }));
  writeFileSync(join(app, 'index.html'), '<script type="module" src="./main.js"></script>');
});
afterAll(() => rmSync(app, { recursive: true, force: true }));

test('the command line tags with the bundled model', async () => {
  writeFileSync(join(app, 'text.txt'), '我明天去杭州\n');
  expect(JSON.parse(await run(process.execPath, cli, 'tag', 'text.txt')).entities).toMatchObject([
    { text: '杭州', type: 'LOC' },
  ]);
});

test('serve gives the working page on loopback, and names a port in use', async () => {
  const server = spawn(process.execPath, [cli, 'serve', '--port', '0']);
  onTestFinished(() => void server.kill());
  const [url, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(String((await once(server.stdout, 'data'))[0]));
  await (await openPage({ url })).locator('mark').first().waitFor();
  await expect(run(process.execPath, cli, 'serve', '--port', port)).rejects.toThrow(/in use/);
});

test('the library works in Node, and has types', async () => {
  writeFileSync(join(app, 'script.js'), `${PROGRAM} console.log(found);`);
  expect(await run(process.execPath, 'script.js')).toBe('杭州LOC\n');

  writeFileSync(join(app, 'typed.ts'), `${IN_WORKER}\n// @ts-expect-error\nentities[0].missing;`);
  writeFileSync(join(app, 'entries.ts'), `${EVERY_ENTRY}\n// @ts-expect-error\nmistakes[0].missing;`);
  const tsc = resolve('node_modules/typescript/bin/tsc');
  expect(
    await run(
      process.execPath,
      tsc,
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      'typed.ts',
      'entries.ts',
    ),
  ).toBe('');
});

test('a worker answers in Node, and lets the program end without being disposed', async () => {
  writeFileSync(join(app, 'worker.js'), `${IN_WORKER.replace('tagger.dispose();', '')} console.log(found);`);
  expect(await run(process.execPath, 'worker.js')).toBe('杭州LOC\n');
});

test('the other entries read, export, score and import as the command line does', async () => {
  cpSync('tests/fixtures/import/torch-state', join(app, 'checkpoint'), { recursive: true });
  const script = `${EVERY_ENTRY}
    const fs = await import('node:fs');
    const files = fs.readdirSync('checkpoint').map((name) => ({ name, bytes: fs.readFileSync('checkpoint/' + name) }));
    fs.writeFileSync('imported.safetensors', (await convert(files)).model);
    fs.writeFileSync('table.csv', await table.text());
    const refusal = await convert(files.filter(({ name }) => name !== 'model.pth')).catch(({ message }) => message);
    console.log(JSON.stringify({ csv, recall, mistakes, refusal }));`;
  writeFileSync(join(app, 'entries.js'), script);
  expect(JSON.parse(await run(process.execPath, 'entries.js'))).toMatchObject({
    csv: await run(process.execPath, cli, 'tag', 'table.csv', '--format', 'csv'),
    recall: 0.5,
    mistakes: [{ kind: 'missed', index: 0 }],
    refusal: expect.stringMatching(/checkpoint/),
  });
  await run(process.execPath, cli, 'convert', 'checkpoint', '-o', 'converted.safetensors');
  const [imported, converted] = ['imported', 'converted'].map((name) =>
    readModel(readFileSync(join(app, `${name}.safetensors`))),
  );
  expect(imported).toEqual({ ...converted, name: imported.name });
});

const config = { root: app, configFile: false, logLevel: 'silent', base: './' } as const;

test('the library works in a Vite app, in development and built, and in a worker', async () => {
  const main = `${PROGRAM}
    const remote = await createTagger({ worker: true });
    document.title = found + (await remote.tag(text, { dictionary: '明天 DAY' })).entities.map(({ type }) => type);`;
  writeFileSync(join(app, 'main.js'), main);
  const development = await (
    await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })
  ).listen();
  onTestFinished(() => development.close());
  await build(config);
  const built = await servePage(join(app, 'dist'));
  onTestFinished(built.close);

  for (const url of [development.resolvedUrls.local[0], built.url]) {
    const page = await openPage({ url });
    await expect.poll(() => page.title()).toBe('杭州LOCDAY,LOC');
    expect(page.workers()).toHaveLength(1);
  }
});

test('an app that brings its own model ships neither bundled one, nor the entries that it leaves out', async () => {
  const program = PROGRAM.replace("'zhuanming'", "'zhuanming/core'").replace(
    'Tagger()',
    "Tagger({ model: './own.safetensors' })",
  );
  writeFileSync(join(app, 'main.js'), `${program} document.title = found;`);
  await build(config);
  const assets = readdirSync(join(app, 'dist/assets'));
  expect(assets.filter((name) => /safetensors|pdf|pickle|session/.test(name))).toEqual([]);

  writeFileSync(join(app, 'dist/own.safetensors'), writeModel(lookupModel({ 杭: 'B-PER', 州: 'I-PER' })));
  const built = await servePage(join(app, 'dist'));
  onTestFinished(built.close);
  const page = await openPage({ url: built.url });
  await expect.poll(() => page.title()).toBe('杭州PER');
});
