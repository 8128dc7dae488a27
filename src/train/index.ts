import type { BackendName } from '../backends/backend.ts';
import {
  type BackendChoice,
  browserGpu,
  createBackend,
  type GpuSource,
  resolveBackend,
} from '../backends/select.ts';
import type { Problem } from '../errors.ts';
import { writeCheckpoint } from './checkpoint.ts';
import { type End, type LoopOptions, runLoop } from './loop.ts';
import { noticesOf, planRun, type RunRequest } from './plan.ts';
import { problems } from './problems.ts';
import { resultOf, type TrainedModel } from './result.ts';
import type { Run } from './run.ts';
import { lowerRate } from './settings.ts';

export interface TrainingOptions extends Pick<LoopOptions, 'signal' | 'finishNow' | 'onProgress'> {
  backend?: BackendChoice;
  gpu?: GpuSource;
  /** The texts in which the report lists what changed; by default the run's own sentences. */
  documents?: readonly string[];
  onStart?(run: Run, backend: BackendName): void | Promise<void>;
  onNotice?(notice: Problem): void;
  /** The run with its current weights: after each epoch, and every `snapshotSeconds`. */
  onSnapshot?(run: Run, endsEpoch: boolean): void | Promise<void>;
  snapshotSeconds?: number;
  /** A file from which `readCheckpoint` resumes the run. */
  onCheckpoint?(checkpoint: Uint8Array<ArrayBuffer>): void | Promise<void>;
}

export interface TrainingOutcome {
  end: End;
  run: Run;
  /** The best epoch's model. Absent after a pause, or if the run diverged within its first epoch. */
  trained?: TrainedModel;
}

/** A checkpoint is tens of megabytes, so short epochs do not each get one. */
const CHECKPOINT_SECONDS = { afterEpoch: 2, withinEpoch: 20 };

/** Trains a new model or fine-tunes one, from a request or a checkpoint, and reports on the model that results. */
export async function trainModel(
  from: RunRequest | Run,
  options: TrainingOptions = {},
): Promise<TrainingOutcome> {
  const { gpu = browserGpu, onNotice, onSnapshot, onCheckpoint } = options;
  const start = 'plan' in from ? from : await planRun(from);
  const { name: backend } = await resolveBackend(options.backend ?? 'auto', gpu);
  await options.onStart?.(start, backend);
  for (const notice of noticesOf(start)) onNotice?.(notice);

  let saved = { run: undefined as Run | undefined, at: -Infinity };
  async function save(run: Run): Promise<void> {
    if (run !== saved.run) await onCheckpoint?.(writeCheckpoint(run));
    saved = { run, at: performance.now() };
  }
  const { end, run } = await runLoop(start, {
    backend,
    open: (name) => createBackend(name, gpu),
    signal: options.signal,
    finishNow: options.finishNow,
    snapshotSeconds: options.snapshotSeconds ?? CHECKPOINT_SECONDS.withinEpoch,
    onProgress: options.onProgress,
    onFallback: (cause) => onNotice?.(problems.notice('gpuFailed', { cause })),
    async onSnapshot(snapshot, endsEpoch) {
      const wait = endsEpoch ? CHECKPOINT_SECONDS.afterEpoch : CHECKPOINT_SECONDS.withinEpoch;
      if (performance.now() - saved.at >= 1000 * wait) await save(snapshot);
      await onSnapshot?.(snapshot, endsEpoch);
    },
  });
  await save(run);
  return { end, run, trained: end === 'paused' ? undefined : await resultOf(run, options.documents) };
}

/** The error for a run that diverged, with a rate to try next. */
export function divergenceOf({ plan }: Pick<Run, 'plan'>): Error {
  return problems.error('diverged', { lowerRate: lowerRate(plan.settings) });
}
