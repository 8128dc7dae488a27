import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readModel } from '../../src/model/file.ts';
import { readCheckpoint } from '../../src/train/checkpoint.ts';
import { trainModel } from '../../src/train/index.ts';
import { totalSteps } from '../../src/train/run.ts';

test("the first release's paused run resumes to its end, and keeps the epochs that it had", async () => {
  const paused = readCheckpoint(readFileSync('../shared/released/ec0e50e/paused.checkpoint'));
  const { end, run, trained } = await trainModel(paused, { backend: 'wasm' });
  expect([end, run.progress.step]).toEqual(['finished', totalSteps(paused)]);
  expect(run.progress.epochs.slice(0, paused.progress.epochs.length)).toEqual(paused.progress.epochs);
  expect(readModel(trained.file).tags).toEqual(paused.model.tags);
  expect(trained.report.dev.after.f1).toBeGreaterThan(
    paused.progress.epochs[paused.progress.bestEpoch].f1 - 0.02,
  );
});
