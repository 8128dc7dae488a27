import { type StoredTensor, storedTensor } from './safetensors.ts';
import type { NamedWeight } from './weights.ts';

/** The embeddings and the recurrent matrices are nearly all of a model. The rest is small, and may hold −∞. */
const QUANTISED = /^(inputs\.\d+\.embedding|recurrent\.\d+\.\w+\.(input|hidden))$/;

/** A weight as the tensors of a model file: itself in f32 or, with `int8`, as I8 with a factor for each row. */
export function storedWeights({ name, shape, data }: NamedWeight, int8: boolean): [string, StoredTensor][] {
  if (!int8 || !QUANTISED.test(name)) return [[name, storedTensor('F32', shape, data)]];
  const [rows = 0, cols = 0] = shape;
  const values = new Int8Array(data.length); // [rows, cols]
  const scales = new Float32Array(rows); // [rows]
  for (let row = 0; row < rows; row++) {
    const weights = data.subarray(row * cols, (row + 1) * cols);
    scales[row] = weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 1e-8) / 127;
    weights.forEach((weight, col) => (values[row * cols + col] = Math.round(weight / scales[row]!)));
  }
  return [
    [name, storedTensor('I8', shape, values)],
    [`${name}.scale`, storedTensor('F32', [rows], scales)],
  ];
}
