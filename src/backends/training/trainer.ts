import type { Batch } from '../backend.ts';
import { type Reduction, reductionDivisor } from '../../crf/loss.ts';
import type { Group } from './parameters.ts';

/**
 * A model's weights and optimizer state on a backend, where they stay between steps. It takes any
 * channels, any stack of `lstm` layers with any gate activation, and any dense layers.
 */
export interface Trainer {
  /**
   * One update. Steps take effect in the order of the calls, which may overlap.
   *
   * 1. Forward as at prediction, with dropout (dropout.ts) on the input of every recurrent layer and
   *    on the output of the last.
   * 2. A sentence's loss is log Z minus the log Z of the paths that the bias allows, over its range.
   *    The objective is `lossScale(step)` times the sum of these. So its gradient at an emission is
   *    that scale times (marginal − allowed marginal), and 0 outside the ranges. A hold adds to it.
   * 3. Clipping: every gradient is multiplied by min(1, clip / (norm + 1e-6)), with one L2 norm over all.
   * 4. Adam, with its group's rate and the factors of `adamCorrections(step)`:
   *      m ← β1·m + (1 − β1)·g,  v ← β2·v + (1 − β2)·g²,  w ← w − rate·(m·first) / (√(v·second) + ε).
   *    Embedding rows that the batch does not name keep their w, m and v (see rows.ts).
   *
   * CRF scores at IMPOSSIBLE have a gradient of exactly 0, so they stay forbidden. The same state and
   * steps give the same bits on one backend.
   */
  step(step: Step): Promise<StepResult>;
  /** A copy of the state after every step called so far. */
  read(): Promise<TrainerState>;
  dispose(): void;
}

/** Three vectors laid out by `layoutOf(model)`. All values are finite. */
export interface TrainerState {
  weights: Float32Array; // [parameters]
  firstMoments: Float32Array; // [parameters] Adam's m
  secondMoments: Float32Array; // [parameters] Adam's v
}

export interface Step {
  batch: Batch;
  /** −∞ forbids a cell, and 0 allows it. A whole label allows one tag a position. Every sentence keeps a legal path. */
  bias: Float32Array; // [positions, tags]
  hold?: Hold;
  reduction: Reduction;
  /** Counts from 1. With `seed`, it decides the dropout. */
  number: number;
  seed: number;
  /** The share of values dropped, in [0, 1). */
  dropout: number;
  /** The largest gradient norm; finite. */
  clip: number;
  rates: Record<Group, number>;
}

/**
 * Pulls the marginals toward another model's. At each position the held cells should share their probability
 * as `marginals` does, so each adds to the gradient at its emission
 *   lossScale(step) × weight × (its marginal − its target × the sum of the held cells' marginals).
 * It adds nothing to the losses, or to the gradient of the CRF's own scores.
 */
export interface Hold {
  /** The targets, which add up to 1 at a position. A cell that is not held has `UNHELD`. */
  marginals: Float32Array; // [positions, tags]
  weight: number;
}

export const UNHELD = -1;

export interface StepResult {
  /** Before the update, and unreduced. */
  losses: Float64Array; // [sentences]
  /** Before clipping. */
  gradientNorm: number;
}

export const ADAM = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 } as const;

/** The factors that undo the moments' bias towards their starting value of 0. */
export function adamCorrections({ number }: Pick<Step, 'number'>): { first: number; second: number } {
  return { first: 1 / (1 - ADAM.beta1 ** number), second: 1 / (1 - ADAM.beta2 ** number) };
}

/** What the reduction multiplies each sentence's loss by. */
export function lossScale({ batch: { ranges }, reduction }: Pick<Step, 'batch' | 'reduction'>): number {
  const lengths = [...ranges].filter((_, index) => index % 2);
  return 1 / reductionDivisor(reduction, lengths);
}
