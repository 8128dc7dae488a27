/** Takes addresses, strides, sizes and flags, as its source in assembly/ lists them. */
export type Kernel = (...parameters: (number | boolean)[]) => number;

/** What assembly/inference.ts exports. */
export type Kernels = Record<
  | 'activate'
  | 'addBias'
  | 'addGated'
  | 'backPointers'
  | 'backtrace'
  | 'blend'
  | 'copyRows'
  | 'heapBase'
  | 'lstmCell'
  | 'marginals'
  | 'multiply'
  | 'multiplyIntegers'
  | 'packTransposed'
  | 'prefixes'
  | 'prepareStep'
  | 'quantize'
  | 'reveal'
  | 'scatterRows'
  | 'suffixes'
  | 'sumBags',
  Kernel
>;

/** What assembly/training.ts exports. */
export type TrainingKernels = Kernels &
  Record<
    | 'activateBack'
    | 'adam'
    | 'addScaled'
    | 'countTransitions'
    | 'dropout'
    | 'lstmCellBack'
    | 'pack'
    | 'sumOfSquares'
    | 'transpose',
    Kernel
  >;

export const ACTIVATIONS = {
  linear: 0,
  sigmoid: 1,
  tanh: 2,
  relu: 3,
  hardSigmoid5: 4,
  hardSigmoid6: 5,
} as const;

/** One module in base64, for plain SIMD and for relaxed SIMD, which has a fused multiply-add. */
export interface Builds {
  simd: string;
  relaxed: string;
}

export interface Program {
  module: WebAssembly.Module;
  /** The instruction set, for display. */
  device: string;
}

export async function compile(builds: Builds): Promise<Program> {
  const decode = (base64: string) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const relaxed = decode(builds.relaxed);
  return WebAssembly.validate(relaxed)
    ? { module: await WebAssembly.compile(relaxed), device: 'CPU, relaxed SIMD' }
    : { module: await WebAssembly.compile(decode(builds.simd)), device: 'CPU, SIMD' };
}
