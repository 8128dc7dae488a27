import backtrace from '../../../shaders/backtrace.wgsl?raw';
import shared from '../../../shaders/crf.wgsl?raw';
import forwardBackward from '../../../shaders/forward-backward.wgsl?raw';
import marginals from '../../../shaders/marginals.wgsl?raw';
import bias from '../../../shaders/bias.wgsl?raw';
import partition from '../../../shaders/partition.wgsl?raw';
import viterbi from '../../../shaders/viterbi.wgsl?raw';
import type { CrfWeights } from '../../model/model.ts';
import { asBias, IMPOSSIBLE } from '../backend.ts';
import { allCompiled, type Gpu, type Kernel } from './gpu.ts';
import { paddedRanges, type Job } from './job.ts';
import { crfLayout, pack, padded } from './layout.ts';

type KernelName = 'bias' | 'viterbi' | 'backtrace' | 'forwardBackward' | 'partition' | 'marginals';
export type CrfKernels = Record<KernelName, Kernel> & { tags: number };

export function compileForTags(gpu: Gpu, label: string, source: string, tags: number): Promise<Kernel> {
  return gpu.compile(label, shared + source, { TAGS: tags, STRIDE: padded(tags) });
}

export async function compileCrf(gpu: Gpu, tags: number): Promise<CrfKernels> {
  const kernels = await allCompiled({
    bias: compileForTags(gpu, 'bias', bias, tags),
    viterbi: compileForTags(gpu, 'Viterbi', viterbi, tags),
    backtrace: compileForTags(gpu, 'backtrace', backtrace, tags),
    forwardBackward: compileForTags(gpu, 'forward-backward', forwardBackward, tags),
    partition: compileForTags(gpu, 'partition', partition, tags),
    marginals: compileForTags(gpu, 'marginals', marginals, tags),
  });
  return { ...kernels, tags };
}

export interface CrfBuffers {
  forward: GPUBuffer;
  reversed: GPUBuffer;
}

export function uploadCrf(crf: CrfWeights, upload: (data: Float32Array) => GPUBuffer): CrfBuffers {
  const finite = (reversed: boolean): GPUBuffer =>
    upload(pack(crfLayout(crf, reversed)).map((score) => Math.max(score, IMPOSSIBLE)));
  return { forward: finite(false), reversed: finite(true) };
}

export interface Scored {
  emissions: GPUBuffer; // [positions, padded tags]
  positions: number;
  ranges: Uint32Array; // [sentences, 2]
}

/** One recursion's renormalised scores, and what it subtracted at each step. */
export interface Recursion {
  scores: GPUBuffer; // [positions, tags]
  shifts: GPUBuffer; // [positions]
}

function once<T>(compute: () => T): () => T {
  let result: T | undefined;
  return () => (result ??= compute());
}

/** The CRF over one batch. Each part is recorded when it is first asked for. */
export class Chain {
  readonly sentences: GPUBuffer;
  readonly emissions: GPUBuffer;
  readonly count: number;
  readonly positions: number;
  readonly longest: number;

  constructor(
    private readonly job: Job,
    private readonly kernels: CrfKernels,
    private readonly crf: CrfBuffers,
    { emissions, positions, ranges }: Scored,
    bias?: Float32Array | Uint8Array, // [positions, tags]
  ) {
    this.positions = positions;
    this.count = ranges.length / 2;
    this.longest = ranges.reduce((longest, value, i) => (i % 2 ? Math.max(longest, value) : longest), 0);
    this.sentences = job.input(paddedRanges(ranges));
    this.emissions = bias ? this.biased(emissions, asBias(bias)!) : emissions;
  }

  readonly viterbi = once(() => {
    const backPointers = this.job.scratch(this.cells);
    return {
      ...this.sweep(this.kernels.viterbi, this.crf.forward, [], [backPointers]),
      backPointers,
    };
  });

  /** The best paths [positions], and their scores [sentences] without the shifts. */
  readonly best = once(() => {
    const { job, count } = this;
    const { scores, backPointers } = this.viterbi();
    const [path, totals] = [job.scratch(this.positions), job.scratch(count)];
    job.flat(
      this.kernels.backtrace,
      count,
      [count],
      [this.sentences, scores, backPointers, this.crf.forward, path, totals],
    );
    return { path, totals };
  });

  readonly forward = once(() => this.sweep(this.kernels.forwardBackward, this.crf.forward, [0]));

  readonly backward = once(() => this.sweep(this.kernels.forwardBackward, this.crf.reversed, [1]));

  /** [sentences] without the shifts of `forward`. */
  readonly logZ = once(() => {
    const { job, count } = this;
    const totals = job.scratch(count);
    job.flat(
      this.kernels.partition,
      count,
      [count],
      [this.sentences, this.forward().scores, this.crf.forward, totals],
    );
    return totals;
  });

  /** [positions, tags] */
  readonly marginals = once(() => {
    const { job, positions } = this;
    const marginals = job.scratch(this.cells);
    job.flat(
      this.kernels.marginals,
      positions,
      [positions],
      [this.forward().scores, this.backward().scores, marginals],
    );
    return marginals;
  });

  private get cells(): number {
    return this.positions * this.kernels.tags;
  }

  private biased(emissions: GPUBuffer, bias: Float32Array): GPUBuffer {
    const { job, positions } = this;
    const finite = job.input(bias.map((score) => Math.max(score, IMPOSSIBLE)));
    const biased = job.scratch(positions * padded(this.kernels.tags));
    job.flat(this.kernels.bias, this.cells, [positions], [finite, emissions, biased]);
    return biased;
  }

  private sweep(kernel: Kernel, crf: GPUBuffer, settings: number[], more: GPUBuffer[] = []): Recursion {
    const [scores, shifts] = [this.job.scratch(this.cells), this.job.scratch(this.positions)];
    this.job.sweep(
      kernel,
      { steps: this.longest, groups: this.count, stepCost: 8 * this.kernels.tags ** 2, settings },
      [this.sentences, this.emissions, crf, scores, shifts, ...more],
    );
    return { scores, shifts };
  }
}
