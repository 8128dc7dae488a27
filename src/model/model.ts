import type { TextRules } from '../text/rules.ts';
import type { Ids } from './ids.ts';
import type { Matrix } from './matrix.ts';

/** A recurrent tagger, free of any framework's conventions. docs/model-file.md specifies each part. */
export interface Model {
  name: string;
  card?: ModelCard;
  text: TextRules;
  vocabulary: ReadonlyMap<string, number>;
  inputs: Channel[];
  recurrent: RecurrentLayer[];
  dense: DenseLayer[];
  crf: CrfWeights;
  tags: string[];
}

export interface ModelCard {
  summary?: string;
  /** Entity recall from 0 to 1, on the data that `measuredOn` names. */
  recall?: number;
  measuredOn?: string;
  [other: string]: unknown;
}

export const LIMITS = {
  units: 1024,
  layers: 4,
  tags: 256,
  channels: 16,
  padding: 4096,
  magnitude: 1e9,
  fileBytes: 2 ** 30,
} as const;

export const CHANNEL_KINDS = ['token', 'bigram', 'wordList', 'wordBoundary'] as const;

/** One input: a bag of ids at each position, whose rows of `embedding` [ids, width] are summed. */
export type Channel = { embedding: Matrix } & (
  | { kind: 'token' | 'wordBoundary' }
  | { kind: 'bigram'; pairs: Ids /* [bigrams, 2] token ids */ }
  | ({ kind: 'wordList' } & WordList)
);

export interface WordList {
  words: Ids; // [Σ lengths] token ids
  lengths: Ids; // [words]
  groups: Ids; // [words]
}

/** Gates a unit, in the order i f g o (lstm), r z n (both GRUs) and i g o (coupledLstm). */
export const GATE_COUNTS = { lstm: 4, gru: 3, gruResetBefore: 3, coupledLstm: 3 } as const;
export type Cell = keyof typeof GATE_COUNTS;

/** The hard sigmoids are clip(x/5 + ½) and clip(x/6 + ½). */
export const GATE_ACTIVATIONS = ['sigmoid', 'hardSigmoid5', 'hardSigmoid6'] as const;
export type GateActivation = (typeof GATE_ACTIVATIONS)[number];

export interface RecurrentLayer {
  cell: Cell;
  gateActivation: GateActivation;
  /** Forward, then backward if there is one. Their outputs are concatenated. */
  directions: Direction[];
}

export interface Direction {
  input: Matrix; // [gates × units, inputs]
  hidden: Matrix; // [gates × units, units]
  bias: Float32Array; // [gates × units]
  /** `gru` only: n = tanh(x·Wn + bn + r ∘ (h·Un + candidateBias)). */
  candidateBias?: Float32Array; // [units]
  /** `coupledLstm` only: the previous cell into i, then the new cell into o. */
  peephole?: Matrix; // [2 × units, units]
}

export const DENSE_ACTIVATIONS = ['linear', 'tanh', 'relu', 'sigmoid'] as const;
export type DenseActivation = (typeof DENSE_ACTIVATIONS)[number];

export interface DenseLayer {
  activation: DenseActivation;
  weight: Matrix; // [outputs, inputs]
  bias: Float32Array; // [outputs]
}

/** Maximised. −∞ forbids a step. */
export interface CrfWeights {
  transitions: Matrix; // [from, to]
  start: Float32Array; // [tags]
  end: Float32Array; // [tags]
}

export function unitsOf(layer: RecurrentLayer): number {
  return layer.directions[0]!.hidden.cols;
}

export function outputWidth(layer: RecurrentLayer): number {
  return unitsOf(layer) * layer.directions.length;
}

export function inputWidth(model: Pick<Model, 'inputs'>): number {
  return model.inputs.reduce((width, channel) => width + channel.embedding.cols, 0);
}
