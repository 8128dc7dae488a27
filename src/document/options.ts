import { tagsEveryWord } from '../crf/scheme.ts';
import type { SentenceOptions } from '../engine/types.ts';
import { isImported, type ModelInfo } from '../model/info.ts';
import type { SplitOptions } from '../text/sentences.ts';

/** Every choice about how text is tagged, as plain data that travels whole to any worker. */
export interface TaggingOptions extends SentenceOptions, SplitOptions {
  /** Whether a name found in one sentence helps find it in the others. */
  document?: boolean;
}

/** How many pieces on either side a name reaches. Counting pieces, not characters, keeps it still under typing. */
export const REACH = 200;

export function usesOwnNames({ document }: TaggingOptions, model: Pick<ModelInfo, 'card' | 'tags'>): boolean {
  return document ?? (!isImported(model) && !tagsEveryWord(model.tags));
}
