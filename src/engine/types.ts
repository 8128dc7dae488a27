import type { Span } from '../crf/spans.ts';
import type { PatternType } from '../patterns/index.ts';
import type { Range } from '../text/ranges.ts';
import type { LstmTrace, Question, Why } from './why/types.ts';

/** Offsets are in code points, end exclusive, into the text as given. */
export interface Entity {
  start: number;
  end: number;
  type: string;
  text: string;
  /** The model's exact probability of this span with this type; 1 for the other sources. */
  confidence: number;
  source: 'model' | 'dictionary' | 'pattern' | 'user';
  /** What a pattern's match means, such as `2023-11-05`. */
  value?: string;
}

/** A span that the user settled. A null type says that no entity is there. */
export interface Correction {
  start: number;
  end: number;
  type: string | null;
}

/** A name to force wherever it occurs or, with a null type, to forbid. */
export interface DictionaryEntry {
  text: string;
  type: string | null;
}

/** An occurrence of a name that was found elsewhere in the document. */
export type Hint = Span;

/** One sequence to tag. Its ranges are in order, do not overlap, and count from the start of `text`. */
export interface Sentence {
  text: string;
  corrections?: readonly Correction[];
  /** Stretches that hold no entity but their corrections. */
  checked?: readonly Range[];
  hints?: readonly Hint[];
  /** Where a long sentence was cut, the text that the model also reads. An entity may reach into it. */
  before?: string;
  after?: string;
}

export interface SentenceOptions {
  /** Indexed on first use, so pass the same array each time. */
  dictionary?: readonly DictionaryEntry[];
  /** The patterns to find as well. */
  find?: 'all' | readonly PatternType[];
  /** Asks for `probabilities`, down to this one. */
  probabilityFloor?: number;
}

/** What is known of a stretch before the model reads it. The source `document` is a hint; the others bind. */
export interface Override extends Correction {
  source: 'user' | 'dictionary' | 'pattern' | 'document';
  /** The index of the dictionary's entry. */
  entry?: number;
  value?: string;
}

/** How likely a token is to lie in an entity of this type. */
export interface TypeProbability extends Span {
  probability: number;
}

export interface TaggedSentence {
  entities: Entity[];
  tokenCount: number;
  /** The [start, end] of each token that the vocabulary lacks. */
  unknown: [number, number][];
  /** Each dictionary match that applied: its entry, by index, and where it starts. */
  dictionaryHits: { entry: number; start: number }[];
  probabilities?: TypeProbability[];
}

/** Holds a position to a tag, given by name or by index. */
export interface Pin {
  position: number;
  tag: string | number;
}

export interface ExplainOptions extends SentenceOptions, Omit<Sentence, 'text'> {
  pins?: readonly Pin[];
  /** How many of the best paths to list; 1 by default. */
  nbest?: number;
  /** Forbids the steps that the tag scheme does not allow. */
  enforceScheme?: boolean;
  /** Asks for `why`, which takes no account of the pins. */
  why?: Question;
  /** Asks for `lstm`. */
  lstm?: boolean;
}

export interface LatticeToken {
  text: string;
  start: number;
  end: number;
  unknown: boolean;
  /** Set on the empty tokens that a model adds and its CRF sees. */
  added?: 'padding' | 'begin' | 'end';
}

export interface ScoredPath {
  tags: string[]; // [positions]
  score: number;
  /** Among all paths, pinned or not: exp(score − logZ). */
  probability: number;
  entities: Entity[];
}

/** Every score behind one sentence's tags. −∞ marks the impossible. */
export interface Lattice {
  text: string;
  tokens: LatticeToken[]; // [positions]
  tags: string[];
  transitions: number[][]; // [from, to]
  start: number[]; // [tags]
  end: number[]; // [tags]
  emissions: number[][]; // [positions, tags]
  /** The corrections, dictionary matches, patterns and hints that apply, by position. */
  overrides: Override[];
  /** What they add to the emissions. Every score below includes it. */
  bias: number[][]; // [positions, tags]
  /** This and the next four tables count only the paths that pass through the pins. */
  viterbi: number[][]; // [positions, tags]
  /** −1 where there is no previous tag. */
  backPointers: number[][]; // [positions, tags]
  forward: number[][]; // [positions, tags]
  backward: number[][]; // [positions, tags]
  marginals: number[][]; // [positions, tags]
  /** Over all paths, pinned or not. */
  logZ: number;
  /** How far the best pinned path trails the best of all; 0 without pins. */
  pinCost: number;
  /** The best paths through the pins, best first. */
  paths: ScoredPath[];
  why?: Why;
  lstm?: LstmTrace;
}
