import type { Backend, Batch, Network } from '../backends/backend.ts';
import { probeBatch, runNetwork } from '../backends/probe.ts';
import { createReferenceBackend } from '../backends/reference/index.ts';
import type { Model } from '../model/model.ts';
import { relativeError, timeInterleaved, tuneNow } from './measure.ts';
import { STANDARD_LENGTHS, STANDARD_SHAPE, syntheticModel } from './synthetic.ts';

/** What one backend does on this device. Speeds are in characters a second, from ids to tags. */
export interface Survey {
  device: string;
  /** The given model's largest difference from the f64 reference, as a share of each output's scale. */
  difference: number;
  single: number;
  batch: number;
  /** The given model, on as much text at once as keeps the backend busy. */
  model: number;
}

const BUDGET_MS = 800;
const BUSY_MS = 100;
const PARITY_LENGTHS = [24, 1, 7];

/** Reports each figure as soon as it is known. */
export async function survey(
  backend: Backend,
  model: Model,
  report: (found: Partial<Survey>) => void,
): Promise<void> {
  report({ device: backend.device });
  const own = await backend.load(model, await tuneNow(backend, model));
  report({ difference: await differenceFromReference(own, model) });

  const standardModel = syntheticModel(STANDARD_SHAPE);
  const standard = await backend.load(standardModel, await tuneNow(backend, standardModel));
  for (const workload of ['single', 'batch'] as const) {
    report({
      [workload]: await speedOf(standard, probeBatch(standardModel, STANDARD_LENGTHS[workload])),
    });
  }
  standard.dispose();

  report({ model: await speedOf(own, await busyBatch(own, model)) });
  own.dispose();
}

async function differenceFromReference(network: Network, model: Model): Promise<number> {
  const batch = probeBatch(model, PARITY_LENGTHS);
  const outputs = ['emissions', 'score', 'logZ'] as const;
  const run = (on: Network) => runNetwork(on, batch, outputs);
  const [actual, expected] = [await run(network), await run(await createReferenceBackend().load(model))];
  return Math.max(...outputs.map((output) => relativeError(actual[output], expected[output])));
}

async function speedOf(network: Network, batch: Batch): Promise<number> {
  const [timing] = await timeInterleaved([() => runNetwork(network, batch, ['path'])], BUDGET_MS);
  return (1000 * batch.offsets.at(-1)!) / timing!.median;
}

/** A hardware GPU needs thousands of sentences to show its speed, which would stall a software one. */
async function busyBatch(network: Network, model: Model): Promise<Batch> {
  for (let lengths = STANDARD_LENGTHS.batch.slice(0, 8); ; lengths = [...lengths, ...lengths]) {
    const batch = probeBatch(model, lengths);
    const start = performance.now();
    await runNetwork(network, batch, ['path']);
    if (performance.now() - start > BUSY_MS || 2 * batch.offsets.at(-1)! > network.batchPositions)
      return batch;
  }
}
