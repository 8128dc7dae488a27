import { CodedError, isProblem, type Problem } from '../errors.ts';
import { type Backend, BACKEND_NAMES, type BackendName } from './backend.ts';
import { problems } from './problems.ts';
import { createReferenceBackend } from './reference/index.ts';
import { createWasmBackend } from './wasm/index.ts';

export type BackendChoice = 'auto' | BackendName;

/** Why a backend runs: asked for, a hardware GPU was found, or what stood in WebGPU's way. */
export type BackendReason =
  'chosen' | 'hardware' | 'no-api' | 'no-adapter' | 'software-adapter' | 'slower' | 'fault';

export interface BackendStatus {
  name: BackendName;
  device: string;
  reason: BackendReason;
  /** Why the work left the GPU, when the reason is `fault` or `slower`. */
  problem?: Problem;
  /** That problem's message. */
  fault?: string;
}

/** Gives the environment's WebGPU entry point, if it has one. */
export type GpuSource = () => Promise<GPU | undefined>;

export const browserGpu: GpuSource = async () => globalThis.navigator?.gpu;

export class WebGpuUnavailableError extends CodedError {
  constructor(readonly reason: 'no-api' | 'no-adapter') {
    super(problems.notice(reason === 'no-api' ? 'noWebGpu' : 'noAdapter'));
  }
}

const STEADY_DEVICE_MS = 60_000;

/**
 * Gives a function that says whether to ask for a new device after an error. A device is lost when a laptop
 * sleeps or a driver is updated, and the next one works. Two losses within a minute point to our own work.
 */
export function createDeviceRetry(): (error: unknown) => boolean {
  let retriedAt = -Infinity;
  return (error) => {
    const isLoss = isProblem(error) && error.code === 'backends.deviceLost';
    if (!isLoss || Date.now() - retriedAt < STEADY_DEVICE_MS) return false;
    retriedAt = Date.now();
    return true;
  };
}

export async function createBackend(name: BackendName, gpu: GpuSource): Promise<Backend> {
  switch (name) {
    case 'reference':
      return createReferenceBackend();
    case 'wasm':
      return createWasmBackend();
    case 'webgpu':
      return (await import('./webgpu/index.ts')).createWebGpuBackend(await requestAdapter(gpu));
  }
}

/** `auto` takes a hardware GPU, and otherwise WASM, which is far faster than a software adapter. */
export async function resolveBackend(
  choice: BackendChoice,
  gpu: GpuSource,
): Promise<{ name: BackendName; reason: BackendReason }> {
  if (BACKEND_NAMES.some((name) => name === choice)) return { name: choice as BackendName, reason: 'chosen' };
  if (choice !== 'auto')
    throw problems.error('unknownBackend', { choice, known: ['auto', ...BACKEND_NAMES].join(', ') });
  try {
    const software = isSoftware(await requestAdapter(gpu));
    return software ? { name: 'wasm', reason: 'software-adapter' } : { name: 'webgpu', reason: 'hardware' };
  } catch (error) {
    return { name: 'wasm', reason: error instanceof WebGpuUnavailableError ? error.reason : 'no-adapter' };
  }
}

export async function requestAdapter(gpu: GpuSource): Promise<GPUAdapter> {
  const api = await gpu();
  if (!api) throw new WebGpuUnavailableError('no-api');
  const powerPreference = 'high-performance';
  // A GPU with only OpenGL ES or Direct3D 11 answers the second request alone.
  const adapter =
    (await api.requestAdapter({ powerPreference })) ??
    (await api.requestAdapter({ powerPreference, featureLevel: 'compatibility' }));
  if (!adapter) throw new WebGpuUnavailableError('no-adapter');
  return adapter;
}

export function isSoftware({ info }: GPUAdapter): boolean {
  const names = `${info.architecture} ${info.device} ${info.description}`;
  return info.isFallbackAdapter || /swiftshader|llvmpipe|software|basic render/i.test(names);
}
