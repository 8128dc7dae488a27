import lstmBackward from '../../../../shaders/training/lstm-backward.wgsl?raw';
import weightGradient from '../../../../shaders/training/weight-gradient.wgsl?raw';
import { DENSE_ACTIVATIONS, unitsOf, type DenseActivation, type Model } from '../../../model/model.ts';
import { dropoutAt } from '../../training/dropout.ts';
import { usedRows } from '../../training/rows.ts';
import type { Step } from '../../training/trainer.ts';
import { Embedding } from '../embedding.ts';
import type { Gpu } from '../gpu.ts';
import type { Job } from '../job.ts';
import { hiddenLayout, padded, tableLayout, type Columns } from '../layout.ts';
import { Linear } from '../linear.ts';
import { Recurrence, TileKernel, type Sentences } from '../recurrence.ts';
import { defaultTiling } from '../shapes.ts';
import { floatFormat } from '../weights.ts';
import type { Workspace } from '../workspace.ts';
import { bitsOf, reordering, sumOfRows, transposedOrder, type Kernels } from './kernels.ts';
import type { Gradient, Parameter, Parameters } from './parameters.ts';

/** What a layer is built with. */
export interface Context {
  model: Model;
  workspace: Workspace;
  kernels: Kernels;
  parameters: Parameters;
}

/** One step's work in progress. */
export interface Pass {
  job: Job;
  step: Step;
  sentences: Sentences;
  gradients: Gradient[];
}

export interface Recorded {
  output: GPUBuffer;
  /** Takes the output's gradient, which it may overwrite, notes its parameters' and gives its input's. */
  backward(gradient: GPUBuffer): GPUBuffer;
}

/** Records a layer's forward pass. */
export type Layer = (pass: Pass, input: GPUBuffer) => Recorded;

export async function embeddingLayer({
  model,
  workspace,
  parameters,
}: Context): Promise<(pass: Pass) => Recorded> {
  const tables = model.inputs.map(({ embedding }, channel) => {
    const parameter = parameters.add('embedding', ({ inputs }) => tableLayout(inputs[channel]!.embedding));
    return { channel, parameter, rows: parameter.weights, width: padded(embedding.cols) };
  });
  const stride = tables.reduce((sum, { width }) => sum + width, 0);
  const embedding = await Embedding.compile(workspace.gpu);

  return ({ job, step: { batch }, sentences, gradients }) => ({
    output: embedding.run(job, sentences.positions, batch.channels, tables),
    backward(gradient) {
      let column = 0;
      for (const { channel, parameter, width } of tables) {
        const { rows, offsets, positions } = usedRows(batch.channels[channel]!);
        const values = job.scratch(rows.length * width);
        const [source, target] = [
          { buffer: gradient, stride, column },
          { buffer: values, stride: width, column: 0 },
        ];
        embedding.sum(job, { ids: positions, offsets }, width, source, target);
        gradients.push({ parameter, values, part: { rows, width } });
        column += width;
      }
      return gradient;
    },
  });
}

export function dropoutLayer(
  { workspace, kernels }: Context,
  site: number,
  { places, width }: Columns,
): Layer {
  const features = new Uint32Array(width);
  places.forEach((place, feature) => (features[place] = feature));
  const buffer = workspace.upload(features);

  return ({ job, step, sentences }, input) => {
    const { key, threshold, scale } = dropoutAt(step, site);
    const values = sentences.positions * width;
    const drop = (tensor: GPUBuffer): GPUBuffer => {
      if (threshold === 0) return tensor;
      const output = job.scratch(values);
      job.flat(
        kernels.dropout,
        values,
        [values, width, places.length, key, threshold, bitsOf(scale)],
        [buffer, tensor, output],
      );
      return output;
    };
    return { output: drop(input), backward: drop };
  };
}

