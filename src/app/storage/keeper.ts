// The storage is where tabs meet: each takes up what the others wrote, and then writes its own changes.
import { create } from 'zustand';
import { messageOf } from '../../errors.ts';
import { reportError } from '../ui/alerts.ts';
import { transact, type Transaction } from './database.ts';
import { LAYOUT_VERSION } from './layout.ts';
import { useMessages } from './messages.ts';
import { migrateFromVersion1 } from './migration.ts';

/** What other tabs have written since the last time. At the start, and when keeping resumes, it is everything. */
export interface News {
  keys: readonly string[];
  isEverything: boolean;
}

/** Brings one part of the work and its records into step. */
export type Keeper = (store: Transaction, news: News) => Promise<void>;

interface StorageState {
  keep: boolean;
  state: 'saved' | 'saving' | 'failed';
  /** Whether the browser has promised not to clear the storage when it is short of room. Absent until asked. */
  isPersistent?: boolean;
}

export const useStorage = create<StorageState>(() => ({ keep: true, state: 'saved' }));

type Message = 'erased' | 'everything' | string[];

const keepers: Keeper[] = [];
const unread = new Set<string>();
let otherTabs: BroadcastChannel | undefined;
let [isDue, isAllUnread, isErased, hasWork] = [false, true, false, false];
let running: Promise<void> | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

const tell = (message: Message): void => otherTabs?.postMessage(message);

class NewerLayoutError extends Error {}

function wordFailure(error: unknown): string {
  const t = useMessages.current();
  if (error instanceof NewerLayoutError) return error.message;
  return error instanceof Error && error.name === 'QuotaExceededError'
    ? t.full
    : t.unavailable(messageOf(error));
}

function fail(error: unknown): void {
  if (useStorage.getState().state !== 'failed') reportError(wordFailure(error));
  useStorage.setState({ state: 'failed' });
}

async function synchroniseOnce(store: Transaction): Promise<void> {
  const [version, keep = true] = await Promise.all([store.get('version'), store.get('keep')]);
  if (version! > LAYOUT_VERSION) throw new NewerLayoutError(useMessages.current().newer(version!));
  if (keep !== useStorage.getState().keep) useStorage.setState({ keep });
  if (!keep) return;
  if (version === 1) await migrateFromVersion1(store);
  if (version !== LAYOUT_VERSION) store.put('version', LAYOUT_VERSION);

  const [keys, isEverything] = [[...unread], isAllUnread];
  unread.clear();
  isAllUnread = false;
  const news = { keys: isEverything ? await store.keys() : keys, isEverything };
  for (const keeper of keepers) await keeper(store, news);
  store.whenStored(() => store.written.size > 0 && tell([...store.written]));
}

async function synchroniseUntilSettled(): Promise<void> {
  try {
    while (isDue && !isErased) {
      isDue = false;
      await transact(synchroniseOnce);
    }
    useStorage.setState({ state: 'saved' });
  } catch (error) {
    isAllUnread = true;
    fail(error);
  }
  running = undefined;
}

/** Resolves once this tab and the storage agree, or the failure has been reported. */
export function synchronise(): Promise<void> {
  clearTimeout(timer);
  isDue = true;
  return (running ??= Promise.resolve().then(synchroniseUntilSettled));
}

export const addKeeper = (keeper: Keeper): void => void keepers.push(keeper);

/** Something is to be saved, at once or after a pause in the changes. */
export function noteChange(pauseMs = 0): void {
  if (useStorage.getState().state === 'saved') useStorage.setState({ state: 'saving' });
  if (pauseMs === 0 || running) return void synchronise();
  clearTimeout(timer);
  timer = setTimeout(synchronise, pauseMs);
}

/** The user has work here that would be missed, so the browser is asked to keep the storage for good. */
export function protectWork(): void {
  if (hasWork || !useStorage.getState().keep) return;
  hasWork = true;
  // Plain HTTP has no storage manager.
  void (navigator.storage?.persist() ?? Promise.resolve(false)).then((isPersistent) =>
    useStorage.setState({ isPersistent }),
  );
}

function restart(): void {
  isErased = true;
  location.reload();
}

function receive(message: Message): void {
  if (message === 'erased') return restart();
  if (message === 'everything') isAllUnread = true;
  else for (const key of message) unread.add(key);
  void synchronise();
}

/** Has every keeper take up the saved work, and follows the other tabs from then on. */
export function startKeeping(): Promise<void> {
  otherTabs = new BroadcastChannel('zhuanming:2');
  otherTabs.onmessage = ({ data }: MessageEvent<Message>) => receive(data);
  document.addEventListener(
    'visibilitychange',
    () => useStorage.getState().state === 'saving' && synchronise(),
  );
  addEventListener('beforeunload', (event) => {
    const { keep, state } = useStorage.getState();
    if (isErased || !keep || state === 'saved' || !hasWork) return;
    void synchronise();
    event.preventDefault();
  });
  return synchronise();
}

/** Turning it off also removes what is stored, and leaves what is open. */
export async function setKeep(keep: boolean): Promise<void> {
  useStorage.setState({ keep, state: 'saving' });
  await transact(async (store) => {
    if (!keep) store.clear();
    store.put('keep', keep);
  }).catch(fail);
  tell('everything');
  receive('everything');
}

/** Empties the storage and every open tab. Only a wish to keep nothing stays. */
export async function eraseEverything(): Promise<void> {
  isErased = true;
  await transact(async (store) => {
    store.clear();
    if (!useStorage.getState().keep) store.put('keep', false);
  }).catch(fail);
  tell('erased');
  restart();
}
