import type { Matrix } from '../../model/matrix.ts';
import { asInt8, type Int8Matrix } from '../int8.ts';
import type { Block, Machine } from './machine.ts';

/** out = base + input · weightᵀ, for `rows` rows. `base` may be `out`, or a bias. */
export type Linear = (out: Block, base: Block, input: Block, rows: number) => void;

const I16_MAX = 32_767;
const I32_MAX = 2 ** 31 - 1;
/** A narrower product gains no speed from integers, and does not average out their rounding. */
const FEWEST_INTEGER_INPUTS = 32;

export function uploadBias(machine: Machine, bias: Float32Array): Block {
  return { address: machine.upload(bias), stride: 0 };
}

/** `weight` is [outputs, inputs], padded. */
export function createLinear(machine: Machine, weight: Matrix): Linear {
  const panels = uploadPanels(machine, weight.data, weight.rows, weight.cols);
  return linearOn(machine, panels, weight.cols, weight.rows);
}

export function linearOn({ kernels }: Machine, panels: number, inputs: number, outputs: number): Linear {
  return (out, base, input, rows) =>
    // prettier-ignore
    kernels.multiply(
      out.address, out.stride, base.address, base.stride, input.address, input.stride, panels, rows, inputs, outputs,
    );
}

/**
 * The same for inputs that are hidden states, and so lie in [−1, 1]. Weights that were stored as int8 are
 * multiplied as integers, which is about twice as fast: they stay exact, and the states keep 16 bits.
 */
export function createStateLinear(machine: Machine, weight: Matrix): Linear {
  const quantized = weight.cols >= FEWEST_INTEGER_INPUTS && asIntegers(weight);
  if (!quantized) return createLinear(machine, weight);
  const { kernels } = machine;
  const { rows: outputs, cols: inputs } = weight;
  const panels = uploadPanels(machine, new Int16Array(quantized.integers), outputs, inputs / 2);
  const scales = machine.upload(quantized.scales.map((scale) => scale / I16_MAX));
  return (out, base, input, rows) =>
    machine.borrow(() => {
      const states = machine.allocate(rows * inputs * 2);
      kernels.quantize(states, input.address, input.stride, rows, inputs);
      // prettier-ignore
      kernels.multiplyIntegers(
        out.address, out.stride, base.address, base.stride, states, panels, scales, rows, inputs, outputs,
      );
    });
}

function uploadPanels(machine: Machine, weights: ArrayBufferView, outputs: number, words: number): number {
  const panels = machine.allocate(weights.byteLength);
  machine.borrow(() =>
    machine.kernels.packTransposed(panels, machine.upload(weights), words * 4, words, outputs),
  );
  return panels;
}

/** Weights that were stored as int8, unless a sum could overflow. */
function asIntegers(weight: Matrix): Int8Matrix | undefined {
  const stored = asInt8(weight);
  for (let row = 0; stored && row < weight.rows; row++) {
    let total = 0;
    for (let at = row * weight.cols; at < (row + 1) * weight.cols; at++)
      total += Math.abs(stored.integers[at]!);
    if (total * (I16_MAX + 1) > I32_MAX) return;
  }
  return stored;
}
