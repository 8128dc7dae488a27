import type { Backend, BackendName } from '../backends/backend.ts';
import { messageOf } from '../errors.ts';
import { LIMITS } from '../model/model.ts';
import { Labeller } from './data/examples.ts';
import { evaluate, predict } from './evaluate.ts';
import { layoutOf } from '../backends/training/parameters.ts';
import { afterEpoch, afterStep, Divergence } from './progress.ts';
import { currentModel, type Progress, type Run, stepsPerEpoch, totalSteps } from './run.ts';
import { createSteps, type PlannedStep } from './steps.ts';

export interface LoopOptions {
  backend: BackendName;
  open(name: BackendName): Promise<Backend>;
  /** Pauses the run, after a last snapshot. */
  signal?: AbortSignal;
  /** Ends the run where it stands, once the current weights have been scored. */
  finishNow?: boolean;
  /** The most seconds between snapshots. */
  snapshotSeconds?: number;
  /** Called several times a second. The estimate is absent until there is enough to go on. */
  onProgress?(progress: Progress, secondsLeft: number | undefined): void;
  /** The run at a point from which it can resume: before its first step, after each epoch, and between. */
  onSnapshot?(run: Run, endsEpoch: boolean): void | Promise<void>;
  /** The GPU failed, and the run goes on from the last snapshot on the CPU. */
  onFallback?(fault: string): void;
}

export type End = 'finished' | 'paused' | 'diverged';

export interface Outcome {
  end: End;
  /** The last snapshot, with the best weights so far. */
  run: Run;
}

/** A failure of the caller's own, such as a full disk, which no other backend would mend. */
class CallerError extends Error {}

/** Trains until the last epoch, a pause, or divergence. */
export async function runLoop(start: Run, options: LoopOptions): Promise<Outcome> {
  let saved = start;
  async function onSnapshot(run: Run, endsEpoch: boolean): Promise<void> {
    saved = run;
    try {
      await options.onSnapshot?.(run, endsEpoch);
    } catch (cause) {
      throw new CallerError(messageOf(cause), { cause });
    }
  }

  const backend = await options.open(options.backend);
  try {
    return { end: await trainOn(backend, start, { ...options, onSnapshot }), run: saved };
  } catch (error) {
    if (error instanceof Divergence) return { end: 'diverged', run: saved };
    if (error instanceof CallerError || options.backend !== 'webgpu') throw error;
    options.onFallback?.(messageOf(error));
  } finally {
    backend.dispose();
  }
  return runLoop(saved, { ...options, backend: 'wasm' });
}

async function trainOn(backend: Backend, start: Run, options: LoopOptions): Promise<End> {
  const { signal, finishNow, snapshotSeconds = 20, onProgress, onSnapshot } = options;
  const labeller = await Labeller.create(start.model, start.sentences.train);
  const { train, dev } = start.sentences;
  const scored = (dev.length > 0 ? dev : train).map((sentence) => labeller.exampleOf(sentence));
  const score = async () => evaluate(labeller, await predict(backend, currentModel(run), labeller, scored));
  const [perEpoch, last] = [stepsPerEpoch(start), finishNow ? start.progress.step : totalSteps(start)];

  let run = start;
  if (run.progress.step === 0) {
    if (run.plan.base) run = { ...run, progress: { ...run.progress, before: await score() } };
    await onSnapshot?.(run, false);
  }

  const began = performance.now();
  const elapsed = () => (performance.now() - began) / 1000;
  let [reportedAt, savedAt] = [0, 0];
  async function report(): Promise<void> {
    const done = run.progress.step - start.progress.step;
    onProgress?.(run.progress, elapsed() > 1 ? (elapsed() / done) * (last - run.progress.step) : undefined);
    await new Promise((resolve) => setTimeout(resolve)); // lets a pause in
    reportedAt = elapsed();
  }

  const trainer = await backend.train!(run.model, run.state);
  const baseNetwork = run.base && (await backend.load(run.base));
  const stepAt = createSteps(start, labeller, baseNetwork);
  async function take(step: PlannedStep): Promise<void> {
    const result = await trainer.step(step);
    const progress = { ...afterStep(run, step, result), seconds: start.progress.seconds + elapsed() };
    run = { ...run, progress };
  }

  try {
    for (;;) {
      // Up to the next snapshot, with each batch prepared while the device works on the one before.
      const epochEnd = Math.min(last, (Math.floor(run.progress.step / perEpoch) + 1) * perEpoch);
      let previous: Promise<void> | undefined;
      for (let number = run.progress.step + 1; number <= epochEnd; number++) {
        if (signal?.aborted || (previous && elapsed() - savedAt > snapshotSeconds)) break;
        const current = take(await stepAt(number));
        current.catch(() => {}); // awaited below, unless an earlier step fails first
        await previous;
        previous = current;
        if (elapsed() - reportedAt > 0.15) await report();
      }
      await previous;

      run = { ...run, state: await trainer.read() };
      checkWeights(run);
      const { step, epochs } = run.progress;
      const endsEpoch = step === epochEnd && step > (epochs.at(-1)?.step ?? 0);
      if (endsEpoch) run = afterEpoch(run, await score());
      await onSnapshot?.(run, endsEpoch);
      await report();
      savedAt = elapsed();
      if (step === last) return 'finished';
      if (signal?.aborted) return 'paused';
    }
  } finally {
    trainer.dispose();
    baseNetwork?.dispose();
  }
}

/** A model file refuses weights that are huge or not numbers. */
function checkWeights({ model, state: { weights, secondMoments } }: Run): void {
  const crf = layoutOf(model).crf.transitions.offset;
  for (let i = 0; i < weights.length; i++) {
    const size = i < crf ? Math.abs(weights[i]!) : weights[i]!;
    if (!(size <= LIMITS.magnitude && secondMoments[i]! < Infinity)) throw new Divergence();
  }
}
