import { messageOf } from '../../errors.ts';
import { problems } from '../problems.ts';
import { isSoftware } from '../select.ts';
import { nudging } from './firefox.ts';
import { specialise, type Constants } from './wgsl.ts';

export type Kernel = GPUComputePipeline;

export async function allCompiled<Name extends string>(
  compiling: Record<Name, Promise<Kernel>>,
): Promise<Record<Name, Kernel>> {
  const entries = Object.entries<Promise<Kernel>>(compiling).map(async ([name, kernel]) => [
    name,
    await kernel,
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** A device, its compiled kernels, and word of its loss. */
export class Gpu {
  private readonly kernels = new Map<string, Promise<Kernel>>();
  private readonly waiting = new Set<(error: Error) => void>();
  private loss?: Error;

  private constructor(
    readonly device: GPUDevice,
    readonly name: string,
    readonly isSoftware: boolean,
  ) {
    void device.lost.then(({ message, reason }) => {
      this.loss = problems.error('deviceLost', { cause: message || reason });
      for (const reject of this.waiting) reject(this.loss);
    });
  }

  /** The limits are WebGPU's defaults, but for the size of a workgroup. */
  static async open(adapter: GPUAdapter): Promise<Gpu> {
    const { description, vendor, architecture } = adapter.info;
    const name = description || `${vendor} ${architecture}`.trim() || 'GPU';
    const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } = adapter.limits;
    const device = await adapter
      .requestDevice({ requiredLimits: { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } })
      .catch((error: unknown) => {
        throw problems.error('deviceRefused', { cause: messageOf(error) });
      });
    return new Gpu(device, name, isSoftware(adapter));
  }

  /** The most threads in a workgroup: at least 256, or 128 at the compatibility level. */
  get threadLimit(): number {
    const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX } = this.device.limits;
    return Math.min(maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupSizeX);
  }

  /** The most that one buffer can hold. */
  get bufferLimitBytes(): number {
    return this.device.limits.maxStorageBufferBindingSize;
  }

  compile(label: string, source: string, constants: Constants = {}): Promise<Kernel> {
    const code = specialise(source, constants);
    if (!this.kernels.has(code)) this.kernels.set(code, this.wait(this.build(label, code)));
    return this.kernels.get(code)!;
  }

  /** A lost device reports no errors and may never answer, so every wait ends with its loss. */
  wait<T>(pending: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.loss) reject(this.loss);
      this.waiting.add(reject);
      void nudging(this.device.queue, pending)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  private async build(label: string, code: string): Promise<Kernel> {
    this.device.pushErrorScope('validation');
    const module = this.device.createShaderModule({ label, code });
    const building = this.device.createComputePipelineAsync({ label, layout: 'auto', compute: { module } });
    // The scope has the compiler's own message, and wgpu may report a failure nowhere else.
    const [parseError, kernel] = await Promise.all([
      this.device.popErrorScope(),
      building.catch((error: Error) => error),
    ]);
    if (!parseError && !(kernel instanceof Error)) return kernel;
    throw problems.error('compileFailed', {
      kernel: label,
      cause: (parseError ?? (kernel as Error)).message,
    });
  }
}
