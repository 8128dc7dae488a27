import type { Matrix } from '../model/matrix.ts';
import { valuesOf } from '../model/safetensors.ts';
import { damaged, truncated } from './problems.ts';

/** A named array in a checkpoint. Only those that the model uses are ever decoded. */
export interface Tensor {
  name: string;
  shape: number[];
  /** Row-major. It may share the file's memory, so it is never written to. */
  values(): Float32Array;
}

/** Bytes an element, under safetensors' names for the types. */
export const WIDTHS = {
  F64: 8,
  F32: 4,
  F16: 2,
  BF16: 2,
  I64: 8,
  U64: 8,
  I32: 4,
  U32: 4,
  I16: 2,
  U16: 2,
  I8: 1,
  U8: 1,
  BOOL: 1,
} as const;
export type Dtype = keyof typeof WIDTHS;

export function sizeOf(shape: readonly number[]): number {
  if (shape.length > 32 || !shape.every((length) => Number.isSafeInteger(length) && length >= 0)) {
    throw damaged('a tensor has an impossible shape');
  }
  return shape.reduce((size, length) => size * length, 1);
}

/** A tensor at the start of `bytes`, little-endian; `strides` count elements, and default to row-major. */
export function tensorOf(
  name: string,
  dtype: Dtype,
  shape: number[],
  bytes: Uint8Array,
  strides = rowMajor(shape),
): Tensor {
  const size = sizeOf(shape);
  sizeOf(strides);
  const reach = size && shape.reduce((last, length, axis) => last + (length - 1) * strides[axis]!, 1);
  if (strides.length !== shape.length) throw damaged(`"${name}" has impossible strides`);
  if (reach * WIDTHS[dtype] > bytes.length) throw truncated();

  return derived(name, shape, () => {
    if (size > reach) throw damaged(`"${name}" repeats its elements`);
    const stored = floatsOf(dtype, bytes.subarray(0, reach * WIDTHS[dtype]));
    return String(strides) === String(rowMajor(shape)) ? stored : gather(stored, shape, strides);
  });
}

/** A tensor that is computed on first use. */
export function derived(name: string, shape: number[], compute: () => Float32Array): Tensor {
  let values: Float32Array | undefined;
  return { name, shape, values: () => (values ??= compute()) };
}

export function matrixOf(tensor: Tensor): Matrix {
  return { rows: tensor.shape[0]!, cols: tensor.shape[1]!, data: tensor.values() };
}

export function rowMajor(shape: readonly number[]): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

/** The elements that `shape` and `strides` pick from `stored`, row-major. */
export function gather(stored: Float32Array, shape: number[], strides: number[]): Float32Array {
  return new Float32Array(sizeOf(shape)).map((_, index) => {
    let at = 0;
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      at += (index % shape[axis]!) * strides[axis]!;
      index = Math.floor(index / shape[axis]!);
    }
    return stored[at]!;
  });
}

export function concatenate(parts: readonly Float32Array[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

function floatsOf(dtype: Dtype, bytes: Uint8Array): Float32Array {
  if (dtype === 'F32' && bytes.byteOffset % 4 === 0) {
    return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }
  const values = valuesOf({ dtype, shape: [], bytes });
  return values instanceof Float32Array ? values : new Float32Array(values);
}
