import type { KnownName } from '../section.ts';

/** Something in a section that may be masked. Findings may overlap. */
export interface Finding extends KnownName {
  probability: number;
  /** In order of precedence, among findings of one length. */
  source: 'pattern' | 'known' | 'user' | 'rule' | 'model' | 'elsewhere';
  value?: string;
}

/** A character is masked from this probability of lying in a name. Chosen on everyday/dev. */
export const LIKELY = 0.1;
/** A name is masked in every document from this probability. Below it, only where it was found. */
export const SURE = 0.75;
/** Below this probability a guess is not even listed as a near miss. */
export const FAINT = 0.005;
