import type { Endpoint } from 'comlink';
import nodeEndpoint, { type NodeEndpoint } from 'comlink/dist/esm/node-adapter';
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { type MessagePort, Worker } from 'node:worker_threads';
import { WebGpuUnavailableError } from '../backends/select.ts';
import { BUNDLED_MODELS } from '../model/bundled.ts';
import { downloadModel } from '../model/download.ts';
import { LIMITS } from '../model/model.ts';
import type { Platform } from './platform.ts';

// Dawn frees its devices when this is collected, so it lives as long as the process.
let dawn: Promise<GPU | undefined> | undefined;

const LINUX_GPU_DEVICES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'];

/** The "webgpu" package is an optional peer. On Linux without a GPU it would only print warnings. */
async function loadDawn(): Promise<GPU | undefined> {
  const mayHaveGpu =
    process.platform !== 'linux' || process.env.VK_ICD_FILENAMES || LINUX_GPU_DEVICES.some(existsSync);
  if (!mayHaveGpu) throw new WebGpuUnavailableError('no-adapter');
  return (await import('webgpu').catch(() => undefined))?.create([]);
}

export const nodePlatform: Platform = {
  async read(location) {
    if (/^(https?|data|blob):/.test(String(location))) return downloadModel(location);
    const path = String(location).startsWith('file:') ? new URL(location) : location;
    const found = await stat(path).catch(() => undefined);
    if (!found?.isFile()) {
      throw new Error(
        `There is no model file "${location}". The bundled models are ${Object.keys(BUNDLED_MODELS).join(' and ')}.`,
      );
    }
    if (found.size > LIMITS.fileBytes) throw new Error('The file is over the limit of 1 GiB.');
    return readFile(path);
  },
  gpu: () => (dawn ??= loadDawn()),
  startThread() {
    const worker = new Worker(new URL('./node.worker.ts', import.meta.url), { execArgv: [] });
    return {
      endpoint: endpointOf(worker),
      onCrash: (listener) => worker.on('error', ({ message }) => listener(message)),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  },
  bundled: BUNDLED_MODELS,
};

/** Comlink's adapter is typed for listeners that Node's own types do not declare. */
export function endpointOf(port: Worker | MessagePort): Endpoint {
  return nodeEndpoint(port as unknown as NodeEndpoint);
}
