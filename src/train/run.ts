import type { Model } from '../model/model.ts';
import { withWeights } from '../backends/training/parameters.ts';
import type { TrainingText } from './data/sentences.ts';
import type { Settings } from './settings.ts';
import type { TrainerState } from '../backends/training/trainer.ts';

/** A training run at one moment: all that is needed to go on from there. It is never changed in place. */
export interface Run {
  plan: Plan;
  /** The shapes, vocabulary and tags. The current weights are in `state`. */
  model: Model;
  sentences: Sentences;
  state: TrainerState;
  progress: Progress;
  /** The weights after `progress.bestEpoch`. */
  bestWeights?: Float32Array; // [parameters]
}

export interface Plan {
  settings: Settings;
  /** The name of the model being fine-tuned. */
  base?: string;
  newTypes: string[];
  newTokens: number;
  /** What one tag a token cannot spell: spans that overlap others, and sentences that need a forbidden step. */
  leftOut: { spans: number; sentences: number };
  /** What the caller knows this run's inputs by. */
  source?: string;
}

export interface Sentences {
  train: TrainingText[];
  /** Empty when there were too few sentences to spare any. Scores are then taken on `train`. */
  dev: TrainingText[];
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

/** On the dev set. Ratios run from 0 to 1, and the loss is a token's. */
export interface Evaluation {
  loss: number;
  precision: number;
  recall: number;
  f1: number;
}

export function stepsPerEpoch({ plan, sentences }: Run): number {
  return Math.ceil(sentences.train.length / plan.settings.batchSize);
}

export function totalSteps(run: Run): number {
  return run.plan.settings.epochs * stepsPerEpoch(run);
}

export function currentModel({ model, state }: Run): Model {
  return withWeights(model, state.weights);
}

/** The model of the best epoch so far, with a card that says how it was made. */
export function bestModel({ model, plan, sentences, progress, bestWeights }: Run): Model | undefined {
  const best = progress.epochs[progress.bestEpoch ?? -1];
  if (!best || !bestWeights) return undefined;
  const { train, dev } = sentences;
  const count = ({ length }: unknown[]) =>
    `${length.toLocaleString('en')} sentence${length === 1 ? '' : 's'}`;
  const card = {
    summary: `${plan.base ? `Fine-tuned from ${plan.base}` : 'Trained from scratch'} on ${count(train)}.`,
    // Recall on corrections alone would say little about recall on whole texts.
    ...(dev.some(({ partial }) => !partial) && {
      recall: best.recall,
      measuredOn: `its dev set of ${count(dev)}`,
    }),
    training: { ...plan.settings, steps: best.step },
  };
  return { ...withWeights(model, bestWeights), card };
}
