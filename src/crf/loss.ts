import type { Crf, Rows } from './crf.ts';
import { logPartition } from './forward.ts';
import { pathScore } from './score.ts';

export type Reduction = 'sum' | 'mean' | 'token_mean';

/** log Z minus the gold path's score. */
export function negativeLogLikelihood(emissions: Rows, crf: Crf, gold: ArrayLike<number>): number {
  return logPartition(emissions, crf) - pathScore(emissions, crf, gold);
}

/** What the summed loss is divided by. */
export function reductionDivisor(reduction: Reduction, lengths: readonly number[]): number {
  if (reduction === 'mean') return lengths.length;
  return reduction === 'token_mean' ? lengths.reduce((sum, length) => sum + length, 0) : 1;
}
