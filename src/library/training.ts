import type { BackendChoice } from '../backends/select.ts';
import type { Problem } from '../errors.ts';
import type { ModelSource } from '../model/bundled.ts';
import { codePointLength } from '../text/offsets.ts';
import type { TrainingText } from '../train/data/sentences.ts';
import { divergenceOf, trainModel } from '../train/index.ts';
import type { Report } from '../train/report.ts';
import { totalSteps } from '../train/run.ts';
import { type Architecture, RANGES, SCHEMES, type Settings } from '../train/settings.ts';
import {
  arrayOf,
  BOOLEAN,
  check,
  checkOptions,
  FUNCTION,
  isObject,
  NUMBER,
  oneOf,
  type Rule,
  STRING,
  TAG_OPTIONS,
  TAGGER_OPTIONS,
} from './arguments.ts';
import { fetchModel, type Platform } from './platform.ts';

export type { Report, TrainingText };

export interface TrainOptions extends Partial<Settings & Architecture> {
  /** The model to fine-tune. Without one, a model starts from scratch. */
  from?: ModelSource;
  name?: string;
  dev?: readonly TrainingText[];
  onlyMyTypes?: boolean;
  float32?: boolean;
  backend?: BackendChoice;
  signal?: AbortSignal;
  /** Counts steps. */
  onProgress?: (progress: { done: number; total: number }) => void;
  onNotice?: (notice: Problem) => void;
}

export interface Trained {
  /** A model file, which `createTagger` takes as it is. */
  model: Uint8Array<ArrayBuffer>;
  report: Report;
}

function isTrainingText(value: unknown): boolean {
  if (!isObject(value) || typeof value.text !== 'string' || !Array.isArray(value.spans)) return false;
  const length = codePointLength(value.text);
  return value.spans.every(
    (span: Partial<TrainingText['spans'][number]> | null) =>
      [span?.start, span?.end].every(Number.isInteger) &&
      0 <= span!.start! &&
      span!.start! < span!.end! &&
      span!.end! <= length &&
      (span!.type === null || (typeof span!.type === 'string' && span!.type !== '')),
  );
}

const TEXTS = arrayOf(
  isTrainingText,
  '{ text, spans: [{ start, end, type }] }, with each span inside its text in code points',
);

const OPTIONS: Record<string, Rule> = {
  from: TAGGER_OPTIONS.model,
  name: STRING,
  dev: TEXTS,
  onlyMyTypes: BOOLEAN,
  float32: BOOLEAN,
  backend: TAGGER_OPTIONS.backend,
  signal: TAG_OPTIONS.signal,
  onProgress: FUNCTION,
  onNotice: FUNCTION,
  scheme: oneOf(SCHEMES),
  ...Object.fromEntries(Object.keys(RANGES).map((name) => [name, NUMBER])),
};

export async function trainOn(
  platform: Platform,
  texts: readonly TrainingText[],
  options: TrainOptions = {},
): Promise<Trained> {
  check('the texts', texts, TEXTS);
  checkOptions('train', options, OPTIONS);
  const { from, name = 'model', dev, onlyMyTypes, float32, backend, signal, onProgress, onNotice } = options;
  const base = from === undefined ? undefined : await fetchModel(platform, from);
  let total = 0;
  const { end, run, trained } = await trainModel(
    { name, train: texts, dev, base, onlyMyTypes, float32, options },
    {
      backend,
      gpu: platform.gpu,
      signal,
      documents: texts.map(({ text }) => text),
      onNotice,
      onStart: (planned) => void (total = totalSteps(planned)),
      onProgress: ({ step }) => onProgress?.({ done: step, total }),
    },
  );
  signal?.throwIfAborted();
  if (end === 'diverged') throw divergenceOf(run);
  return { model: trained!.file, report: trained!.report };
}
