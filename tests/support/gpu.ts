import { onTestFinished, vi } from 'vitest';
import { create } from 'webgpu';
import { createWebGpuBackend } from '../../src/backends/webgpu/index.ts';
import { offerSwiftShader } from './swiftshader.ts';

let dawn: GPU | undefined;

/** A fresh adapter from Dawn. Throws without one, so that no GPU test passes by skipping. */
export async function requestAdapter(options?: GPURequestAdapterOptions) {
  if (!dawn) {
    offerSwiftShader();
    // SwiftShader takes seconds to compile its own clearing of workgroup memory; Dawn's is a loop.
    dawn = create(['disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension']);
  }
  const adapter = await dawn.requestAdapter({ powerPreference: 'high-performance', ...options });
  if (!adapter)
    throw new Error(`No WebGPU adapter: install Chromium, or set VK_ICD_FILENAMES to a Vulkan driver.`);
  return adapter;
}

/** A backend for one test, with its device and the buffers that are alive on it. */
export async function openWatched() {
  const adapter = await requestAdapter();
  const requests = vi.spyOn(adapter, 'requestDevice');
  const backend = await createWebGpuBackend(adapter);
  onTestFinished(() => backend.dispose());
  const device: GPUDevice = await requests.mock.results[0].value;
  const alive = new Set<GPUBuffer>();
  const createBuffer = device.createBuffer.bind(device);
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer(descriptor);
    const destroy = buffer.destroy.bind(buffer);
    buffer.destroy = () => (alive.delete(buffer), destroy());
    alive.add(buffer);
    return buffer;
  };
  return { backend, device, alive };
}
