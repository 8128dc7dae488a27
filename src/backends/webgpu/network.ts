import type { Model } from '../../model/model.ts';
import type { Batch, DecodeOptions, Emissions, Network, Output, Outputs } from '../backend.ts';
import { Chain, compileCrf, uploadCrf, type Scored } from './crf.ts';
import { loadEmitter } from './emitter.ts';
import type { Gpu } from './gpu.ts';
import { Job, type Rehearsal } from './job.ts';
import { blocks, gatesWidth, padded } from './layout.ts';
import { prepareNetworkCheck } from './network-check.ts';
import { plansOf } from './outputs.ts';
import { shapesOf, type Tiling } from './shapes.ts';
import { Workspace } from './workspace.ts';

/** Enough sentences to fill a large GPU. A software adapter gains nothing from so many, and is slow to cancel. */
const BATCH_POSITIONS = { hardware: 2 ** 15, software: 2 ** 12 };

/** Drivers do miscompile, so the network first runs every kernel that it has against the reference. */
export function loadNetwork(gpu: Gpu, model: Model, tiling: Tiling): Promise<Network> {
  return Workspace.open(gpu, async (workspace) => {
    // The CPU works out its answers while the driver compiles.
    const [networkFor, check] = await Promise.all([
      assemble(workspace, model, tiling),
      prepareNetworkCheck(model),
    ]);
    for (const shape of shapesOf(tiling)) {
      workspace.trim(); // or a kernel that writes nothing would find the last rehearsal's answers in its buffers
      await check(networkFor({ shape }));
    }
    return networkFor();
  });
}

async function assemble(
  workspace: Workspace,
  model: Model,
  tiling: Tiling,
): Promise<(rehearsal?: Rehearsal) => Network> {
  const { gpu } = workspace;
  const tags = model.tags.length;
  const [emitter, kernels] = await Promise.all([
    loadEmitter(workspace, model, tiling),
    compileCrf(gpu, tags),
  ]);
  const crf = uploadCrf(model.crf, (data) => workspace.upload(data));
  const held = new WeakMap<Emissions, Scored>();

  return (rehearsal) => ({
    batchPositions: batchPositions(gpu, model),

    emit(batch: Batch): Emissions {
      const buffer = Job.run(workspace, (job) => job.keep(emitter(job, batch)), rehearsal);
      const emissions = { dispose: () => void (held.delete(emissions) && workspace.giveBack(buffer)) };
      held.set(emissions, {
        emissions: buffer,
        positions: batch.offsets.at(-1)!,
        ranges: batch.ranges.slice(),
      });
      return emissions;
    },

    async decode<Wanted extends Output>(
      emissions: Emissions,
      wanted: readonly Wanted[],
      options: DecodeOptions = {},
    ) {
      const scored = held.get(emissions);
      if (!scored) throw new Error('These emissions were disposed, or belong to another model.');
      const record = (job: Job) => {
        const weights = options.crf ? uploadCrf(options.crf, (data) => job.input(data)) : crf;
        const planOf = plansOf(new Chain(job, kernels, weights, scored, options.bias), scored, tags);
        const plans = wanted.map((name) => planOf[name]());
        return { plans, reading: job.read(plans.flatMap((plan) => plan.readings)) };
      };
      const { plans, reading } = Job.run(workspace, record, rehearsal);
      const data = await workspace.verified(reading);
      const outputs = plans.map((plan, i) => [
        wanted[i],
        plan.finish(...data.splice(0, plan.readings.length)),
      ]);
      return Object.fromEntries(outputs) as Pick<Outputs, Wanted>;
    },

    dispose: () => workspace.dispose(),
  });
}

/** As many as keep each tensor within a buffer's limit, and all of them within twice that. */
function batchPositions(gpu: Gpu, { inputs, recurrent, dense, tags }: Model): number {
  const widths = [
    blocks(inputs.map(({ embedding }) => embedding.cols)).width,
    // A layer's gates, then its cells and outputs together.
    ...recurrent.flatMap((layer) => [gatesWidth(layer), gatesWidth(layer) / 2]),
    ...dense.map(({ weight }) => padded(weight.rows)),
    // The read-back of every output.
    8 * padded(tags.length),
  ];
  const words = Math.max(...widths, widths.reduce((sum, width) => sum + width) / 2);
  const fitting = Math.floor(gpu.bufferLimitBytes / (4 * words));
  return Math.min(fitting, BATCH_POSITIONS[gpu.isSoftware ? 'software' : 'hardware']);
}
