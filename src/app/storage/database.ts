import { createStore, promisifyRequest } from 'idb-keyval';
import type { Records } from './layout.ts';

export interface Transaction {
  get<Key extends keyof Records>(key: Key): Promise<Records[Key] | undefined>;
  keys(): Promise<string[]>;
  put<Key extends keyof Records>(key: Key, value: Records[Key]): void;
  delete(key: keyof Records): void;
  clear(): void;
  /** Runs once all of the transaction is stored, and never if it fails. */
  whenStored(action: () => void): void;
  /** The keys put or deleted so far. */
  written: Set<string>;
}

const withStore = createStore('zhuanming', 'records');

/** Runs `work` as one transaction, which either happens whole or rejects. It may await nothing else. */
export async function transact<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result> {
  return withStore('readwrite', async (store) => {
    const written = new Set<string>();
    const actions: (() => void)[] = [];
    const result = work({
      written,
      get: (key) => promisifyRequest(store.get(key)),
      keys: () => promisifyRequest(store.getAllKeys()) as Promise<string[]>,
      put: (key, value) => void (written.add(key), store.put(value, key)),
      delete: (key) => void (written.add(key), store.delete(key)),
      clear: () => void store.clear(),
      whenStored: (action) => void actions.push(action),
    });
    await new Promise((resolve, reject) => {
      store.transaction.oncomplete = resolve;
      store.transaction.onabort = () => reject(store.transaction.error);
      result.catch((error: unknown) => (reject(error), store.transaction.abort())).catch(() => undefined);
    });
    for (const action of actions) action();
    return result;
  });
}
