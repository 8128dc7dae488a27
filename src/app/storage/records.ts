// Records that are written whole. Every tab holds them all, and the last one written stands.
import type { StoreApi } from 'zustand';
import type { Transaction } from './database.ts';
import { addKeeper, type News, noteChange } from './keeper.ts';
import type { SmallRecords } from './layout.ts';

type Key = keyof SmallRecords;
type Kind = Key extends `${infer Prefix}:${string}` ? Prefix : never;
type Value<Name extends Kind> = SmallRecords[`${Name}:${string}`];

const KINDS: Kind[] = ['setting', 'model', 'training'];

const records = new Map<Key, unknown>();
/** An undefined value is a record to remove. */
const unsaved = new Map<Key, unknown>();
const followers: { kind: Kind; follow(): void }[] = [];

function remember(key: Key, value: unknown): void {
  if (value === undefined) records.delete(key);
  else records.set(key, value);
}

/** Stores a record or, without a value, removes it. While nothing can be kept, it waits. */
export function keepRecord<Name extends Key>(key: Name, value?: SmallRecords[Name]): void {
  remember(key, value);
  unsaved.set(key, value);
  noteChange();
}

/** The records of a kind, by the rest of their keys. */
export function recordsOf<Name extends Kind>(kind: Name): Map<string, Value<Name>> {
  const ofKind = [...records].filter(([key]) => key.startsWith(`${kind}:`));
  return new Map(ofKind.map(([key, value]) => [key.slice(kind.length + 1), value as Value<Name>]));
}

/** Gives `follow` the records of a kind now, and again whenever another tab changes one. */
export function followRecords<Name extends Kind>(
  kind: Name,
  follow: (records: Map<string, Value<Name>>) => void,
): void {
  followers.push({ kind, follow: () => follow(recordsOf(kind)) });
  follow(recordsOf(kind));
}

export const storedSetting = <Setting>(name: string): Setting | undefined =>
  records.get(`setting:${name}`) as Setting | undefined;

/** Stores what `select` gives whenever it changes. Each tab goes on with its own settings. */
export function keepSetting<State>(
  name: string,
  store: StoreApi<State>,
  select: (state: State) => unknown,
): void {
  store.subscribe((state, before) => {
    if (select(state) !== select(before)) keepRecord(`setting:${name}`, select(state));
  });
}

async function synchroniseRecords(store: Transaction, { keys, isEverything }: News): Promise<void> {
  // Those that went when keeping was turned off come back.
  if (isEverything) for (const [key, value] of records) if (!keys.includes(key)) unsaved.set(key, value);
  for (const kind of KINDS) {
    const changed = keys.filter((key): key is Key => key.startsWith(`${kind}:`));
    for (const key of changed) {
      const value = await store.get(key);
      if (!unsaved.has(key)) remember(key, value);
    }
    for (const follower of followers) if (follower.kind === kind && changed.length > 0) follower.follow();
  }
  for (const [key, value] of unsaved) {
    if (value === undefined) store.delete(key);
    else store.put(key, value);
    store.whenStored(() => unsaved.get(key) === value && unsaved.delete(key));
  }
}

export const keepRecords = (): void => addKeeper(synchroniseRecords);
