import type { Model } from '../model/model.ts';
import { withWeights } from '../backends/training/parameters.ts';
import { countNames, FEWEST_SPANS, type TrainingText } from './data/sentences.ts';
import type { Settings } from './settings.ts';
import type { Lookalike } from './start/lookalikes.ts';
import type { TrainerState } from '../backends/training/trainer.ts';

/** A training run at one moment: all that is needed to go on from there. It is never changed in place. */
export interface Run {
  plan: Plan;
  /** The shapes, vocabulary and tags. The current weights are in `state`. */
  model: Model;
  /** The starting model, with rows for the new tokens: the one whose answers the run is held to. */
  base?: Model;
  sentences: Sentences;
  state: TrainerState;
  progress: Progress;
  /** The weights after `progress.bestEpoch`. */
  bestWeights?: Float32Array; // [parameters]
}

export interface Plan {
  settings: Settings;
  /** How often an epoch goes through the sentences: more than once if they are a handful. */
  passes: number;
  /** The name of the model being fine-tuned. */
  base?: string;
  newTypes: string[];
  droppedTypes: string[];
  /** The dropped types that a new one looks like, and so takes over. */
  replacedTypes?: string[];
  lookalikes: Lookalike[];
  newTokens: number;
  /** What one tag a token cannot spell: spans that overlap others, and sentences that need a forbidden step. */
  leftOut: { spans: number; sentences: number };
  float32?: boolean;
  /** What the caller knows this run's texts and options by, and its starting model. */
  source?: string;
  baseSource?: string;
}

export interface Sentences {
  train: TrainingText[];
  /** Empty when there were too few sentences to spare any. The last epoch is then the best. */
  dev: TrainingText[];
  unlabelled: string[];
}

export interface Progress {
  /** How many steps are done. */
  step: number;
  seconds: number;
  /** The training loss a token, each point over the steps since the one before. */
  curve: { step: number; loss: number }[];
  /** The sums for the next point. */
  pending: { loss: number; tokens: number };
  /** The loss a token at the first step, and its moving average since. */
  trend?: { first: number; recent: number };
  /** The score of the model being fine-tuned. */
  before?: Evaluation;
  epochs: (Evaluation & { step: number })[];
  /** An index into `epochs`. */
  bestEpoch?: number;
}

/** On the dev set or, without one, the training text. Ratios run from 0 to 1, and the loss is a token's. */
export interface Evaluation {
  loss: number;
  precision: number;
  recall: number;
  f1: number;
}

export function stepsPerPass({ plan, sentences }: Run): number {
  return Math.ceil(sentences.train.length / plan.settings.batchSize);
}

export function stepsPerEpoch(run: Run): number {
  return run.plan.passes * stepsPerPass(run);
}

export function totalSteps(run: Run): number {
  return run.plan.settings.epochs * stepsPerEpoch(run);
}

export function currentModel({ model, state }: Run): Model {
  return withWeights(model, state.weights);
}

/** Whether the dev set is large enough for its F1 to mean something. */
export function hasF1({ sentences }: Run): boolean {
  return countNames(sentences.dev) >= FEWEST_SPANS;
}

/** Whether there is text, besides the labelled sentences, on which to hold the model to its old answers. */
export function hasOtherText({ base, sentences }: Run): boolean {
  return !!base && (sentences.unlabelled.length > 0 || base.inputs.some(({ kind }) => kind === 'bigram'));
}
