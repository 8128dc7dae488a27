import { dsvFormat } from 'd3-dsv';
import { create } from 'zustand';
import { type ParsedDictionary, parseDictionary } from '../../formats/dictionary.ts';
import { nameKey } from '../../text/names.ts';
import type { DictionaryEntry } from '../../engine/types.ts';

/** The user dictionary, as typed and as read. */
export const useDictionary = create<ParsedDictionary & { source: string }>(() => ({
  source: '',
  entries: [],
  problems: [],
}));

export function setDictionary(source: string): void {
  if (source !== useDictionary.getState().source)
    useDictionary.setState({ source, ...parseDictionary(source) });
}

/** Adds a line, in place of any other for the same name. */
export function addToDictionary({ text, type }: DictionaryEntry): void {
  const name = text.replace(/\s*[\r\n]\s*/g, '');
  const isOther = (line: string): boolean =>
    !line.includes(name.slice(0, 1)) ||
    parseDictionary(line).entries.every((entry) => nameKey(entry.text) !== nameKey(name));
  const kept = useDictionary.getState().source.split('\n').filter(isOther).join('\n').trimEnd();
  setDictionary(`${kept}${kept && '\n'}${dsvFormat('\t').formatRow([name, type ?? 'O'])}\n`);
}
