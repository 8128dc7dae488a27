import { problems } from '../problems.ts';
import type { Gpu } from './gpu.ts';

// GPUBufferUsage's flags, spelt out because Node has no such global.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [1, 4, 8, 64, 128];
const USAGES = {
  storage: STORAGE | COPY_SRC | COPY_DST,
  uniform: UNIFORM | COPY_DST,
  readBack: MAP_READ | COPY_DST,
};
type Usage = keyof typeof USAGES;

/** Running out of memory comes first, since it makes later calls invalid too. */
const FAULTS = [
  ['out-of-memory', 'gpuOutOfMemory'],
  ['internal', 'gpuFailed'],
  ['validation', 'commandRefused'],
] as const;

export type Words = Float32Array | Uint32Array;

/** One model's buffers on the GPU, and the first fault of any work on them. */
export class Workspace {
  private readonly buffers = new Set<GPUBuffer>();
  private free: GPUBuffer[] = [];
  private fault: Promise<Error | undefined> = Promise.resolve(undefined);
  private disposed = false;

  private constructor(readonly gpu: Gpu) {}

  /** What `fill` builds in a new workspace, once the GPU has taken it all. A failure leaves no buffers. */
  static async open<T>(gpu: Gpu, fill: (workspace: Workspace) => Promise<T>): Promise<T> {
    const workspace = new Workspace(gpu);
    try {
      const result = await fill(workspace);
      await workspace.verified(gpu.device.queue.onSubmittedWorkDone());
      workspace.trim();
      return result;
    } catch (error) {
      workspace.dispose();
      throw error;
    }
  }

  /** A buffer of zeros that lasts as long as the workspace. */
  allocate(bytes: number, usage: Usage = 'storage'): GPUBuffer {
    if (usage === 'storage') this.checkSize(bytes);
    const buffer = this.gpu.device.createBuffer({ size: bytes, usage: USAGES[usage] });
    this.buffers.add(buffer);
    return buffer;
  }

  upload(data: Words): GPUBuffer {
    return this.watch(() => this.write(this.allocate(data.byteLength), data));
  }

  write(buffer: GPUBuffer, data: Words): GPUBuffer {
    // Deno's WebGPU crashes on an empty write.
    if (data.byteLength > 0)
      this.gpu.device.queue.writeBuffer(buffer, 0, data.buffer, data.byteOffset, data.byteLength);
    return buffer;
  }

  /** A buffer with stale contents. Sizes are powers of two, so that few are ever made. */
  borrow(bytes: number, usage: Usage = 'storage'): GPUBuffer {
    if (usage === 'storage') this.checkSize(bytes);
    const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, 256)));
    const index = this.free.findIndex((buffer) => buffer.size === size && buffer.usage === USAGES[usage]);
    return index < 0 ? this.allocate(size, usage) : this.free.splice(index, 1)[0]!;
  }

  /** The queue runs in order, so a buffer may come back as soon as its work is submitted. */
  giveBack(buffer: GPUBuffer): void {
    if (this.buffers.has(buffer)) this.free.push(buffer);
  }

  /** Destroys the buffers that nobody has borrowed. */
  trim(): void {
    for (const buffer of this.free.splice(0)) {
      this.buffers.delete(buffer);
      buffer.destroy();
    }
  }

  /** Runs `work`, noting any fault. WebGPU throws none: it skips the work and leaves zeros. */
  watch<T>(work: () => T): T {
    if (this.disposed) throw new Error('The model was disposed.');
    const { device } = this.gpu;
    for (const [filter] of FAULTS.toReversed()) device.pushErrorScope(filter);
    try {
      return work();
    } finally {
      const faults = FAULTS.map(async ([, code]) => {
        const error = await device.popErrorScope().catch((error: Error) => error);
        return error ? problems.error(code, { cause: error.message }) : undefined;
      });
      this.fault = Promise.all([this.fault, ...faults]).then((all) => all.find(Boolean));
    }
  }

  /** The result of `pending`, unless any work so far has failed: then nothing here can be trusted. */
  async verified<T>(pending: Promise<T>): Promise<T> {
    const [fault] = await this.gpu.wait(Promise.all([this.fault, Promise.allSettled([pending])]));
    if (this.disposed) throw new Error('The model was disposed.');
    if (fault) throw fault;
    return pending;
  }

  dispose(): void {
    this.disposed = true;
    for (const buffer of this.buffers) buffer.destroy();
    this.buffers.clear();
    this.free = [];
  }

  private checkSize(bytes: number): void {
    const limit = this.gpu.bufferLimitBytes;
    if (bytes <= limit) return;
    throw problems.error('tensorTooLarge', { mebibytes: Math.ceil(bytes / 2 ** 20), limit: limit / 2 ** 20 });
  }
}
