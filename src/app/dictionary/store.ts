import { create } from 'zustand';
import { type ParsedDictionary, parseDictionary, withEntry } from '../../formats/dictionary.ts';
import type { DictionaryEntry } from '../../engine/types.ts';

/** The user dictionary, as typed and as read. */
export const useDictionary = create<ParsedDictionary & { source: string }>(() => ({
  source: '',
  entries: [],
  problems: [],
  notices: [],
}));

export function setDictionary(source: string): void {
  if (source !== useDictionary.getState().source)
    useDictionary.setState({ source, ...parseDictionary(source) });
}

/** Adds a line, in place of any other for the same name. Throws if the entry cannot be written. */
export function addToDictionary(entry: DictionaryEntry): void {
  setDictionary(withEntry(useDictionary.getState().source, entry));
}
