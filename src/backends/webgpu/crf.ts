import shared from '../../../shaders/crf.wgsl?raw';
import forwardBackward from '../../../shaders/forward-backward.wgsl?raw';
import marginals from '../../../shaders/marginals.wgsl?raw';
import bias from '../../../shaders/bias.wgsl?raw';
import partition from '../../../shaders/partition.wgsl?raw';
import viterbi from '../../../shaders/viterbi.wgsl?raw';
import type { CrfWeights } from '../../model/model.ts';
import { IMPOSSIBLE } from '../backend.ts';
import { problems } from '../problems.ts';
import { allCompiled, type Gpu, type Kernel } from './gpu.ts';
import { paddedRanges, type Job } from './job.ts';
import { crfLayout, pack, padded } from './layout.ts';

type KernelName = 'bias' | 'viterbi' | 'forwardBackward' | 'partition' | 'marginals';
export type CrfKernels = Record<KernelName, Kernel> & { tags: number };

export async function compileForTags(gpu: Gpu, label: string, source: string, tags: number): Promise<Kernel> {
  if (tags > gpu.threadLimit) throw problems.error('tooFewThreads', { needed: tags, limit: gpu.threadLimit });
  return gpu.compile(label, shared + source, { TAGS: tags, STRIDE: padded(tags) });
}

export async function compileCrf(gpu: Gpu, tags: number): Promise<CrfKernels> {
  const kernels = await allCompiled({
    bias: compileForTags(gpu, 'bias', bias, tags),
    viterbi: compileForTags(gpu, 'Viterbi', viterbi, tags),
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
    bias?: Float32Array, // [positions, tags]
  ) {
    this.positions = positions;
    this.count = ranges.length / 2;
    this.longest = ranges.reduce((longest, value, i) => (i % 2 ? Math.max(longest, value) : longest), 0);
    this.sentences = job.input(paddedRanges(ranges));
    this.emissions = bias ? this.biased(emissions, bias) : emissions;
  }

  /** With the best paths [positions], and their scores [sentences] without the shifts. */
  readonly viterbi = once(() => {
    const { job } = this;
    const { scores, shifts } = this.newRecursion();
    const [backPointers, path, totals] = [
      job.scratch(this.cells),
      job.scratch(this.positions),
      job.scratch(this.count),
    ];
    this.sweep(this.kernels.viterbi, 1, [this.crf.forward, scores, shifts, backPointers, path, totals]);
    return { scores, shifts, backPointers, path, totals };
  });

  private readonly forwardBackward = once(() => {
    const [forward, backward] = [this.newRecursion(), this.newRecursion()];
    const tables = [forward.scores, forward.shifts, backward.scores, backward.shifts];
    this.sweep(this.kernels.forwardBackward, 2, [this.crf.forward, this.crf.reversed, ...tables]);
    return { forward, backward };
  });

  forward(): Recursion {
    return this.forwardBackward().forward;
  }

  backward(): Recursion {
    return this.forwardBackward().backward;
  }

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

  private newRecursion(): Recursion {
    return { scores: this.job.scratch(this.cells), shifts: this.job.scratch(this.positions) };
  }

  private sweep(kernel: Kernel, directions: number, buffers: GPUBuffer[]): void {
    const sweep = {
      steps: this.longest,
      groups: this.count,
      directions,
      stepCost: 8 * this.kernels.tags ** 2,
    };
    this.job.sweep(kernel, sweep, [this.sentences, this.emissions, ...buffers]);
  }
}
