import type { Correction } from '../../engine/types.ts';
import type { Transaction } from './database.ts';
import type { Records } from './layout.ts';

interface Version1Document {
  name: string;
  corrections: Correction[];
  joinLines: boolean;
  stamp: string;
  created: number;
}

/** The bundled `words` model's types. */
const PART_OF_SPEECH = /^([a-z]g?|[av][dn]|n[rstxz])$/;

/** Version 1 had one record for the settings, and one list of corrections for entities and words alike. */
export async function migrateFromVersion1(store: Transaction): Promise<void> {
  const settingsKey = 'settings' as keyof Records;
  const settings = ((await store.get(settingsKey)) ?? {}) as Record<string, unknown>;
  for (const [name, value] of Object.entries(settings)) store.put(`setting:${name}`, value);
  store.delete(settingsKey);

  const keys = await store.keys();
  // A model of the user's may call its entities nr or ns, too.
  const hasOwnModel = keys.some((key) => key.startsWith('model:'));
  for (const key of keys.filter((key) => key.startsWith('document:'))) {
    const id = key.slice('document:'.length);
    const { corrections, ...head } = (await store.get(`document:${id}`)) as unknown as Version1Document;
    const isWord = ({ type }: Correction): boolean => type !== null && PART_OF_SPEECH.test(type);
    store.put(`document:${id}`, { ...head, edits: [], textStamp: head.stamp });
    store.put(`labels:${id}`, {
      entities: corrections.filter((correction) => hasOwnModel || !isWord(correction)),
      words: corrections.filter(isWord),
    });
  }
}
