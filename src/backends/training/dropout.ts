import type { Step } from './trainer.ts';

/** Chris Wellons's "lowbias32": a bijection of u32 that WGSL and WASM SIMD can also compute. */
export function hash(value: number): number {
  let x = value >>> 0;
  x = Math.imul(x ^ (x >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

/**
 * Dropout on one [positions, width] tensor. It has no state, so the backward pass recomputes it, and
 * every backend drops the same values: see `dropoutFactor`.
 */
export interface Dropout {
  key: number; // u32
  threshold: number; // u32; 0 keeps everything
  scale: number;
}

/** Site l is the input of recurrent layer l, and the site after them is the last one's output. */
export function dropoutAt(step: Pick<Step, 'seed' | 'number' | 'dropout'>, site: number): Dropout {
  return {
    key: hash(hash(hash(step.seed) + step.number) + site),
    threshold: Math.floor(step.dropout * 2 ** 32),
    scale: 1 / (1 - step.dropout),
  };
}

/** The factor of the value at `index` = position × width + column, in the batch's order and the model's widths. */
export function dropoutFactor({ key, threshold, scale }: Dropout, index: number): number {
  return hash(key + index) >= threshold ? scale : 0;
}
