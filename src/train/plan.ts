import { parseScheme } from '../crf/scheme.ts';
import type { Model } from '../model/model.ts';
import { Labeller } from './data/examples.ts';
import { holdOut, trainingSentences, type TrainingText, typesOf } from './data/sentences.ts';
import { initialState } from '../backends/training/parameters.ts';
import { seededRandom } from './random.ts';
import type { Run } from './run.ts';
import {
  type Architecture,
  DEFAULT_ARCHITECTURE,
  defaultSettings,
  type Settings,
  withChoices,
} from './settings.ts';
import { extendModel } from './start/extend.ts';
import { freshModel } from './start/fresh.ts';
import type { Embeddings } from './start/word2vec.ts';

export interface RunRequest {
  /** The new model's name. */
  name: string;
  train: readonly TrainingText[];
  /** Held out of `train` if absent. */
  dev?: readonly TrainingText[];
  /** The model to fine-tune. Without one, a model starts from scratch. */
  base?: Model;
  embeddings?: Embeddings;
  options?: Partial<Settings & Architecture>;
  source?: string;
}

/** A run at step 0. Throws, naming the cause, if the texts or options leave nothing to learn. */
export async function planRun({
  name,
  base,
  embeddings,
  options = {},
  source,
  ...texts
}: RunRequest): Promise<Run> {
  const { sentences: all, spansLeftOut } = trainingSentences(texts.train);
  const { seed } = withChoices(defaultSettings(all.length, !!base), options);
  let { train, dev } = texts.dev
    ? { train: all, dev: trainingSentences(texts.dev).sentences }
    : holdOut(all, seed);
  if (!all.some(({ spans }) => spans.some(({ type }) => base || type !== null))) {
    throw new Error('The training text has no labelled spans, so there is nothing to learn.');
  }
  if (texts.dev && dev.length === 0) throw new Error('The dev set has no sentences.');
  // A type whose only examples were held out could never be learnt.
  const learnable = new Set<string | null>([null, ...typesOf(train)]);
  const isSpare = ({ spans }: TrainingText) => spans.every(({ type }) => learnable.has(type));
  if (!texts.dev) [train, dev] = [train.concat(dev.filter((held) => !isSpare(held))), dev.filter(isSpare)];

  if (embeddings && options.embedding && options.embedding !== embeddings.width) {
    throw new Error(
      `Expected embeddings of width ${options.embedding}, but the file's are ${embeddings.width} wide.`,
    );
  }
  const model = base
    ? extendModel(base, train)
    : freshModel(train, withChoices(DEFAULT_ARCHITECTURE, options), seededRandom(seed, 0), embeddings);

  const labeller = await Labeller.create(model, train);
  const isPossible = (sentence: TrainingText) => labeller.isPossible(labeller.exampleOf(sentence));
  const sentences = base ? { train: train.filter(isPossible), dev: dev.filter(isPossible) } : { train, dev };
  if (sentences.train.length === 0) throw new Error(`${base?.name} forbids the tags that these labels need.`);

  const oldTypes = parseScheme(base?.tags ?? []).tagsOfType;
  return {
    plan: {
      settings: withChoices(defaultSettings(sentences.train.length, !!base), options),
      base: base?.name,
      newTypes: [...parseScheme(model.tags).tagsOfType.keys()].filter((type) => !oldTypes.has(type)),
      newTokens: model.vocabulary.size - (base?.vocabulary.size ?? 0),
      leftOut: {
        spans: spansLeftOut,
        sentences: train.length + dev.length - sentences.train.length - sentences.dev.length,
      },
      source,
    },
    model: { ...model, name, card: undefined },
    sentences,
    state: initialState(model),
    progress: { step: 0, seconds: 0, curve: [], pending: { loss: 0, tokens: 0 }, epochs: [] },
  };
}
