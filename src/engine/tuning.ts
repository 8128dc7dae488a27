import type { Backend, Network, Undisturbed } from '../backends/backend.ts';
import { asInt8 } from '../backends/int8.ts';
import { probeBatch, timeNetwork } from '../backends/probe.ts';
import { createWasmBackend } from '../backends/wasm/index.ts';
import type { Tiling } from '../backends/webgpu/shapes.ts';
import { type Model, unitsOf } from '../model/model.ts';

/** What was measured of one model's shape on one GPU. */
export interface Tuning {
  tiling: Tiling;
  /** Characters a second in bulk; the CPU's on one thread. */
  speeds: { gpu: number; cpu: number };
  /** As `Date.now()`. */
  measuredAt: number;
}

/** Where a front keeps tunings between runs. Losing them only costs another measurement. */
export interface TuningStore {
  get(key: string): Promise<Tuning | undefined>;
  set(key: string, tuning: Tuning): Promise<void>;
}

/** Raise it when the kernels or their shapes change. */
const KERNELS_VERSION = 1;
/** Drivers change, and the GPU may have been busy with something else. */
const LIFETIME_MS = 30 * 24 * 3600 * 1000;

const SENTENCE_LENGTH = 32;
/** A batch that takes this long shows a device's full speed. */
const FULL_MS = 50;
const ROUNDS = 4;

export function tuningKey(device: string, { inputs, recurrent, tags }: Model): string {
  const widths = inputs.map(({ embedding }) => embedding.cols);
  const layers = recurrent.map((layer) => `${layer.cell} ${layer.directions.length}x${unitsOf(layer)}`);
  const format = asInt8(recurrent[0]!.directions[0]!.hidden) ? 'int8' : 'f32';
  return [KERNELS_VERSION, device, widths.join('+'), ...layers, tags.length, format].join(', ');
}

export async function recallTuning(store: TuningStore | undefined, key: string): Promise<Tuning | undefined> {
  const tuning = await store?.get(key).catch(() => undefined);
  return tuning?.speeds && Math.abs(Date.now() - tuning.measuredAt) < LIFETIME_MS ? tuning : undefined;
}

/** Finds the fastest shapes, and races them against the CPU. Gives a network that runs them, too. */
export async function measureTuning(
  backend: Backend,
  model: Model,
  undisturbed: Undisturbed,
): Promise<{ tuning: Tuning; network: Network }> {
  const tiling = await backend.tune!(model, undisturbed);
  const onCpu = await (await createWasmBackend()).load(model);
  const cpu = await bulkSpeed(onCpu, model, undisturbed).finally(() => onCpu.dispose());
  const network = await backend.load(model, tiling);
  try {
    const gpu = await bulkSpeed(network, model, undisturbed);
    return { tuning: { tiling, speeds: { gpu, cpu }, measuredAt: Date.now() }, network };
  } catch (error) {
    network.dispose();
    throw error;
  }
}

/** The best speed in characters a second, on ever larger batches until one keeps the device busy. */
async function bulkSpeed(network: Network, model: Model, undisturbed: Undisturbed): Promise<number> {
  for (let sentences = 8; ; sentences *= 4) {
    const batch = probeBatch(model, Array<number>(sentences).fill(SENTENCE_LENGTH));
    const positions = sentences * SENTENCE_LENGTH;
    let best = Infinity;
    for (let round = 0; round < ROUNDS; round++)
      best = Math.min(best, await undisturbed(() => timeNetwork(network, batch)));
    if (best > FULL_MS || 4 * positions > network.batchPositions)
      return Number(((1000 * positions) / Math.max(best, 0.1)).toPrecision(3));
  }
}
