// Keeps the open documents in storage, and the same in every tab.
import { ChangeSet, type Transaction as EditorTransaction } from '@codemirror/state';
import { annotations } from '../../document/editing/annotations.ts';
import { TextDocument } from '../../document/editing/document.ts';
import { merge } from '../../document/editing/merge.ts';
import type { Transaction } from '../storage/database.ts';
import { newId } from '../storage/ids.ts';
import { addKeeper, type News, noteChange, protectWork, useStorage } from '../storage/keeper.ts';
import type { DocumentHead } from '../storage/layout.ts';
import { notify } from '../ui/alerts.ts';
import { deleteDiscarded, noteHead, reopen, useClosed } from './closed.ts';
import { useMessages } from './messages.ts';
import { changeDocument, closeDocument, findDocument, updateDocument, useDocuments } from './store.ts';
import { deleteRecords, editsSince, LONG_TEXT, readVersion, type Version, writeVersion } from './stored.ts';
import { titleOf } from './title.ts';

/** A long document takes a while to copy, so it is saved after its first highlights, and when the typing pauses. */
const PAUSE_MS = 400;

interface Tracked {
  /** The last version that this tab read or wrote. */
  base: Version;
  /** The changes to the text since then. */
  edits: ChangeSet[];
  latest: TextDocument;
  /** Is `latest` while there is nothing to write. Absent until it has been stored. */
  saved?: TextDocument;
  created: number;
}

const tracked = new Map<string, Tracked>();
let lastCreated = 0;

function track(document: TextDocument): Tracked {
  lastCreated = Math.max(Date.now(), lastCreated + 1);
  const entry = {
    base: { stamp: newId(), state: document.state },
    edits: [],
    latest: document,
    created: lastCreated,
  };
  tracked.set(document.id, entry);
  return entry;
}

const composed = (edits: readonly ChangeSet[], length: number): ChangeSet =>
  edits.reduce((all, next) => all.compose(next), ChangeSet.empty(length));

const append = (document: TextDocument): void =>
  useDocuments.setState(({ documents }) => ({ documents: [...documents, document] }));

/** Takes another tab's version into the open document, and keeps the changes made here meanwhile. */
async function follow(store: Transaction, id: string, entry: Tracked, head: DocumentHead): Promise<void> {
  const state = await readVersion(store, id, head, entry.base);
  if (!findDocument(id)) return;
  const { base, latest, saved } = entry;
  const { length } = base.state.doc;
  const mine = composed(entry.edits, length);
  const theirs = editsSince(head, base.stamp) ?? (state.doc.eq(base.state.doc) ? [] : undefined);
  if (!theirs && latest !== saved) {
    const t = useMessages.current();
    append(new TextDocument({ ...head, id: newId(), name: t.fromOtherTab(titleOf(latest)) }, state));
    entry.edits = [
      ChangeSet.of({ from: 0, to: state.doc.length, insert: latest.state.doc }, state.doc.length),
    ];
    notify(t.conflict);
  } else {
    const changes = theirs
      ? composed(theirs, length)
      : ChangeSet.of({ from: 0, to: length, insert: state.doc }, length);
    const { step, remaining } = merge(
      base.state.field(annotations),
      { changes: mine, annotations: latest.state.field(annotations) },
      { changes, annotations: state.field(annotations) },
    );
    changeDocument(id, () => ({ ...step, filter: false }));
    if (latest.joinLines === saved?.joinLines && latest.joinLines !== head.joinLines)
      updateDocument(id, { joinLines: head.joinLines });
    entry.edits = [remaining];
    if (latest === saved) entry.saved = entry.latest;
  }
  entry.base = { stamp: head.stamp, state };
}

function write(store: Transaction, entry: Tracked, stored: DocumentHead | undefined): void {
  const { base, latest, created } = entry;
  const closed = findDocument(latest.id) ? undefined : { time: Date.now(), title: titleOf(latest) };
  const stamp = latest === entry.saved ? base.stamp : newId();
  const facts = { name: latest.name, stamp, created, closed };
  const editCount = entry.edits.length;
  writeVersion(store, latest, { base, changes: composed(entry.edits, base.state.doc.length), stored }, facts);
  store.whenStored(() => {
    entry.base = { stamp, state: latest.state };
    entry.edits = entry.edits.slice(editCount);
    // It may have been opened again while it was being stored as closed.
    entry.saved = closed ? undefined : latest;
    if (closed && !findDocument(latest.id)) tracked.delete(latest.id);
    noteHead(latest.id, facts);
  });
}

