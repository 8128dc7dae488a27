// `zhuanming/train`, as Node imports it.
import { nodePlatform } from './node-platform.ts';
import { type Trained, type TrainingText, trainOn, type TrainOptions } from './training.ts';

export function train(texts: readonly TrainingText[], options?: TrainOptions): Promise<Trained> {
  return trainOn(nodePlatform, texts, options);
}
