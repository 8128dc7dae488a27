import { tagsEveryWord } from '../crf/scheme.ts';
import type { SentenceOptions } from '../engine/types.ts';
import type { ModelInfo } from '../model/info.ts';
import type { SplitOptions } from '../text/sentences.ts';

/** Every choice about how text is tagged, as plain data that travels whole to any worker. */
export interface TaggingOptions extends SentenceOptions, SplitOptions {
  /** Whether a name found in one sentence helps find it in the others. */
  document?: boolean;
}

/** By default not for an imported model, which has no card and keeps its framework's answers, nor for a segmenter. */
export function usesOwnNames(
  { document }: TaggingOptions,
  { card, tags }: Pick<ModelInfo, 'card' | 'tags'>,
): boolean {
  return document ?? (card !== undefined && !tagsEveryWord(tags));
}
