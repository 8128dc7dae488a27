import { expectOptions, setTaggingOptions } from '../document/options.ts';
import type { Transaction } from '../storage/database.ts';
import { addKeeper, type News, noteChange, protectWork, synchronise } from '../storage/keeper.ts';
import { usePanel } from '../ui/panel.ts';

type Dictionary = typeof import('./store.ts');

let dictionary: Dictionary | undefined;
let loading: Promise<Dictionary> | undefined;
/** The text that this tab last read or wrote. */
let saved = '';
let isUnread = false;

/** `mine`, with the lines that another tab added to `base` and without those that it removed. */
export function mergeLines(base: string, mine: string, theirs: string): string {
  if (theirs === base) return mine;
  if (mine === base) return theirs;
  const [before, ours, others] = [base, mine, theirs].map((text) => new Set(text.split('\n')));
  const kept = mine.split('\n').filter((line) => others!.has(line) || !before!.has(line));
  const added = [...others!].filter((line) => !before!.has(line) && !ours!.has(line));
  return [...added, ...kept].join('\n');
}

/** Reading a dictionary takes a large table of characters, so its store loads only once there is a use for it. */
export function loadDictionary(): Promise<Dictionary> {
  loading ??= import('./store.ts').then(async (loaded) => {
    const { useDictionary } = (dictionary = loaded);
    function follow(): void {
      setTaggingOptions({ dictionary: useDictionary.getState().entries });
      protectWork();
      noteChange();
    }
    useDictionary.subscribe(({ source }, before) => source !== before.source && follow());
    if (useDictionary.getState().source !== '') follow();
    await synchronise();
    return loaded;
  });
  expectOptions(loading);
  return loading;
}

async function synchroniseDictionary(store: Transaction, { keys, isEverything }: News): Promise<void> {
  isUnread ||= isEverything || keys.includes('dictionary');
  if (!isUnread && (dictionary?.useDictionary.getState().source ?? '') === saved) return;
  const stored = await store.get('dictionary');
  if (!dictionary) return void (stored && loadDictionary());
  isUnread = false;
  const merged = mergeLines(saved, dictionary.useDictionary.getState().source, stored ?? saved);
  dictionary.setDictionary(merged);
  saved = stored ?? saved;
  if (merged === (stored ?? '')) return;
  store.put('dictionary', merged);
  store.whenStored(() => (saved = merged));
}

/** Has the tagging use the dictionary, and keeps it the same in every tab. */
export function keepDictionary(): void {
  addKeeper(synchroniseDictionary);
  usePanel.subscribe(loadDictionary);
}
