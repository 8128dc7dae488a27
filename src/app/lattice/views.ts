import type { Lattice } from '../../engine/types.ts';
import { formatPercent } from '../ui/index.ts';
import { formatBrief, formatProbability, formatScore } from './format.ts';
import type { Cell } from './scene.ts';
import type { View } from './store.ts';

/** A score this far behind its column's best has no colour left. */
const SCORE_RANGE = 10;

/** From here on, a cell has no room for the digits that tell scores apart. */
const LARGE = 1e4;

/** A probability this close to 0 or 1 gets no figure, so that the figures mark the doubt. */
export const NEGLIGIBLE = 0.005;

export interface ScoreTable {
  view: View;
  values: number[][]; // [positions, tags]
  peaks: number[]; // [positions] each column's best
  /** Whether cells show their distance from the peak in place of the score. */
  relative: boolean;
}

export function tableOf(lattice: Lattice, view: View): ScoreTable {
  const values = lattice[view];
  const peaks = values.map((column) => Math.max(...column));
  return { view, values, peaks, relative: peaks.some((peak) => Math.abs(peak) >= LARGE) };
}

export function formatShare(probability: number): string {
  return probability < NEGLIGIBLE || probability >= 1 - NEGLIGIBLE ? '' : formatPercent(probability);
}

/** What a cell shows, what it says to a screen reader, and its colour's opacity. A `roomy` cell gets a second decimal. */
export function readCell(
  { view, values, peaks, relative }: ScoreTable,
  { position, tag }: Cell,
  roomy: boolean,
): { text: string; spoken: string; heat: number } {
  const value = values[position]![tag]!;
  if (view === 'marginals') {
    return {
      text: formatShare(value),
      spoken: formatShare(value) || formatProbability(value),
      heat: 0.04 + 0.5 * Math.sqrt(value),
    };
  }
  const behind = value - peaks[position]!;
  const shown = relative ? behind : value;
  const text = roomy && Math.abs(shown) < 100 ? formatScore(shown) : formatBrief(shown);
  const nearness = Math.max(0, 1 + behind / SCORE_RANGE);
  return { text, spoken: text, heat: value === -Infinity ? 0 : 0.04 + 0.5 * nearness ** 4 };
}
