import { browserPlatform } from './library/browser-platform.ts';
import type { Tagger, TaggerOptions } from './library/types.ts';
import { createTaggerOn } from './library/tagger.ts';
import { BUNDLED_MODELS } from './model/bundled.ts';

export * from './library/public.ts';

/** Loads a model on a backend. */
export function createTagger(options?: TaggerOptions): Promise<Tagger> {
  return createTaggerOn({ ...browserPlatform, bundled: BUNDLED_MODELS }, options);
}
