import { inputWidth, type Model, type RecurrentLayer, unitsOf } from '../../model/model.ts';
import type { Batch } from '../backend.ts';
import { ACTIVATIONS, product, type State, type Step, step } from './cells.ts';

export interface Trace {
  inputs: Float64Array[]; // [positions, width]
  steps: Step[][][]; // [layers, directions, positions]
  emissions: Float64Array[]; // [positions, tags]
}

/** Runs one sentence of a batch through the network, keeping every step. */
export function traceSentence(model: Model, batch: Batch, sentence: number): Trace {
  let rows: Float64Array[] = []; // [positions, width]
  for (let at = batch.offsets[sentence]!; at < batch.offsets[sentence + 1]!; at++)
    rows.push(embed(model, batch, at));
  const inputs = rows;

  const steps = model.recurrent.map((layer) => {
    const directions = recur(layer, rows);
    rows = rows.map((_, t) => Float64Array.from(directions.flatMap((states) => [...states[t]!.h])));
    return directions;
  });
  for (const { weight, bias, activation } of model.dense) {
    rows = rows.map((row) => product(weight, row).map((sum, i) => ACTIVATIONS[activation](sum + bias[i]!)));
  }
  return { inputs, steps, emissions: rows };
}

function embed(model: Model, batch: Batch, position: number): Float64Array {
  const vector = new Float64Array(inputWidth(model));
  let column = 0;
  model.inputs.forEach(({ embedding: { cols, data } }, i) => {
    const { ids, offsets } = batch.channels[i]!;
    for (const id of ids.subarray(offsets?.[position] ?? position, offsets?.[position + 1] ?? position + 1)) {
      for (let k = 0; k < cols; k++) vector[column + k]! += data[id * cols + k]!;
    }
    column += cols;
  });
  return vector;
}

function recur(layer: RecurrentLayer, rows: Float64Array[]): Step[][] {
  return layer.directions.map((weights, direction) => {
    let state: State = { h: new Float64Array(unitsOf(layer)), c: new Float64Array(unitsOf(layer)) };
    const advance = (x: Float64Array): Step =>
      (state = step(layer.cell, weights, ACTIVATIONS[layer.gateActivation], x, state));
    return direction === 0 ? rows.map(advance) : rows.toReversed().map(advance).reverse();
  });
}
