import { create } from 'zustand';
import { TextDocument } from '../../document/editing/document.ts';
import { transact, type Transaction } from '../storage/database.ts';
import { noteChange } from '../storage/keeper.ts';
import type { DocumentHead } from '../storage/layout.ts';
import { addDocuments } from './store.ts';
import { deleteRecords, readVersion } from './stored.ts';

const MOST_CLOSED = 20;

type ClosedDocument = { id: string } & NonNullable<DocumentHead['closed']>;

/** The closed and replaced documents that are still in storage, latest first. */
export const useClosed = create<{ closed: readonly ClosedDocument[] }>(() => ({ closed: [] }));

const discarded = new Set<string>();

/** Takes note of what is now stored for a document. */
export function noteHead(id: string, head?: Pick<DocumentHead, 'closed'>): void {
  const { closed } = useClosed.getState();
  const others = closed.filter((document) => document.id !== id);
  if (head?.closed) others.push({ id, ...head.closed });
  else if (others.length === closed.length) return;
  useClosed.setState({ closed: others.sort((a, b) => b.time - a.time) });
  for (const { id } of others.slice(MOST_CLOSED)) discardClosed(id);
}

export function discardClosed(id: string): void {
  discarded.add(id);
  noteChange();
}

export async function deleteDiscarded(store: Transaction): Promise<void> {
  for (const id of discarded) {
    if ((await store.get(`document:${id}`))?.closed) deleteRecords(store, id);
    store.whenStored(() => (discarded.delete(id), noteHead(id)));
  }
}

export async function reopen(id: string): Promise<void> {
  const document = await transact(async (store) => {
    const head = await store.get(`document:${id}`);
    return head && new TextDocument({ ...head, id }, await readVersion(store, id, head));
  });
  if (document) addDocuments([document]);
}