export async function linearLayer(
  { workspace, kernels }: Context,
  weights: Parameter,
  bias: Parameter,
  width = bias.words,
  activation: DenseActivation = 'linear',
): Promise<Layer> {
  const [inputs, outputs] = [weights.words / bias.words, bias.words];
  const [linear, transposedLinear, gradientOf] = await Promise.all([
    Linear.compile(workspace.gpu, inputs, width, { activation }),
    Linear.compile(workspace.gpu, outputs, inputs),
    compileWeightGradient(workspace.gpu, kernels, 1, inputs, outputs),
  ]);
  const transpose = reordering(workspace, kernels, transposedOrder(1, inputs, outputs));

  return ({ job, sentences: { positions }, gradients }, input) => {
    const output = linear.run(job, positions, input, { weights: weights.weights, bias: bias.weights });
    const backward = (gradient: GPUBuffer): GPUBuffer => {
      if (activation !== 'linear') {
        const values = positions * outputs;
        job.flat(
          kernels.activationGradient,
          values,
          [values, DENSE_ACTIVATIONS.indexOf(activation)],
          [output, gradient],
        );
      }
      gradients.push(
        { parameter: weights, values: gradientOf(job, positions, input, gradient) },
        { parameter: bias, values: sumOfRows(job, kernels, gradient, positions, outputs) },
      );
      return transposedLinear.run(job, positions, gradient, {
        weights: transpose(job, weights.weights),
        bias: job.zeros(inputs),
      });
    };
    return { output, backward };
  };
}

/** From a layer's x·W + b to its outputs. */
export async function lstmLayer(
  { model, workspace, kernels, parameters }: Context,
  index: number,
): Promise<Layer> {
  const layer = model.recurrent[index]!;
  const [units, directions] = [padded(unitsOf(layer)), layer.directions.length];
  const hidden = parameters.add('recurrent', ({ recurrent }) => hiddenLayout(recurrent[index]!));
  // Never a measured tiling, whose order of sums could differ between two runs from one seed.
  const tiling = defaultTiling(workspace.gpu);
  const backwardSource = { code: lstmBackward, constants: {}, stateWords: 4, quadWords: 4 };
  const [recurrence, throughTime, gradientOf] = await Promise.all([
    Recurrence.compile(workspace.gpu, layer, { format: floatFormat(hidden.words), tiling, training: true }),
    TileKernel.compile(workspace.gpu, backwardSource, layer, tiling),
    compileWeightGradient(workspace.gpu, kernels, directions, units, 4 * units),
  ]);
  const transpose = reordering(workspace, kernels, transposedOrder(directions, units, 4 * units));

  return ({ job, sentences, gradients }, gates) => {
    const { outputs, cells } = recurrence.run(job, sentences, hidden.weights, { buffer: gates });
    const backward = (gradient: GPUBuffer): GPUBuffer => {
      const hiddenBefore = job.scratch(sentences.positions * directions * units);
      throughTime.run(job, sentences, [
        transpose(job, hidden.weights),
        gates,
        cells!,
        outputs,
        gradient,
        hiddenBefore,
      ]);
      gradients.push({
        parameter: hidden,
        values: gradientOf(job, sentences.positions, hiddenBefore, gates),
      });
      return gates;
    };
    return { output: outputs, backward };
  };
}

/** A weight gradient is cut into parts until it has this many threads, unless a part would get too few rows. */
const BUSY_THREADS = 2 ** 16;
const FEWEST_ROWS_A_PART = 64;

/** From [rows, blocks, inputs] and [rows, blocks, outputs] to [blocks, inputs, outputs]. */
async function compileWeightGradient(
  gpu: Gpu,
  kernels: Kernels,
  blocks: number,
  inputs: number,
  outputs: number,
) {
  const constants = { BLOCKS: blocks, INPUTS: inputs / 4, OUTPUTS: outputs / 4 };
  const kernel = await gpu.compile('weight gradient', weightGradient, constants);
  const [words, threads] = [blocks * inputs * outputs, (blocks * Math.ceil(inputs / 8) * outputs) / 4];
  return (job: Job, rows: number, input: GPUBuffer, outputGradient: GPUBuffer): GPUBuffer => {
    const worthwhile = Math.min(Math.ceil(BUSY_THREADS / threads), Math.ceil(rows / FEWEST_ROWS_A_PART));
    const parts = job.rehearsal ? 2 : worthwhile;
    const gradients = job.zeros(parts * words); // [parts, blocks, inputs, outputs]
    for (const [first, end] of job.slices(rows, words)) {
      job.flat(
        kernel,
        parts * threads,
        [first, end, parts],
        [input, outputGradient, gradients],
        (end - first) * words,
      );
    }
    return parts === 1 ? gradients : sumOfRows(job, kernels, gradients, parts, words);
  };
}
