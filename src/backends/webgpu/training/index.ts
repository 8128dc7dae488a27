import type { Model } from '../../../model/model.ts';
import { problems } from '../../problems.ts';
import type { Trainer, TrainerState } from '../../training/trainer.ts';
import type { Gpu } from '../gpu.ts';
import { Job, type Rehearsal } from '../job.ts';
import { biasLayout, blocks, denseLayout, inputLayout, outputColumns, vectorLayout } from '../layout.ts';
import { longestFirst } from '../recurrence.ts';
import { defaultTiling, shapesOf } from '../shapes.ts';
import { Workspace } from '../workspace.ts';
import { compileKernels } from './kernels.ts';
import {
  dropoutLayer,
  embeddingLayer,
  linearLayer,
  lstmLayer,
  type Context,
  type Layer,
  type Pass,
} from './layers.ts';
import { crfLoss } from './loss.ts';
import { Parameters } from './parameters.ts';
import { prepareTrainerCheck } from './trainer-check.ts';

/** Each shape that training may use first takes one step against the CPU. */
export async function createTrainer(gpu: Gpu, model: Model, state: TrainerState): Promise<Trainer> {
  const other = model.recurrent.find(({ cell }) => cell !== 'lstm');
  if (other) throw problems.error('untrainableCell', { cell: other.cell });
  const check = await prepareTrainerCheck(model);
  for (const shape of shapesOf(defaultTiling(gpu)))
    await check((model, state) => assemble(gpu, model, state, { shape }));
  return assemble(gpu, model, state);
}

async function assemble(
  gpu: Gpu,
  model: Model,
  state: TrainerState,
  rehearsal?: Rehearsal,
): Promise<Trainer> {
  const kernels = await compileKernels(gpu, model.tags.length);

  return Workspace.open(gpu, async (workspace) => {
    const parameters = new Parameters(workspace, kernels, model);
    const context = { model, workspace, kernels, parameters };
    const [embed, layers, loss] = await Promise.all([
      embeddingLayer(context),
      buildLayers(context),
      crfLoss(context),
    ]);
    parameters.write(state);

    return {
      async step(step) {
        const record = (job: Job) => {
          const pass: Pass = { job, step, sentences: longestFirst(step.batch.offsets), gradients: [] };
          const tape = [embed(pass)];
          for (const layer of layers) tape.push(layer(pass, tape.at(-1)!.output));
          const { gradient, losses } = loss(pass, tape.at(-1)!.output);
          tape.reduceRight((gradient, { backward }) => backward(gradient), gradient);
          const squares = parameters.update(job, step, pass.gradients);
          return { losses, reading: job.read([[squares, 4], ...losses.readings]) };
        };
        const { losses, reading } = Job.run(workspace, record, rehearsal);
        const [squares, ...data] = await workspace.verified(reading);
        const gradientNorm = Math.sqrt(new Float32Array(squares!).reduce((sum, square) => sum + square));
        return { losses: losses.finish(...data), gradientNorm };
      },
      read: () => parameters.read(),
      dispose: () => workspace.dispose(),
    };
  });
}

/** Everything between the embeddings and the emissions. */
async function buildLayers(context: Context): Promise<Layer[]> {
  const { model, parameters } = context;
  const sites = [
    blocks(model.inputs.map(({ embedding }) => embedding.cols)),
    ...model.recurrent.map(outputColumns),
  ];
  const dropouts = sites.map((columns, site) => dropoutLayer(context, site, columns));

  const recurrent = model.recurrent.map(async (_, l) => {
    const weights = parameters.add('recurrent', ({ recurrent }) => inputLayout(recurrent[l]!, sites[l]!));
    const bias = parameters.add('recurrent', ({ recurrent }) => biasLayout(recurrent[l]!));
    return Promise.all([linearLayer(context, weights, bias), lstmLayer(context, l), dropouts[l + 1]!]);
  });
  const dense = model.dense.map(async ({ weight, activation }, k) => {
    const columns = k === 0 ? sites.at(-1)! : blocks([weight.cols]);
    const weights = parameters.add('dense', ({ dense }) => denseLayout(dense[k]!.weight, columns));
    const bias = parameters.add('dense', ({ dense }) => vectorLayout(dense[k]!.bias));
    return linearLayer(context, weights, bias, weight.rows, activation);
  });
  return (await Promise.all([dropouts[0]!, ...recurrent, ...dense])).flat();
}