/** Brings one document and its records into step. Gives one that another tab opened. */
async function synchroniseDocument(store: Transaction, id: string): Promise<Tracked | undefined> {
  const head = await store.get(`document:${id}`);
  noteHead(id, head);
  const entry = tracked.get(id);
  const isOpenThere = head !== undefined && !head.closed;
  if (entry && isOpenThere && head.stamp !== entry.base.stamp) await follow(store, id, entry, head);
  const isOpenHere = findDocument(id) !== undefined;

  if (!entry || (isOpenThere && head.stamp !== entry.base.stamp)) {
    if (!isOpenThere) return undefined;
    const latest = new TextDocument({ ...head, id }, await readVersion(store, id, head));
    return {
      base: { stamp: head.stamp, state: latest.state },
      edits: [],
      latest,
      saved: latest,
      created: head.created,
    };
  }
  if (head?.closed && entry.latest === entry.saved) {
    tracked.delete(id);
    if (!isOpenHere) return undefined;
    const t = useMessages.current();
    if (useDocuments.getState().activeId === id)
      notify(t.closedElsewhere(head.closed.title), { label: t.reopen, run: () => reopen(id) });
    closeDocument(id);
  } else if (entry.latest.length === 0 && !(isOpenHere && head)) {
    if (head) deleteRecords(store, id);
    if (!isOpenHere) tracked.delete(id);
  } else if (!isOpenThere || !isOpenHere || entry.latest !== entry.saved) {
    write(store, entry, head?.stamp === entry.base.stamp ? head : undefined);
  }
  return undefined;
}

async function synchroniseDocuments(store: Transaction, { keys, isEverything }: News): Promise<void> {
  const ids = new Set(keys.flatMap((key) => /^document:(.*)/.exec(key)?.[1] ?? []));
  for (const [id, { latest, saved }] of tracked)
    if (isEverything || latest !== saved || !findDocument(id)) ids.add(id);
  const opened: Tracked[] = [];
  for (const id of ids) opened.push(...[(await synchroniseDocument(store, id)) ?? []].flat());
  for (const entry of opened.sort((a, b) => a.created - b.created)) {
    if (findDocument(entry.latest.id)) continue;
    tracked.set(entry.latest.id, entry);
    append(entry.latest);
  }
  await deleteDiscarded(store);
}

/** Whether the user typed or pasted over the whole text, or deleted it. */
function replacesEverything(transaction: EditorTransaction): boolean {
  const { changes } = transaction;
  let deleted = 0;
  changes.iterChangedRanges((from, to) => (deleted += to - from));
  const isByHand = transaction.isUserEvent('input') || transaction.isUserEvent('delete');
  // An input method keeps replacing what it has shown so far, which in a new document is all of it.
  const isComposing =
    transaction.isUserEvent('input.type.compose') && !transaction.isUserEvent('input.type.compose.start');
  return isByHand && !isComposing && deleted > 1 && deleted === changes.length;
}

export function keepDocuments(): void {
  addKeeper(synchroniseDocuments);
  useDocuments.subscribe(({ documents, step }, before) => {
    if (documents === before.documents) return;
    const edited = step !== before.step ? tracked.get(step!.id) : undefined;
    edited?.edits.push(step!.transaction.changes);
    // The text that went is kept among the closed documents, since a reload ends the history.
    if (edited?.saved && replacesEverything(step!.transaction))
      track(new TextDocument({ ...edited.latest, id: newId() }, edited.latest.state));

    const wasOpen = new Set(before.documents.map(({ id }) => id));
    for (const document of documents.filter(({ transient }) => !transient)) {
      const entry = tracked.get(document.id);
      if (entry && (wasOpen.has(document.id) || entry.latest === document)) entry.latest = document;
      else track(document);
      if (document.length > 0) protectWork();
    }
    if (!useStorage.getState().keep)
      for (const id of tracked.keys()) if (!findDocument(id)) tracked.delete(id);
    const changed = edited ? [edited.latest] : documents.filter(({ id }) => !wasOpen.has(id));
    noteChange(changed.some(({ length }) => length > LONG_TEXT) ? PAUSE_MS : 0);
  });
  useStorage.subscribe(({ keep }) => keep || useClosed.setState({ closed: [] }));
}
