import { setTaggingOptions } from '../document/options.ts';
import { addKeeper, noteChange, protectWork } from '../storage/keeper.ts';
import { setDictionary, useDictionary } from './store.ts';

/** `mine`, with the lines that another tab added to `base` and without those that it removed. */
export function mergeLines(base: string, mine: string, theirs: string): string {
  if (theirs === base) return mine;
  if (mine === base) return theirs;
  const [before, ours, others] = [base, mine, theirs].map((text) => new Set(text.split('\n')));
  const kept = mine.split('\n').filter((line) => others!.has(line) || !before!.has(line));
  const added = [...others!].filter((line) => !before!.has(line) && !ours!.has(line));
  return [...added, ...kept].join('\n');
}

/** Has the tagging use the dictionary, and keeps it the same in every tab. */
export function keepDictionary(): void {
  let saved = '';
  useDictionary.subscribe(({ entries }) => {
    setTaggingOptions({ dictionary: entries });
    protectWork();
    noteChange();
  });
  addKeeper(async (store, { keys, isEverything }) => {
    if (!isEverything && !keys.includes('dictionary') && useDictionary.getState().source === saved) return;
    const stored = await store.get('dictionary');
    const merged = mergeLines(saved, useDictionary.getState().source, stored ?? saved);
    setDictionary(merged);
    saved = stored ?? saved;
    if (merged === (stored ?? '')) return;
    store.put('dictionary', merged);
    store.whenStored(() => (saved = merged));
  });
}
