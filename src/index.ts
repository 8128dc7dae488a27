import { browserGpu } from './backends/select.ts';
import { downloadModel } from './model/download.ts';
import { createTaggerOn, type Tagger, type TaggerOptions } from './tagger.ts';

export type {
  DictionaryEntry,
  Entity,
  ExplainOptions,
  Lattice,
  LatticeToken,
  Pin,
  ScoredPath,
} from './engine/types.ts';
export type { InputEffect, LstmTrace, Question, Reading, Why } from './engine/why/types.ts';
export type { Tagger, TaggerOptions, TagOptions } from './tagger.ts';
export { toUtf16 } from './text/offsets.ts';

/** Loads a model on a backend. */
export function createTagger(options?: TaggerOptions): Promise<Tagger> {
  return createTaggerOn({ read: downloadModel, gpu: browserGpu }, options);
}
