export type Reduction = 'sum' | 'mean' | 'token_mean';

/** What the summed loss is divided by. */
export function reductionDivisor(reduction: Reduction, lengths: readonly number[]): number {
  if (reduction === 'mean') return lengths.length;
  return reduction === 'token_mean' ? lengths.reduce((sum, length) => sum + length, 0) : 1;
}
