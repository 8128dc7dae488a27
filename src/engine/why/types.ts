import type { Entity, Override } from '../types.ts';

/** Asks about a stretch of the sentence, in code points: as one name of this type or, with null, as no name. */
export interface Question {
  start: number;
  end: number;
  type: string | null;
}

/** One way to read a stretch of the sentence. */
export interface Reading {
  start: number;
  end: number;
  text: string;
  /** The names in the stretch. The rest of it is no name. */
  names: Pick<Entity, 'start' | 'end' | 'type' | 'text'>[];
  /** The total probability of the paths that read the stretch exactly so. */
  probability: number;
  /** The best of those paths; absent if there is none. */
  tags?: string[]; // [positions]
}

/** One of the network's inputs, and what hiding it does. */
export interface InputEffect {
  kind: 'token' | 'bigram' | 'word';
  start: number;
  end: number;
  text: string;
  /** How far the reading's log odds fall when this input alone is hidden: positive if it speaks for the reading. */
  effect: number;
  /** The reading's probability with this input hidden. */
  probabilityWithout: number;
  /** Set on a token that the vocabulary lacks. It is hidden already, so its effect is 0. */
  unknown?: true;
  /** The types under which the word list has this word, if the model's card names its groups. */
  listedAs?: string[];
}

/** Knowledge from outside the model that touches the stretch. A null type says that no name is there. */
export interface Decision {
  start: number;
  end: number;
  text: string;
  type: string | null;
  source: Override['source'];
}

/** The answer to a question. Where `decidedBy` lists anything, its figures are the model's own, with no override at all. */
export interface Why {
  asked: Reading;
  /** log(p / (1 − p)) of the asked reading, exact even where p rounds to 0 or 1. */
  logOdds: number;
  /** How the best path without the asked reading reads the same place; absent if there is no such path. */
  rival?: Reading;
  /** The asked reading's best path minus the rival's, as two sums. Start and end scores count as transitions. */
  gap?: { emissions: number; transitions: number };
  decidedBy: Decision[];
  /** The asked reading's probability with every override, if `decidedBy` lists hints and nothing else. */
  hintedProbability?: number;
  /** Strongest first. Empty if the reading is impossible or has no rival. */
  inputs: InputEffect[];
}

export type GateName = 'input' | 'forget' | 'output' | 'reset' | 'update';

/** How far one gate is open along the sentence, from 0 to 1. */
export interface GateTrace {
  name: GateName;
  means: number[]; // [positions]
  units: Float64Array[]; // [positions, units]
}

/** The three terms whose sum is each emission. */
export interface EmissionShares {
  /** From the last layer's pass that comes from the left. */
  left: number[][]; // [positions, tags]
  /** From the pass that comes from the right; absent if the model has none. */
  right?: number[][]; // [positions, tags]
  bias: number[]; // [tags]
}

/** What happens between the tokens and the emissions. */
export interface LstmTrace {
  /** Each position's input: every channel's vector, end to end. */
  vectors: Float64Array[]; // [positions, width]
  gates: GateTrace[][][]; // [layers, directions, gates]
  /** Absent if a dense layer is not linear, since the emission is then no such sum. */
  shares?: EmissionShares;
}
