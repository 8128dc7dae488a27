import { create } from 'zustand';
import { messageOf } from '../../errors.ts';
import { setDictionary, useDictionary } from '../dictionary/store.ts';
import { newId, type TextDocument, useDocuments } from '../document/store.ts';
import { useLanguage } from '../i18n/index.ts';
import { useModels } from '../models/store.ts';
import { notify, reportError } from '../ui/alerts.ts';
import { offerUnfinishedTraining } from '../train/stored.ts';
import { LAYOUT_VERSION, type Records, type Settings, transact, type Transaction } from './database.ts';
import { useMessages } from './messages.ts';
import { NOTHING, readWork, type Work, writeWork } from './work.ts';

/** Short texts are saved at once. Long ones take a while to copy, so they wait for a pause. */
const [LONG_TEXT, PAUSE_MS] = [200_000, 400];

export const useStorage = create<{ keep: boolean; state: 'saved' | 'saving' | 'failed' }>(() => ({
  keep: true,
  state: 'saved',
}));

const otherTabs = new BroadcastChannel('zhuanming');
let saved = NOTHING;
let [isChanged, isWriting, isErased] = [false, false, false];
let timer: ReturnType<typeof setTimeout> | undefined;

function currentWork(): Work {
  const { documents, activeId } = useDocuments.getState();
  const { models, view, chosen } = useModels.getState();
  return {
    documents: documents.filter(({ example, text }) => !example && text !== ''),
    dictionary: useDictionary.getState().source,
    models,
    settings: { language: useLanguage.getState().chosen, activeId, view, chosen },
  };
}

function fail(error: unknown): void {
  const t = useMessages.current();
  const isFull = error instanceof Error && error.name === 'QuotaExceededError';
  if (useStorage.getState().state !== 'failed')
    reportError(isFull ? t.full : t.unavailable(messageOf(error)));
  useStorage.setState({ state: 'failed' });
}

/** Whether the user wants work kept. Throws if a newer release wrote the records, which are then left alone. */
async function mayKeep(store: Transaction): Promise<boolean> {
  const [version = LAYOUT_VERSION, keep = true] = await Promise.all([
    store.get('version'),
    store.get('keep'),
  ]);
  if (version > LAYOUT_VERSION) throw new Error(useMessages.current().newer(version));
  return keep;
}

/** This tab's versions carry on as new documents. */
function fork(conflicts: TextDocument[]): void {
  const t = useMessages.current();
  const ids = new Map(conflicts.map(({ id }) => [id, newId()]));
  useDocuments.setState(({ documents, activeId }) => ({
    documents: documents.map((old) =>
      ids.has(old.id) ? { ...old, id: ids.get(old.id)!, name: t.copy(old.name) } : old,
    ),
    activeId: ids.get(activeId!) ?? activeId,
  }));
  notify(t.conflict);
}

async function save(): Promise<void> {
  clearTimeout(timer);
  if (isWriting || !isChanged) return;
  isWriting = true;
  try {
    while (isChanged && !isErased && useStorage.getState().keep) {
      isChanged = false;
      const written = await transact(async (store) =>
        (await mayKeep(store)) ? writeWork(store, saved, currentWork(), newId()) : undefined,
      );
      if (!written) useStorage.setState({ keep: false });
      saved = written?.saved ?? NOTHING;
      if (written?.conflicts.length) fork(written.conflicts);
    }
    useStorage.setState({ state: 'saved' });
  } catch (error) {
    fail(error);
  }
  isWriting = false;
}

function noteChange(): void {
  isChanged = true;
  if (useStorage.getState().state === 'saved') useStorage.setState({ state: 'saving' });
  const isLongEdit = ({ id, text }: TextDocument): boolean =>
    text.length > LONG_TEXT && saved.documents.find((old) => old.id === id)?.text !== text;
  clearTimeout(timer);
  if (useDocuments.getState().documents.some(isLongEdit)) timer = setTimeout(save, PAUSE_MS);
  else void save();
}

/** Stores or removes a record that is not part of the Work, unless the user keeps nothing or is erasing. */
export async function keepRecord<Key extends keyof Records>(key: Key, value?: Records[Key]): Promise<void> {
  await transact(async (store) => {
    if (!(await mayKeep(store)) || isErased) return;
    if (value === undefined) store.delete(key);
    else store.put(key, value);
  }).catch(fail);
}

/** Puts the saved work back in the stores. Gives the saved settings. */
export async function restoreWork(): Promise<Settings> {
  let stored: Partial<Records> = {};
  try {
    const [keep, records] = await transact((store) => Promise.all([mayKeep(store), store.all()]));
    useStorage.setState({ keep });
    saved = readWork((stored = records));
  } catch (error) {
    fail(error);
  }
  const { documents, dictionary, models, settings } = saved;
  if (settings.language) useLanguage.setState({ language: settings.language, chosen: settings.language });
  setDictionary(dictionary);
  useModels.setState({ models });
  useDocuments.setState({
    documents,
    activeId: (documents.find(({ id }) => id === settings.activeId) ?? documents[0])?.id,
  });
  offerUnfinishedTraining(stored);
  return settings;
}

/** Saves every change from now on. */
export function keepWork(): void {
  for (const store of [useDocuments, useDictionary, useLanguage]) store.subscribe(noteChange);
  useModels.subscribe(({ wanted }) => wanted || noteChange());
  document.addEventListener('visibilitychange', save);
  addEventListener('beforeunload', (event) => {
    const { keep, state } = useStorage.getState();
    if (isErased || !keep || state === 'saved' || currentWork().documents.length === 0) return;
    void save();
    event.preventDefault();
  });
  otherTabs.onmessage = ({ data }: MessageEvent<'erased' | boolean>) =>
    data === 'erased' ? restart() : adoptKeep(data);
}

function adoptKeep(keep: boolean): void {
  useStorage.setState({ keep });
  if (keep) noteChange();
  else saved = NOTHING;
}

function restart(): void {
  isErased = true;
  location.reload();
}

/** Turning it off also removes what is stored, and leaves what is open. */
export async function setKeep(keep: boolean): Promise<void> {
  useStorage.setState({ keep });
  await transact(async (store) => {
    if (!keep) store.clear();
    store.put('keep', keep);
  }).catch(fail);
  adoptKeep(keep);
  otherTabs.postMessage(keep);
}

/** Empties the storage and every open tab. Only a wish to keep nothing stays. */
export async function eraseEverything(): Promise<void> {
  isErased = true;
  await transact(async (store) => {
    store.clear();
    if (!useStorage.getState().keep) store.put('keep', false);
  }).catch(fail);
  otherTabs.postMessage('erased');
  restart();
}
