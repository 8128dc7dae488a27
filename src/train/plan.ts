import { initialState } from '../backends/training/parameters.ts';
import { parseScheme } from '../crf/scheme.ts';
import type { Problem } from '../errors.ts';
import type { Model } from '../model/model.ts';
import { Labeller } from './data/examples.ts';
import {
  holdOut,
  trainingSentences,
  type TrainingText,
  typesOf,
  unlabelledSentences,
} from './data/sentences.ts';
import { problems } from './problems.ts';
import { seededRandom } from './random.ts';
import { hasOtherText, type Run } from './run.ts';
import {
  type Architecture,
  DEFAULT_ARCHITECTURE,
  defaultSettings,
  passesAnEpoch,
  type Settings,
  withChoices,
} from './settings.ts';
import { withNewTokens, withOnlyTypes, withNewTypes } from './start/extend.ts';
import { freshModel } from './start/fresh.ts';
import { findLookalikes } from './start/lookalikes.ts';
import type { Embeddings } from './start/word2vec.ts';

export interface RunRequest {
  /** The new model's name. */
  name: string;
  /** A partial text without spans is unlabelled: there, the model is held to its old answers. */
  train: readonly TrainingText[];
  /** Held out of `train` if absent. */
  dev?: readonly TrainingText[];
  /** The model to fine-tune. Without one, a model starts from scratch. */
  base?: Model;
  embeddings?: Embeddings;
  options?: Partial<Settings & Architecture>;
  /** Drops the types of `base` that the labels do not use. */
  onlyMyTypes?: boolean;
  /** Writes the weights in full, and not as int8. */
  float32?: boolean;
  /** What the caller knows the texts and options by, and the starting model. */
  source?: string;
  baseSource?: string;
}

/** A run at step 0. Throws, naming the cause, if the texts or options leave nothing to learn. */
export async function planRun(request: RunRequest): Promise<Run> {
  const { name, options = {}, float32, source, baseSource } = request;
  const isTuning = request.base !== undefined;
  const { sentences: all, spansLeftOut } = trainingSentences(request.train);
  const { seed } = withChoices(defaultSettings(all.length, isTuning), options);
  const { train, dev } = request.dev
    ? { train: all, dev: trainingSentences(request.dev).sentences }
    : holdOut(all, seed);
  if (
    !all.some(
      ({ spans, checked }) => (isTuning && checked) || spans.some(({ type }) => isTuning || type !== null),
    )
  )
    throw problems.error('nothingToLearn');
  if (!isTuning && all.every(({ partial }) => partial)) throw problems.error('correctionsNeedModel');
  if (request.dev && dev.length === 0) throw problems.error('emptyDev');

  const base = request.base && withNewTokens(request.base, train);
  const model = base ? modelToTune(base, train, request) : modelFromScratch(train, seed, request);
  const labeller = await Labeller.create(model, train);
  const isPossible = (sentence: TrainingText) => !base || labeller.isPossible(labeller.exampleOf(sentence));
  const sentences = {
    train: train.filter(isPossible),
    dev: dev.filter(isPossible),
    unlabelled: base ? unlabelledSentences(request.train, seed) : [],
  };
  if (sentences.train.length === 0) throw problems.error('allForbidden', { model: base!.name });

  const settings = withChoices(defaultSettings(sentences.train.length, isTuning), options);
  const [oldTypes, types] = [base?.tags ?? [], model.tags].map((tags) => [
    ...parseScheme(tags).tagsOfType.keys(),
  ]);
  const newTypes = types!.filter((type) => !oldTypes!.includes(type));
  const lookalikes = base ? await findLookalikes(base, sentences.train, newTypes) : [];
  return {
    plan: {
      settings,
      passes: base ? passesAnEpoch(sentences.train.length, settings) : 1,
      base: base?.name,
      newTypes,
      droppedTypes: oldTypes!.filter((type) => !types!.includes(type)),
      replacedTypes: lookalikes.map(({ oldType }) => oldType).filter((type) => !types!.includes(type)),
      lookalikes: lookalikes.filter(({ oldType }) => types!.includes(oldType)),
      newTokens: model.vocabulary.size - (request.base?.vocabulary.size ?? 0),
      leftOut: {
        spans: spansLeftOut,
        sentences: train.length + dev.length - sentences.train.length - sentences.dev.length,
      },
      float32,
      source,
      baseSource,
    },
    model: { ...model, name, card: undefined },
    base,
    sentences,
    state: initialState(model),
    progress: { step: 0, seconds: 0, curve: [], pending: { loss: 0, tokens: 0 }, epochs: [] },
  };
}

/** What the user should know before a run. */
export function noticesOf(run: Run): Problem[] {
  const { base: model = '', leftOut, lookalikes } = run.plan;
  return [
    leftOut.spans > 0 && problems.notice('spansLeftOut', { spans: leftOut.spans }),
    leftOut.sentences > 0 && problems.notice('sentencesLeftOut', { sentences: leftOut.sentences, model }),
    ...lookalikes.map((lookalike) => problems.notice('lookalike', { ...lookalike, model })),
    run.base && !hasOtherText(run) && problems.notice('noOtherText', { model }),
  ].filter((notice) => !!notice);
}

function modelToTune(base: Model, train: readonly TrainingText[], { onlyMyTypes }: RunRequest): Model {
  const other = base.recurrent.find(({ cell }) => cell !== 'lstm');
  if (other) throw problems.error('notLstm', { model: base.name, cell: other.cell });
  const model = withNewTypes(base, train);
  return onlyMyTypes ? withOnlyTypes(model, typesOf(train)) : model;
}

function modelFromScratch(
  train: readonly TrainingText[],
  seed: number,
  { options = {}, embeddings }: RunRequest,
): Model {
  if (embeddings && options.embedding && options.embedding !== embeddings.width) {
    throw problems.error('embeddingWidth', { expected: options.embedding, actual: embeddings.width });
  }
  return freshModel(train, withChoices(DEFAULT_ARCHITECTURE, options), seededRandom(seed, 0), embeddings);
}
