import { browserGpu } from '../backends/select.ts';
import { downloadModel } from '../model/download.ts';
import type { Platform } from './platform.ts';

export const browserPlatform: Platform = {
  read: downloadModel,
  gpu: browserGpu,
  startThread() {
    // Written out in one expression, which is how an app's bundler finds the script.
    const worker = new Worker(new URL('./browser.worker.ts', import.meta.url), { type: 'module' });
    return {
      endpoint: worker,
      onCrash: (listener) =>
        worker.addEventListener('error', ({ message }) => listener(message ?? 'no script')),
      end: () => worker.terminate(),
    };
  },
};
