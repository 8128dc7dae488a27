import { classicType } from '../../text/name-types.ts';
import type { KnownName } from '../section.ts';

/** Something in a section that may be masked. Findings may overlap. */
export interface Finding extends KnownName {
  probability: number;
  /** In order of precedence, among findings of one length. */
  source: 'pattern' | 'known' | 'user' | 'rule' | 'model' | 'elsewhere';
  value?: string;
  /** Set where its probability is not to be trusted, so that it is only a near miss. */
  isDoubtful?: boolean;
}

/** A character is masked from these probabilities of lying in a person's name, or another. Chosen on everyday/dev. */
const LIKELY = { person: 0.01, other: 0.3 };
/** A name is masked in every document from this probability. */
export const SURE = 0.75;
/** Below this share of its threshold a guess is not even listed as a near miss. */
const FAINT_SHARE = 0.1;
export const FAINTEST = FAINT_SHARE * LIKELY.person;

export const isPerson = ({ type }: { type: string }): boolean => classicType(type) === 'PER';

export const thresholdOf = (guess: { type: string }): number =>
  isPerson(guess) ? LIKELY.person : LIKELY.other;

export const isFaint = (guess: Pick<Finding, 'type' | 'probability'>): boolean =>
  guess.probability < FAINT_SHARE * thresholdOf(guess);

export const isLikely = (guess: Pick<Finding, 'type' | 'probability' | 'isDoubtful'>): boolean =>
  !guess.isDoubtful && guess.probability >= thresholdOf(guess);
