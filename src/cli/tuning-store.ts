import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Tuning, TuningStore } from '../engine/tuning.ts';

function pathOf(key: string): string {
  const cache = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), '.cache');
  return join(
    cache,
    'zhuanming',
    `tuning-${createHash('sha256').update(key).digest('hex').slice(0, 16)}.json`,
  );
}

/** Keeps what was measured of the GPU in the user's cache folder. */
export const fileTunings: TuningStore = {
  get: async (key) => JSON.parse(await readFile(pathOf(key), 'utf8')) as Tuning,
  async set(key, tuning) {
    await mkdir(dirname(pathOf(key)), { recursive: true });
    await writeFile(pathOf(key), JSON.stringify({ key, ...tuning }));
  },
};
