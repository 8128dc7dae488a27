import type { Backend } from '../backend.ts';
import { Gpu } from './gpu.ts';
import { loadNetwork } from './network.ts';
import { defaultTiling } from './shapes.ts';

/**
 * Its networks and trainers have agreed with the CPU before they are handed out.
 * An adapter gives only one device, so each backend needs an adapter of its own.
 */
export async function createWebGpuBackend(adapter: GPUAdapter): Promise<Backend> {
  const gpu = await Gpu.open(adapter);
  return {
    name: 'webgpu',
    device: gpu.name,
    load: (model, tiling = defaultTiling(gpu)) => loadNetwork(gpu, model, tiling),
    tune: async (model, undisturbed) => (await import('./tuning.ts')).tune(gpu, model, undisturbed),
    train: async (model, state) => (await import('./training/index.ts')).createTrainer(gpu, model, state),
    dispose: () => gpu.device.destroy(),
  };
}
