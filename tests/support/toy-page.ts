import type { Page } from 'playwright-core';
import { trainModel } from '../../src/train/index.ts';
import { TINY, toyCorpus } from '../train/corpus.ts';
import type { PageOptions } from './browser.ts';
import { openWithKnownModels } from './page.ts';

const toy = trainModel({ name: 'ner', train: toyCorpus(80), options: TINY }, { backend: 'wasm' });

/** Opens the page with a tiny trained `ner`, which finds the toy corpus's people and places and fine-tunes in a moment. */
export async function openWithToyModel(options?: PageOptions) {
  const body = Buffer.from((await toy).trained.file);
  const prepare = (page: Page) =>
    page.context().route('**/models/ner.safetensors', (route) => route.fulfill({ body }));
  return openWithKnownModels({ ...options, prepare });
}
