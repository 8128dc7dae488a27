// The library as Node imports it: the same as src/index.ts, but it reads files and reaches WebGPU through Dawn.
import { nodePlatform } from './node-platform.ts';
import type { Tagger, TaggerOptions } from './types.ts';
import { createTaggerOn } from './tagger.ts';

export * from './public.ts';

export function createTagger(options?: TaggerOptions): Promise<Tagger> {
  return createTaggerOn(nodePlatform, options);
}
