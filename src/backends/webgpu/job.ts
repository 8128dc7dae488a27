import type { Kernel } from './gpu.ts';
import type { ShapeName } from './shapes.ts';
import { FLAT } from './wgsl.ts';
import type { Words, Workspace } from './workspace.ts';

/** Windows resets a GPU that is busy for 2 s. A weak one does this many multiply-adds in about 0.2 s. */
const SUBMIT_COST = 2 ** 32;
/** Fewer workgroups than this leave part of a GPU idle, and so take as long as this many. */
const BUSY_GROUPS = 32;
/** What a workgroup's barriers and memory latency cost at each step, however small the step is. */
const STEP_COST = 2 ** 13;
const GROUPS_PER_AXIS = 65_535;
const MAP_MODE_READ = 1;

/** A buffer, and how many 4-byte words of it to read. */
export type Reading = [buffer: GPUBuffer, words: number];

/** A kernel whose workgroups loop over time. */
export interface Sweep {
  steps: number;
  groups: number;
  directions?: number;
  /** Multiply-adds of one workgroup in one step. */
  stepCost: number;
  /** What its uniform holds after the slice of steps. */
  settings?: number[];
}

/** Makes a small batch run as a large one would: in this shape, and with every long job resumed once. */
export interface Rehearsal {
  shape: ShapeName;
}

/** Records kernels, whose binding 0 is a uniform of u32s, and submits them in bounded parts. */
export class Job {
  private readonly device: GPUDevice;
  private readonly borrowed: GPUBuffer[] = [];
  private encoder?: GPUCommandEncoder;
  private pass?: GPUComputePassEncoder;
  private cost = 0;

  private constructor(
    readonly workspace: Workspace,
    readonly rehearsal?: Rehearsal,
  ) {
    this.device = workspace.gpu.device;
  }

  static run<T>(workspace: Workspace, record: (job: Job) => T, rehearsal?: Rehearsal): T {
    return workspace.watch(() => {
      const job = new Job(workspace, rehearsal);
      try {
        const result = record(job);
        job.submit();
        return result;
      } finally {
        for (const buffer of job.borrowed) workspace.giveBack(buffer);
      }
    });
  }

  /** Room for `words` numbers until the job ends, with stale contents. */
  scratch(words: number): GPUBuffer {
    return this.borrow(4 * words, 'storage');
  }

  zeros(words: number): GPUBuffer {
    const buffer = this.scratch(words);
    this.commands().clearBuffer(buffer, 0, 4 * words);
    return buffer;
  }

  input(data: Words): GPUBuffer {
    return this.workspace.write(this.scratch(data.length), data);
  }

  /** Takes a scratch buffer out of the job; the caller gives it back to the workspace. */
  keep(buffer: GPUBuffer): GPUBuffer {
    return this.borrowed.splice(this.borrowed.indexOf(buffer), 1)[0]!;
  }

  /** Runs a kernel of independent threads. */
  flat(kernel: Kernel, threads: number, settings: number[], buffers: GPUBuffer[], cost = threads): void {
    this.dispatch(kernel, settings, buffers, Math.ceil(threads / FLAT), 1, cost);
  }

  sweep(kernel: Kernel, sweep: Sweep, buffers: GPUBuffer[]): void {
    const { steps, groups, directions = 1, stepCost, settings = [] } = sweep;
    const cost = (stepCost + STEP_COST) * Math.max(groups * directions, BUSY_GROUPS);
    for (const [first, end] of this.slices(steps, cost)) {
      this.dispatch(kernel, [first, end, ...settings], buffers, groups, directions, (end - first) * cost);
    }
  }

  /** Cuts `count` items of `cost` each into runs that one submit can afford. */
  slices(count: number, cost: number): [first: number, end: number][] {
    const affordable = Math.max(1, Math.floor(SUBMIT_COST / cost));
    const size = this.rehearsal ? Math.min(affordable, Math.ceil(count / 2)) : affordable;
    return Array.from({ length: Math.ceil(count / size) }, (_, i) => [
      i * size,
      Math.min(count, (i + 1) * size),
    ]);
  }

  /** Submits the job, and reads everything back through one buffer. */
  read(readings: Reading[]): Promise<ArrayBuffer[]> {
    const bytes = readings.reduce((sum, [, words]) => sum + 4 * words, 0);
    const staging = this.workspace.borrow(bytes, 'readBack');
    let offset = 0;
    const parts = readings.map(([buffer, words]) => {
      this.commands().copyBufferToBuffer(buffer, 0, staging, offset, 4 * words);
      return [offset, (offset += 4 * words)];
    });
    this.submit();
    return staging.mapAsync(MAP_MODE_READ, 0, bytes).then(() => {
      const mapped = staging.getMappedRange(0, bytes);
      const copies = parts.map(([start, end]) => mapped.slice(start, end));
      staging.unmap();
      this.workspace.giveBack(staging);
      return copies;
    });
  }

  /** The encoder, outside any pass. */
  private commands(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    return (this.encoder ??= this.device.createCommandEncoder());
  }

  private borrow(bytes: number, usage: 'storage' | 'uniform'): GPUBuffer {
    const buffer = this.workspace.borrow(bytes, usage);
    this.borrowed.push(buffer);
    return buffer;
  }

  private dispatch(
    kernel: Kernel,
    settings: number[],
    buffers: GPUBuffer[],
    groups: number,
    depth: number,
    cost: number,
  ): void {
    if (groups === 0) return;
    if (this.cost + cost > SUBMIT_COST) this.submit();
    this.cost += cost;

    const words = Uint32Array.from(settings);
    const uniform = this.workspace.write(this.borrow(words.byteLength, 'uniform'), words);
    const entries = [uniform, ...buffers].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const pass = (this.pass ??= this.commands().beginComputePass());
    pass.setPipeline(kernel);
    pass.setBindGroup(0, this.device.createBindGroup({ layout: kernel.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(...grid(groups), depth);
  }

  private submit(): void {
    if (this.encoder) this.device.queue.submit([this.commands().finish()]);
    this.encoder = undefined;
    this.cost = 0;
  }
}

function grid(groups: number): [x: number, y: number] {
  const y = Math.ceil(groups / GROUPS_PER_AXIS);
  return [Math.ceil(groups / y), y];
}

/** Ranges, then enough empty ones for the spare workgroups of a wrapped grid and the last tile. */
export function paddedRanges(ranges: ArrayLike<number>, tile = 1): Uint32Array {
  const [x, y] = grid(Math.ceil(ranges.length / 2 / tile));
  const padded = new Uint32Array(2 * x * y * tile);
  padded.set(ranges);
  return padded;
}
