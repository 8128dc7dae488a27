import type { DenseActivation, GateActivation } from '../../../model/model.ts';
import { viewOf, type Slot } from '../../training/parameters.ts';

/** The weights, and the gradients being summed, both laid out by `layoutOf`. */
export interface Parameters {
  weights: Float64Array;
  gradients: Float64Array;
}

/** A layer's output, and the way back: from its gradient to the input's, adding to the parameters'. */
export interface Pass<Value> {
  output: Value;
  back(gradient: Value): Value;
}

interface Activation {
  apply(x: number): number;
  /** The derivative, from the activation's own output. */
  slope(y: number): number;
}

const hardSigmoid = (width: number): Activation => ({
  apply: (x) => Math.min(1, Math.max(0, x / width + 0.5)),
  slope: (y) => (y > 0 && y < 1 ? 1 / width : 0),
});

export const ACTIVATIONS: Record<DenseActivation | GateActivation, Activation> = {
  linear: { apply: (x) => x, slope: () => 1 },
  tanh: { apply: Math.tanh, slope: (y) => 1 - y * y },
  relu: { apply: (x) => Math.max(0, x), slope: (y) => (y > 0 ? 1 : 0) },
  sigmoid: { apply: (x) => 1 / (1 + Math.exp(-x)), slope: (y) => y * (1 - y) },
  hardSigmoid5: hardSigmoid(5),
  hardSigmoid6: hardSigmoid(6),
};

export function addTo(sum: Float64Array, values: Float64Array): Float64Array {
  for (let index = 0; index < sum.length; index++) sum[index]! += values[index]!;
  return sum;
}

/** weight · input + bias, at one position. */
export function affine(
  { weights, gradients }: Parameters,
  input: Float64Array, // [cols]
  weight: Slot, // [rows, cols]
  bias?: Slot, // [rows]
): Pass<Float64Array> {
  const { offset, rows, cols } = weight;
  const output = bias ? viewOf(weights, bias).slice() : new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) output[row]! += weights[offset + row * cols + col]! * input[col]!;
  }
  const back = (dOutput: Float64Array): Float64Array => {
    const dInput = new Float64Array(cols);
    if (bias) addTo(viewOf(gradients, bias), dOutput);
    for (let row = 0; row < rows; row++) {
      for (let col = 0; col < cols; col++) {
        gradients[offset + row * cols + col]! += dOutput[row]! * input[col]!;
        dInput[col]! += dOutput[row]! * weights[offset + row * cols + col]!;
      }
    }
    return dInput;
  };
  return { output, back };
}

export function denseLayer(
  parameters: Parameters,
  { weight, bias }: { weight: Slot; bias: Slot },
  activation: DenseActivation,
  inputs: Float64Array[], // [positions, inputs]
): Pass<Float64Array[]> {
  const { apply, slope } = ACTIVATIONS[activation];
  const sums = inputs.map((input) => affine(parameters, input, weight, bias));
  const output = sums.map((sum) => sum.output.map(apply));
  return {
    output,
    back: (dOutput) => sums.map((sum, t) => sum.back(dOutput[t]!.map((d, i) => d * slope(output[t]![i]!)))),
  };
}
