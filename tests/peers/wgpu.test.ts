import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ON_LAVAPIPE, PEERS } from './programs.ts';

test('the backend suites pass on wgpu and naga', { timeout: 600_000 }, async () => {
  const deno = ['run', '--allow-all', '--no-lock', '--node-modules-dir=manual', '--unstable-webgpu'];
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'tests/peers/wgpu.config.ts'];
  const {
    stdout,
    stderr,
    code = 0,
  } = await promisify(execFile)(`${PEERS}/bin/deno`, [...deno, ...vitest], {
    env: { ...ON_LAVAPIPE, NO_COLOR: '1' },
  }).catch((failure) => failure);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/Tests +(\d+) passed \(\1\)/);
});
