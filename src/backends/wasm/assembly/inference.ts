// The kernels for tagging. In all of them addresses and strides are in bytes, and widths count f32 values
// and are multiples of 8. None allocates: ../machine.ts owns the memory.
export { activate, addGated, blend, lstmCell, reveal } from './cells';
export { addBias, backPointers, backtrace, marginals, prefixes, prepareStep, suffixes } from './chain';
export { multiply, multiplyIntegers, packTransposed, quantize } from './product';
export { copyRows, scatterRows, sumBags } from './rows';

export function heapBase(): usize {
  return __heap_base;
}
