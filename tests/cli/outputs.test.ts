import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, scratchFolder, zhuanming } from '../support/cli.ts';
import { FIXTURES } from '../support/import.ts';

function workspace() {
  const cwd = scratchFolder();
  cpSync(resolve(FIXTURES, 'safetensors'), join(cwd, 'run'), { recursive: true });
  const path = (name: string) => join(cwd, name);
  const shell = (script: string) =>
    spawnSync('bash', ['-c', `zhuanming() { "$NODE" "$CLI" "$@"; }; ${script}`], {
      cwd,
      encoding: 'utf8',
      env: { ...process.env, NODE: process.execPath, CLI },
    });
  return { cwd, path, shell, read: (name: string) => readFileSync(path(name)) };
}

describe('an output that is an input is refused', () => {
  test.each(['run/model.safetensors', 'run/../run/model.safetensors', 'symbolic', 'hard', 'gold.jsonl'])(
    'as %s',
    async (output) => {
      const { cwd, path, read } = workspace();
      symlinkSync(path('run/model.safetensors'), path('symbolic'));
      linkSync(path('run/model.safetensors'), path('hard'));
      writeFileSync(path('gold.jsonl'), '{"text":"王芳","spans":[[0,2,"PER"]]}\n');
      const before = read(output);
      const { status, stderr } = await zhuanming(
        ['convert', 'run', '--labelled', 'gold.jsonl', '-o', output],
        { cwd },
      );
      expect([status, stderr]).toEqual([1, expect.stringContaining('Write to another file')]);
      expect(read(output)).toEqual(before);
    },
  );

  test.each(['tag a.txt >> a.txt', 'tag < a.txt >> a.txt'])('in %s', (command) => {
    const { path, shell, read } = workspace();
    writeFileSync(path('a.txt'), '王芳到了昆明。\n');
    expect(shell(`ulimit -f 100; zhuanming ${command}`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Write to another file'),
    });
    expect(String(read('a.txt'))).toBe('王芳到了昆明。\n');
  });
});

test('converting again replaces the earlier model, also through a link and inside the folder', async () => {
  const { cwd, path } = workspace();
  const convert = async (output: string) =>
    (await zhuanming(['convert', 'run', '-o', output], { cwd })).status;
  expect([await convert('run/out.safetensors'), await convert('run/out.safetensors')]).toEqual([0, 0]);
  writeFileSync(path('kept'), 'earlier');
  chmodSync(path('kept'), 0o640);
  symlinkSync(path('kept'), path('link'));
  expect(await convert('link')).toBe(0);
  expect([lstatSync(path('link')).isSymbolicLink(), statSync(path('kept')).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  expect(statSync(path('kept')).size).toBe(statSync(path('run/out.safetensors')).size);
});

test('a write that fails leaves the earlier file whole, and no draft', () => {
  const { cwd, path, shell, read } = workspace();
  writeFileSync(path('out'), 'earlier');
  expect(shell('ulimit -f 1; zhuanming convert run -o out')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Cannot write out'),
  });
  expect([String(read('out')), readdirSync(cwd).sort()]).toEqual(['earlier', ['out', 'run']]);
});

describe('serve', () => {
  async function serve() {
    const server = spawn(process.execPath, [CLI, 'serve', '--port', '0']);
    onTestFinished(() => void server.kill());
    return new URL(/http\S+/.exec(String(await once(server.stdout, 'data')))[0]);
  }

  test('answers an impossible range with 416, and goes on', async () => {
    const url = await serve();
    const statuses = [];
    for (const range of ['bytes=10-5', 'bytes=x', 'bytes=99999999-', 'bytes=5-10'])
      statuses.push((await fetch(url, { headers: { range } })).status);
    expect(statuses).toEqual([416, 416, 416, 206]);
  });

  test('says that another port has other storage', async () => {
    const { stderr, status } = await zhuanming(['serve', '--port', (await serve()).port]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/in use.*storage apart/)]);
  });
});
