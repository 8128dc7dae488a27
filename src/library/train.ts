// `zhuanming/train`, for browsers.
import { BUNDLED_MODELS } from '../model/bundled.ts';
import { browserPlatform } from './browser-platform.ts';
import { type Trained, type TrainingText, trainOn, type TrainOptions } from './training.ts';

export type { Report, Trained, TrainingText, TrainOptions } from './training.ts';

/** Trains a model on labelled texts, or fine-tunes one. */
export function train(texts: readonly TrainingText[], options?: TrainOptions): Promise<Trained> {
  return trainOn({ ...browserPlatform, bundled: BUNDLED_MODELS }, texts, options);
}
