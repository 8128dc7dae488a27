import type { DenseActivation, Model, RecurrentLayer } from '../../model/model.ts';
import type { Batch } from '../backend.ts';
import { loadInputs } from './inputs.ts';
import type { Job } from './job.ts';
import * as layout from './layout.ts';
import { Linear } from './linear.ts';
import { longestFirst, Recurrence, type Gates, type Sentences } from './recurrence.ts';
import type { Tiling } from './shapes.ts';
import { packWeights } from './weights.ts';
import type { Workspace } from './workspace.ts';

/** Records a batch's way from ids to emissions [positions, padded tags]. */
export type Emitter = (job: Job, batch: Batch) => GPUBuffer;

type Stage = (job: Job, sentences: Sentences, input: Gates) => GPUBuffer;

export async function loadEmitter(workspace: Workspace, model: Model, tiling: Tiling): Promise<Emitter> {
  const [first, ...others] = model.recurrent;
  let columns = layout.outputColumns(first!);
  const loading = [loadRecurrence(workspace, first!, tiling)];
  for (const layer of others) {
    const weights = layout.inputLayout(layer, columns);
    loading.push(
      loadLinear(workspace, weights, layout.biasLayout(layer)),
      loadRecurrence(workspace, layer, tiling),
    );
    columns = layout.outputColumns(layer);
  }
  for (const { weight, bias, activation } of model.dense) {
    loading.push(
      loadLinear(workspace, layout.denseLayout(weight, columns), layout.vectorLayout(bias), activation),
    );
    columns = layout.blocks([weight.rows]);
  }
  const [firstGates, stages] = await Promise.all([loadInputs(workspace, model), Promise.all(loading)]);

  return (job, batch) => {
    const sentences = longestFirst(batch.offsets);
    return stages.reduce((input, stage) => ({ buffer: stage(job, sentences, input) }), firstGates(job, batch))
      .buffer;
  };
}

async function loadLinear(
  workspace: Workspace,
  weights: layout.ProductLayout,
  bias: layout.Layout,
  activation?: DenseActivation,
): Promise<Stage> {
  const { format, data } = packWeights(weights);
  const linear = await Linear.compile(workspace.gpu, weights.words / bias.words, bias.words, {
    activation,
    format,
  });
  const buffers = {
    weights: workspace.upload(data),
    bias: workspace.upload(layout.pack(bias)),
  };
  return (job, { positions }, input) => linear.run(job, positions, input.buffer, buffers);
}

async function loadRecurrence(workspace: Workspace, layer: RecurrentLayer, tiling: Tiling): Promise<Stage> {
  const { format, data } = packWeights(layout.hiddenLayout(layer));
  const recurrence = await Recurrence.compile(workspace.gpu, layer, { format, tiling });
  const weights = workspace.upload(data);
  return (job, sentences, gates) => recurrence.run(job, sentences, weights, gates).outputs;
}
