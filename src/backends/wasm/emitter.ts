import { unitsOf, type DenseLayer, type Model, type RecurrentLayer } from '../../model/model.ts';
import type { Batch } from '../backend.ts';
import { createCell } from './cells.ts';
import { createInput, type Share } from './inputs.ts';
import { ACTIVATIONS } from './kernels.ts';
import { createLinear, createStateLinear, uploadBias } from './linear.ts';
import { from, padded, type Block, type Machine } from './machine.ts';
import {
  gateParts,
  outputParts,
  paddedLength,
  padMatrix,
  padVector,
  sliceColumns,
  type Parts,
} from './padding.ts';
import { scheduleOf, stepsOf, type Run, type Schedule } from './schedule.ts';

/** Narrow steps take their inputs' share together, in about this many rows, which stay in the cache. */
const CHUNK_ROWS = 64;

/** Uploads a model's layers. The result gives a batch's emissions [positions, tags]. */
export function createEmitter(machine: Machine, model: Model): (batch: Batch) => Float32Array {
  const { recurrent, dense } = model;
  let column = 0;
  const inputs = model.inputs.map(({ embedding }) => {
    const weights = recurrent[0]!.directions.map(({ input }) => sliceColumns(input, column, embedding.cols));
    column += embedding.cols;
    return createInput(machine, embedding, weights, gateParts(recurrent[0]!));
  });
  const layers = recurrent.map((layer) => createRecurrent(machine, layer));
  const links = recurrent.slice(1).map((layer, below) => createLink(machine, layer, recurrent[below]!));
  const heads = dense.map((layer, index) =>
    index === 0
      ? createDense(machine, layer, outputParts(recurrent.at(-1)!), createStateLinear)
      : createDense(machine, layer, [layer.weight.cols], createLinear),
  );

  return (batch) =>
    machine.borrow(() => {
      const schedule = scheduleOf(batch.offsets);
      const rows = schedule.positions.length;
      const positions = machine.upload(schedule.positions);
      const shares = inputs.map((input, channel) => input(batch.channels[channel]!, positions));
      let values = layers[0]!(shares, schedule);
      links.forEach((link, below) => (values = layers[below + 1]!([link(values)], schedule)));
      for (const head of heads) values = head(values, rows);
      const tags = model.tags.length;
      return machine.floats(machine.reordered(values, positions, rows, tags).address, rows * tags).slice();
    });
}

/** The way from one recurrent layer's output into the next one's gates. */
function createLink(machine: Machine, layer: RecurrentLayer, below: RecurrentLayer): (input: Block) => Share {
  const products = layer.directions.map(({ input }) =>
    createStateLinear(machine, padMatrix(input.data, gateParts(layer), outputParts(below))),
  );
  return (input) => (direction, gates, base, first, rows) =>
    products[direction]!(gates, base, from(input, first), rows);
}

function createRecurrent(
  machine: Machine,
  layer: RecurrentLayer,
): (shares: Share[], schedule: Schedule) => Block {
  const units = padded(unitsOf(layer));
  const width = paddedLength(gateParts(layer));
  const directions = layer.directions.map((direction) => ({
    bias: uploadBias(machine, padVector(direction.bias, gateParts(layer))),
    advance: createCell(machine, layer, direction),
  }));

  return (shares, schedule) => {
    const { sentences } = schedule;
    const output = machine.block(schedule.positions.length, units * directions.length);
    directions.forEach(({ bias, advance }, direction) =>
      machine.borrow(() => {
        const gates = machine.block(Math.max(sentences, CHUNK_ROWS), width);
        const state = { hidden: machine.zeroed(sentences, units), cell: machine.zeroed(sentences, units) };
        let begun = 0;
        for (const { first, rows, steps } of chunksOf(stepsOf(schedule, direction === 1))) {
          shares.forEach((share, index) => share(direction, gates, index === 0 ? bias : gates, first, rows));
          for (const step of steps) {
            advance(from(gates, step.first - first), state, step.rows, Math.min(begun, step.rows));
            begun = step.rows;
            machine.copy(from(output, step.first, direction * units), state.hidden, step.rows, units);
          }
        }
      }),
    );
    return output; // [rows, directions × units]
  };
}

function chunksOf(steps: Run[]): (Run & { steps: Run[] })[] {
  const chunks: (Run & { steps: Run[] })[] = [];
  for (const step of steps) {
    const chunk = chunks.at(-1);
    if (chunk && chunk.rows + step.rows <= CHUNK_ROWS) {
      chunk.first = Math.min(chunk.first, step.first);
      chunk.rows += step.rows;
      chunk.steps.push(step);
    } else chunks.push({ first: step.first, rows: step.rows, steps: [step] });
  }
  return chunks;
}

function createDense(
  machine: Machine,
  { weight, bias, activation }: DenseLayer,
  inputs: Parts,
  create: typeof createLinear,
): (input: Block, rows: number) => Block {
  const width = padded(weight.rows);
  const product = create(machine, padMatrix(weight.data, [weight.rows], inputs));
  const base = uploadBias(machine, padVector(bias, [weight.rows]));
  return (input, rows) => {
    const output = machine.block(rows, width);
    product(output, base, input, rows);
    machine.kernels.activate(output.address, output.stride, rows, width, ACTIVATIONS[activation]);
    return output;
  };
}
