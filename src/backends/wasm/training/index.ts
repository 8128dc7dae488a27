import builds from 'virtual:kernels/training';
import type { Model } from '../../../model/model.ts';
import { layoutOf } from '../../training/parameters.ts';
import type { Step, StepResult, Trainer, TrainerState } from '../../training/trainer.ts';
import { compile, type TrainingKernels } from '../kernels.ts';
import { disposable, Machine } from '../machine.ts';
import { outputParts, widestVector } from '../padding.ts';
import { scheduleOf } from '../schedule.ts';
import { denseLayer, dropoutLayer, embeddingLayer, type Pass } from './layers.ts';
import { crfLoss } from './loss.ts';
import { lstmLayer } from './lstm.ts';
import { Parameters } from './parameters.ts';

export async function createWasmTrainer(model: Model, start: TrainerState): Promise<Trainer> {
  const { use, dispose } = disposable('trainer', await upload(model, start));
  return { step: async (step) => use().step(step), read: async () => use().read(), dispose };
}

async function upload(model: Model, start: TrainerState) {
  const machine = await Machine.start<TrainingKernels>(await compile(builds), widestVector(model));
  const parameters = new Parameters(machine);
  const layout = layoutOf(model);

  let parts = layout.embeddings.map(({ cols }) => cols);
  const layers = [embeddingLayer(parameters, layout.embeddings), dropoutLayer(parameters, 0, parts)];
  model.recurrent.forEach((layer, index) => {
    layers.push(lstmLayer(parameters, layout.recurrent[index]!, layer, parts));
    parts = outputParts(layer);
    layers.push(dropoutLayer(parameters, index + 1, parts));
  });
  model.dense.forEach(({ activation, weight }, index) => {
    layers.push(denseLayer(parameters, layout.dense[index]!, activation, parts));
    parts = [weight.rows];
  });
  const loss = crfLoss(parameters, layout.crf);
  parameters.write(start);

  function takeStep(step: Step): StepResult {
    const schedule = scheduleOf(step.batch.offsets);
    const context = {
      step,
      schedule,
      rows: schedule.positions.length,
      positions: machine.upload(schedule.positions),
    };
    const passes: Pass[] = [];
    for (const layer of layers) passes.push(layer(passes.at(-1)?.output ?? machine.zeros, context));
    parameters.clearGradients();
    const { losses, gradient } = loss(passes.at(-1)!.output, context);
    passes.reduceRight((dOutput, pass) => pass.back(dOutput), gradient);
    return { losses, gradientNorm: parameters.update(step) };
  }

  return {
    step: (step: Step) => machine.borrow(() => takeStep(step)),
    read: () => parameters.read(layout.size),
  };
}
