import { create } from 'zustand';
import type { Layer } from '../../document/editing/annotations.ts';
import type { TaggingOptions } from '../../document/options.ts';
import { tagsEveryWord } from '../../crf/scheme.ts';
import { useEngine } from '../engine/store.ts';

/** What every document is tagged with. Whether lines are joined is each document's own choice. */
export const useTaggingOptions = create<Pick<TaggingOptions, 'dictionary' | 'find' | 'document'>>(() => ({}));

export const setTaggingOptions = useTaggingOptions.setState;

let arriving: Promise<unknown> | undefined;

/** Says that an option, such as a stored dictionary, is set once `arrival` resolves. */
export const expectOptions = (arrival: Promise<unknown>): void => void (arriving = arrival);

export const untilOptionsArrive = async (): Promise<unknown> => arriving;

/** The corrections that apply to the model in use. */
export function currentLayer(): Layer {
  const { model } = useEngine.getState();
  return model && tagsEveryWord(model.tags) ? 'words' : 'entities';
}
