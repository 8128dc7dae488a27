import { setFlagsFromString } from 'node:v8';
import { Engine } from '../engine/engine.ts';
import { messageOf } from '../errors.ts';
import { nodePlatform } from '../library/node-platform.ts';
import { fetchModel } from '../library/platform.ts';
import type { TaggerOptions } from '../library/types.ts';
import { withRemedy } from './remedies/index.ts';
import { fileTunings } from './tuning-store.ts';

export async function openEngine({ model, backend }: TaggerOptions): Promise<Engine> {
  const loaded = await fetchModel(nodePlatform, model).catch((cause: unknown) => {
    const named = typeof model !== 'string' || messageOf(cause).includes(model);
    throw named ? cause : new Error(`${model}: ${messageOf(cause)}`, { cause });
  });
  return Engine.open(loaded, {
    backend,
    gpu: nodePlatform.gpu,
    tunings: fileTunings,
    onFallback: ({ problem }) => console.error(`zhuanming: going on with the CPU. ${withRemedy(problem)}`),
  });
}

/**
 * Node 20 keeps relaxed SIMD behind a flag, and its fused multiply-add nearly doubles the speed of training.
 * The flag holds for the whole process, so the library leaves it alone. It has been checked only on x64.
 */
export function enableRelaxedSimd(): void {
  if (process.version.startsWith('v20.') && process.arch === 'x64')
    setFlagsFromString('--experimental-wasm-relaxed-simd');
}
