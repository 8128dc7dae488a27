// A document's records. A long text is written now and then, and in between only the changes to it.
import { ChangeSet, type EditorState, Transaction as EditorTransaction } from '@codemirror/state';
import { annotations, mapAnnotations, setAnnotations } from '../../document/editing/annotations.ts';
import { annotationsOf, partsOf, stateOf } from '../../document/editing/document.ts';
import { labelsOf } from '../../document/editing/labels.ts';
import { haveSameStretches } from '../../document/editing/merge.ts';
import type { Transaction } from '../storage/database.ts';
import type { DocumentHead, Records } from '../storage/layout.ts';
import type { TextDocument } from './store.ts';

export interface Version {
  stamp: string;
  state: EditorState;
}

export const LONG_TEXT = 200_000;
/** The most edits that wait for the text to be written, and how many stay afterwards for other tabs to follow. */
const [MOST_EDITS, RECENT_EDITS] = [200, 50];
const LONGEST_EDIT = 10_000;

/** The changes from a version to the stored one, in order, unless that version is too old. */
export function editsSince({ edits, stamp }: DocumentHead, since: string): ChangeSet[] | undefined {
  const first = since === stamp ? edits.length : edits.findIndex((edit) => edit.stamp === since);
  return first < 0 ? undefined : edits.slice(first).map(({ changes }) => ChangeSet.fromJSON(changes));
}

/** The stored version. The text is read only if it is newer than the `known` one. */
export async function readVersion(
  store: Transaction,
  id: string,
  head: DocumentHead,
  known?: Version,
): Promise<EditorState> {
  const sinceText = editsSince(head, head.textStamp)!;
  const sinceKnown = known && editsSince(head, known.stamp);
  const isRecent = sinceKnown && sinceKnown.length <= sinceText.length;
  let state = isRecent ? known.state : stateOf((await store.get(`text:${id}`))!);
  const unrecorded = EditorTransaction.addToHistory.of(false);
  for (const changes of isRecent ? sinceKnown : sinceText)
    state = state.update({ changes, annotations: unrecorded, filter: false }).state;
  const { gold, parts } = state.field(annotations);
  const labels = annotationsOf(state, (await store.get(`labels:${id}`)) ?? {});
  const effects = setAnnotations.of({ ...labels, gold, parts });
  return state.update({ effects, selection: { anchor: head.caret ?? 0 }, annotations: unrecorded }).state;
}

export function storedLabels(state: EditorState): Records[`labels:${string}`] {
  const kinds = ['entities', 'words', 'checkedEntities', 'checkedWords'] as const;
  return Object.fromEntries(kinds.map((kind) => [kind, labelsOf(state, kind)]));
}

export const storedText = ({ text, gold, state }: TextDocument): Records[`text:${string}`] => ({
  text,
  gold,
  parts: partsOf(state),
});

/** Whether replaying `changes` on the earlier version gives the gold spans and parts that `state` has. */
function canReplay(earlier: EditorState, changes: ChangeSet, state: EditorState): boolean {
  const [replayed, actual] = [mapAnnotations(earlier.field(annotations), changes), state.field(annotations)];
  return haveSameStretches(replayed.gold, actual.gold) && haveSameStretches(replayed.parts, actual.parts);
}

/** Writes the version that `changes` made of `base`. `stored` is the head of `base`, if it is in storage. */
export function writeVersion(
  store: Transaction,
  document: TextDocument,
  { base, changes, stored }: { base: Version; changes: ChangeSet; stored?: DocumentHead },
  facts: Pick<DocumentHead, 'name' | 'stamp' | 'created' | 'closed'>,
): void {
  const { id, state, joinLines } = document;
  let inserted = 0;
  changes.iterChangedRanges((_, __, from, to) => (inserted += 1 + to - from));
  const edit = facts.stamp === base.stamp ? [] : [{ stamp: base.stamp, changes: changes.toJSON() }];
  let edits = inserted > LONGEST_EDIT ? [] : [...(stored?.edits ?? []), ...edit];
  let textStamp = stored?.textStamp;
  const isWorthReplaying = changes.empty || document.length > LONG_TEXT;
  if (
    !stored ||
    inserted > LONGEST_EDIT ||
    edits.length > MOST_EDITS ||
    !isWorthReplaying ||
    !canReplay(base.state, changes, state)
  ) {
    store.put(`text:${id}`, storedText(document));
    [edits, textStamp] = [edits.slice(-RECENT_EDITS), facts.stamp];
  }
  store.put(`labels:${id}`, storedLabels(state));
  const caret = state.selection.main.head;
  store.put(`document:${id}`, { ...facts, joinLines, caret, edits, textStamp: textStamp! });
}

export function deleteRecords(store: Transaction, id: string): void {
  for (const kind of ['document', 'text', 'labels'] as const) store.delete(`${kind}:${id}`);
}
