import activationGradient from '../../../../shaders/training/activation-gradient.wgsl?raw';
import adam from '../../../../shaders/training/adam.wgsl?raw';
import crfGradient from '../../../../shaders/training/crf-gradient.wgsl?raw';
import dropout from '../../../../shaders/training/dropout.wgsl?raw';
import emissionGradient from '../../../../shaders/training/emission-gradient.wgsl?raw';
import permute from '../../../../shaders/training/permute.wgsl?raw';
import sumRows from '../../../../shaders/training/sum-rows.wgsl?raw';
import sumSquares from '../../../../shaders/training/sum-squares.wgsl?raw';
import { ADAM } from '../../training/trainer.ts';
import { compileForTags } from '../crf.ts';
import { allCompiled, type Gpu, type Kernel } from '../gpu.ts';
import type { Job } from '../job.ts';
import type { Workspace } from '../workspace.ts';

/** The training kernels that no layer's shape changes. */
export type Kernels = Record<
  | 'activationGradient'
  | 'adam'
  | 'crfGradient'
  | 'dropout'
  | 'emissionGradient'
  | 'permute'
  | 'sumRows'
  | 'sumSquares',
  Kernel
>;

export function compileKernels(gpu: Gpu, tags: number): Promise<Kernels> {
  return allCompiled({
    activationGradient: gpu.compile('activation gradient', activationGradient),
    adam: gpu.compile('Adam', adam, { BETA1: ADAM.beta1, BETA2: ADAM.beta2, EPSILON: ADAM.epsilon }),
    crfGradient: compileForTags(gpu, 'CRF gradient', crfGradient, tags),
    dropout: gpu.compile('dropout', dropout),
    emissionGradient: compileForTags(gpu, 'emission gradient', emissionGradient, tags),
    permute: gpu.compile('permutation', permute),
    sumRows: gpu.compile('row sum', sumRows),
    sumSquares: gpu.compile('sum of squares', sumSquares),
  });
}

/** An f32 among a kernel's settings. */
export function bitsOf(value: number): number {
  return new Uint32Array(Float32Array.of(value).buffer)[0]!;
}

/** The most rows that one thread adds up. */
const ROWS_A_THREAD = 64;

/** [rows, width] to [width], as a tree whose shape depends only on `rows`. */
export function sumOfRows(
  job: Job,
  kernels: Kernels,
  input: GPUBuffer,
  rows: number,
  width: number,
): GPUBuffer {
  const parts = job.rehearsal && rows > 2 ? 2 : Math.ceil(rows / ROWS_A_THREAD);
  const sums = job.scratch(parts * width);
  job.flat(kernels.sumRows, (parts * width) / 4, [rows, width / 4, parts], [input, sums], rows * width);
  return parts === 1 ? sums : sumOfRows(job, kernels, sums, parts, width);
}

/** Records a copy of a tensor in another order. */
export type Reordering = (job: Job, tensor: GPUBuffer) => GPUBuffer;

export function reordering(workspace: Workspace, kernels: Kernels, order: Uint32Array): Reordering {
  const [count, buffer] = [order.length, workspace.upload(order)];
  return (job, tensor) => {
    const copy = job.scratch(count);
    job.flat(kernels.permute, count, [count], [buffer, tensor, copy]);
    return copy;
  };
}

/** The order that turns [blocks, rows, cols] into [blocks, cols, rows]. */
export function transposedOrder(blocks: number, rows: number, cols: number): Uint32Array {
  return new Uint32Array(blocks * rows * cols).map((_, at) => {
    const within = at % (rows * cols);
    return at - within + (within % rows) * cols + Math.floor(within / rows);
  });
}
