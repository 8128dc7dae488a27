import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ON_LAVAPIPE } from './programs.ts';

test(
  'the kit for a real GPU passes its suite on lavapipe, and prints its table',
  { timeout: 600_000 },
  async () => {
    const flags = ['--model', 'standard', '--sentences', '1', '--seconds', '0.1'];
    const {
      stdout,
      stderr,
      code = 0,
    } = await promisify(execFile)('npm', ['run', 'bench:gpu', '--', ...flags], { env: ON_LAVAPIPE }).catch(
      (failure) => failure,
    );
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/\| Standard \| 1 \| `\w+` \| [1-9]/);
  },
);
