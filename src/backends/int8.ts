import type { Matrix } from '../model/matrix.ts';

const I8_MAX = 127;

/** A matrix whose row r is exactly integers[r] × scales[r]. */
export interface Int8Matrix {
  integers: Int8Array; // [rows, cols]
  scales: Float32Array; // [rows]
}

/** Recovers weights that were stored as int8 with a scale a row. Any others give undefined. */
export function asInt8({ rows, cols, data }: Matrix): Int8Matrix | undefined {
  const integers = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const end = (row + 1) * cols;
    let largest = 0;
    for (let index = row * cols; index < end; index++) largest = Math.max(largest, Math.abs(data[index]!));
    if (largest === 0) continue;
    for (let index = row * cols; index < end; index++) {
      const steps = (data[index]! * I8_MAX) / largest;
      const integer = Math.round(steps);
      if (!(Math.abs(steps - integer) < 1e-4)) return;
      integers[index] = integer;
    }
    scales[row] = largest / I8_MAX;
  }
  return { integers, scales };
}
