import { hash } from '../backends/training/dropout.ts';

/** Uniform in [0, 1). */
export type Random = () => number;

/** A stream of its own for each list of integers, such as a seed and an epoch. */
export function seededRandom(...keys: number[]): Random {
  const key = keys.reduce((mixed, next) => hash(mixed + next), 1);
  let count = 0;
  return () => hash(key ^ hash(++count)) / 2 ** 32;
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [result[last], result[other]] = [result[other]!, result[last]!];
  }
  return result;
}

/** Values between −bound and bound. */
export function uniform(length: number, bound: number, random: Random): Float32Array {
  return new Float32Array(length).map(() => (2 * random() - 1) * bound);
}
