import type { Backend } from '../backends/backend.ts';
import type { Tiling } from '../backends/webgpu/shapes.ts';
import type { Model } from '../model/model.ts';

/** Emissions count as equal when they differ by at most this share of the largest. */
export const TOLERANCE = 1e-4;

const WARM_UP_MS = 300;
const SAMPLE_MS = 20;
const FEWEST_ROUNDS = 3;

export type Task = () => Promise<unknown>;

/** Milliseconds a run. The best is the steadier of the two on a busy machine. */
export interface Timing {
  median: number;
  best: number;
}

/** Warms the tasks up, then times them in turn, so that a change in the machine's load reaches all alike. */
export async function timeInterleaved(tasks: Task[], budgetMs: number): Promise<Timing[]> {
  for (const task of tasks) await sample(task, WARM_UP_MS);
  const samples = tasks.map((): number[] => []);
  const deadline = performance.now() + budgetMs;
  for (let round = 0; round < FEWEST_ROUNDS || performance.now() < deadline; round++) {
    for (const [index, task] of tasks.entries()) samples[index]!.push(await sample(task, SAMPLE_MS));
  }
  return samples.map((times) => {
    times.sort((a, b) => a - b);
    return { median: (times[(times.length - 1) >> 1]! + times[times.length >> 1]!) / 2, best: times[0]! };
  });
}

/** Repeats a task for long enough that the clock's resolution does not matter. */
async function sample(task: Task, durationMs: number): Promise<number> {
  const start = performance.now();
  for (let runs = 1; ; runs++) {
    await task();
    const elapsed = performance.now() - start;
    if (elapsed >= durationMs) return elapsed / runs;
  }
}

/** The shapes that the engine would settle on, for a backend that has a choice and no other work. */
export async function tuneNow(backend: Backend, model: Model): Promise<Tiling | undefined> {
  return backend.tune?.(model, (measure) => measure());
}

/** The largest difference, as a share of the largest expected value. NaN if either holds one. */
export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  let [error, scale] = [0, 0];
  for (let index = 0; index < expected.length; index++) {
    error = Math.max(error, Math.abs(actual[index]! - expected[index]!));
    scale = Math.max(scale, Math.abs(expected[index]!));
  }
  return error === 0 ? 0 : error / scale;
}
