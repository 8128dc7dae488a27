import {
  type EditorState,
  type Extension,
  StateEffect,
  type Transaction,
  type TransactionSpec,
} from '@codemirror/state';
import { create } from 'zustand';
import { annotations } from '../../document/editing/annotations.ts';
import { type Content, type DocumentFacts, stateOf, TextDocument } from '../../document/editing/document.ts';
import { newId } from '../storage/ids.ts';
import { useMessages } from './messages.ts';

export type { TextDocument };

export type NewDocument = Partial<DocumentFacts> & Content;

interface DocumentsState {
  documents: readonly TextDocument[];
  activeId?: string;
  /** Keys either type or correct, never both. */
  mode: 'edit' | 'review';
  /** The latest transaction, which may only have moved the caret. */
  step?: { id: string; transaction: Transaction };
}

export const MAX_CHARACTERS = 20_000_000;

export const useDocuments = create<DocumentsState>(() => ({ documents: [], mode: 'edit' }));

export const activeDocument = (state = useDocuments.getState()): TextDocument | undefined =>
  state.documents.find(({ id }) => id === state.activeId);

export const findDocument = (id: string): TextDocument | undefined =>
  useDocuments.getState().documents.find((document) => document.id === id);

export const showDocument = (activeId: string): void => useDocuments.setState({ activeId });

export const setMode = (mode: DocumentsState['mode']): void => useDocuments.setState({ mode });

/** How many more characters the page can hold. */
export const roomLeft = (documents = useDocuments.getState().documents): number =>
  documents.reduce((room, { length }) => room - length, MAX_CHARACTERS);

/** Throws if `room` is less than none. */
export function checkRoom(room: number): void {
  if (room < 0) throw new RangeError(useMessages.current().tooLong(MAX_CHARACTERS));
}

function documentOf(source: NewDocument | TextDocument): TextDocument {
  if (source instanceof TextDocument) return source;
  const { id = newId(), name = '', joinLines = false, transient } = source;
  return new TextDocument({ id, name, joinLines, transient }, stateOf(source));
}

/** Opens the documents and shows the first. Past the page's limit it throws, and opens none. */
export function addDocuments(added: readonly (NewDocument | TextDocument)[]): TextDocument[] {
  const fresh = added.map(documentOf);
  const [first] = fresh;
  if (!first) return fresh;
  const isKept = ({ id, transient, length }: TextDocument): boolean =>
    first.transient === 'scratch'
      ? transient !== 'scratch'
      : !transient && length > 0 && !fresh.some((document) => document.id === id);
  const documents = [...useDocuments.getState().documents.filter(isKept), ...fresh];
  checkRoom(roomLeft(documents));
  useDocuments.setState({ documents, activeId: first.id, mode: first.hasGold ? 'review' : 'edit' });
  return fresh;
}

/** Closing the last document leaves an empty one to type in. */
export function closeDocument(...ids: string[]): void {
  const { documents, activeId } = useDocuments.getState();
  const rest = documents.filter(({ id }) => !ids.includes(id));
  if (rest.length === 0) return void useDocuments.setState(onlyBlank());
  const index = Math.min(documents.indexOf(activeDocument()!), rest.length - 1);
  useDocuments.setState({ documents: rest, activeId: ids.includes(activeId!) ? rest[index]!.id : activeId });
}

function onlyBlank(): Partial<DocumentsState> {
  const blank = documentOf({ text: '' });
  return { documents: [blank], activeId: blank.id, mode: 'edit' };
}

let shownBeforeScratch: string | undefined;

/** Shows a text to try things on. It is never saved, and replaces nothing but an earlier one. */
export function openScratch(text: string): string {
  if (activeDocument()?.transient !== 'scratch') shownBeforeScratch = useDocuments.getState().activeId;
  return addDocuments([{ text, transient: 'scratch' }])[0]!.id;
}

export function closeScratch(): void {
  const { documents, activeId } = useDocuments.getState();
  const scratch = documents.find(({ transient }) => transient === 'scratch');
  if (!scratch) return;
  if (activeId === scratch.id && findDocument(shownBeforeScratch!)) showDocument(shownBeforeScratch!);
  closeDocument(scratch.id);
}

/** A version of a document lasts while only the caret moves. This is where it has moved to. */
const editorStates = new WeakMap<TextDocument, EditorState>();

export const editorStateOf = (document: TextDocument): EditorState =>
  editorStates.get(document) ?? document.state;

/** Adds what an editor needs to show the document, which changes nothing else about it. */
export function extendEditorState(document: TextDocument, extension: Extension): void {
  editorStates.set(
    document,
    editorStateOf(document).update({ effects: StateEffect.appendConfig.of(extension) }).state,
  );
}

function withVersion(old: TextDocument, state: EditorState, facts?: Partial<DocumentFacts>): TextDocument[] {
  const transient = old.transient === 'scratch' ? old.transient : undefined;
  const version = new TextDocument({ ...old, transient, ...facts }, state);
  return useDocuments.getState().documents.map((document) => (document === old ? version : document));
}

export function updateDocument(
  id: string,
  facts: Partial<Pick<DocumentFacts, 'name' | 'joinLines' | 'transient'>>,
): void {
  const old = findDocument(id)!;
  useDocuments.setState({ documents: withVersion(old, editorStateOf(old), facts) });
}

/** Every change to a document's text, labels or caret goes through here. Throws past the page's limit. */
export function applyTransaction(id: string, transaction: Transaction): void {
  const old = findDocument(id)!;
  if (transaction.newDoc.length > old.length) checkRoom(roomLeft() + old.length - transaction.newDoc.length);
  const { state, docChanged } = transaction;
  const step = { id, transaction };
  if (docChanged || state.field(annotations) !== old.state.field(annotations))
    return useDocuments.setState({ step, documents: withVersion(old, state) });
  editorStates.set(old, state);
  useDocuments.setState({ step });
}

/** Applies what `change` makes of the document's present state, as one step of its history. */
export function changeDocument(id: string, change: (state: EditorState) => TransactionSpec): void {
  const state = editorStateOf(findDocument(id)!);
  applyTransaction(id, state.update(change(state)));
}
