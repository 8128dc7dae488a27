import type { Span } from '../crf/spans.ts';
import type { Settings } from './settings.ts';

export interface Trial {
  /** How it differs from the settings that ranking started from. */
  changes: Settings;
  f1: number;
}

export const MAX_RANKED_SENTENCES = 100;
const SHOWN = 8;

/** The best few of a ranking, and the trial that changes nothing wherever it came. */
export function shortlist(trials: readonly Trial[]): Trial[] {
  return trials.filter(({ changes }, rank) => rank < SHOWN || Object.keys(changes).length === 0);
}

export interface LabelledText {
  text: string;
  spans: Span[];
}
