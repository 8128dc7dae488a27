// `zhuanming/core`: the library without the bundled models, so that an app with its own ships neither.
import { browserPlatform } from './browser-platform.ts';
import type { Tagger, TaggerOptions } from './types.ts';
import { createTaggerOn } from './tagger.ts';

export * from './public.ts';

/** Loads a model on a backend. */
export function createTagger(
  options: TaggerOptions & Required<Pick<TaggerOptions, 'model'>>,
): Promise<Tagger> {
  return createTaggerOn(browserPlatform, options);
}
