import type { Transaction } from '@codemirror/state';
import { create } from 'zustand';
import type { Span } from '../../crf/spans.ts';
import { labelsOf } from '../../document/editing/labels.ts';
import { offsetAt, positionAt } from '../../document/editing/offsets.ts';
import type { Entity, Sentence } from '../../engine/types.ts';
import { type Range, shifted, within } from '../../text/ranges.ts';
import { isBlank } from '../../text/tokens.ts';
import {
  activeDocument,
  changeDocument,
  editorStateOf,
  findDocument,
  showDocument,
  type TextDocument,
  useDocuments,
} from './store.ts';
import { analysisOf, useTagging } from './tagging.ts';

const LONGEST_NAME = 100;
/** After a longer paste, reading starts at the top of it. */
const SHORT_PASTE = 20;

/** The sentence that the lattice shows. Its spans count from the start of `text`. */
export interface Selection {
  /** Empty when there is no sentence. */
  text: string;
  /** The same with its corrections, hints and margins, as the engine was given it. */
  sentence?: Sentence;
  /** The name or selected text that corrections act on. */
  focus?: Range;
  gold?: readonly Span[];
  /** Where the sentence starts. */
  place?: { documentId: string; start: number };
  /** Shown in the text in place of the sentence's own entities. */
  preview?: readonly Entity[];
}

export const useSelection = create<Selection>(() => ({ text: '' }));

export const previewEntities = (preview: readonly Entity[] | undefined): void =>
  useSelection.setState({ preview });

/** Selects the sentence at an offset, or around a span that is then the focus, and leaves the caret alone. */
export function pointAt(document: TextDocument, at: number | Range): void {
  const analysis = analysisOf(document);
  const index = Math.min(analysis.reach(typeof at === 'number' ? at : at.start), analysis.pieces.length - 1);
  const piece = analysis.pieces[index];
  if (!piece) return useSelection.setState({ text: '' }, true);
  const old = useSelection.getState();
  const isSame =
    old.place?.documentId === document.id && old.place.start === piece.start && old.text === piece.text;
  const keptIfEqual = <Value>(kept: Value, fresh: Value): Value =>
    JSON.stringify(kept) === JSON.stringify(fresh) ? kept : fresh;
  // A row is a document of its own, so no name runs out of it.
  const isName = typeof at !== 'number' && analysis.pieces[analysis.reach(at.end - 1)]?.scope === piece.scope;
  const gold = within(labelsOf(document.state, 'gold', piece), piece) as Span[];
  useSelection.setState({
    text: piece.text,
    sentence: keptIfEqual(old.sentence, analysis.sentenceAt(index)),
    focus: isName
      ? keptIfEqual(old.focus, shifted({ start: at.start, end: at.end }, -piece.start))
      : undefined,
    gold: document.hasGold ? keptIfEqual(old.gold, gold) : undefined,
    place: isSame ? old.place : { documentId: document.id, start: piece.start },
    preview: isSame ? old.preview : undefined,
  });
}

/** Shows a document, selects the sentence at an offset or a span in it, and scrolls there. */
export function selectIn(documentId: string, at: number | Range): void {
  if (!findDocument(documentId)) return;
  showDocument(documentId);
  changeDocument(documentId, (state) => ({
    selection: {
      anchor: Math.min(state.doc.length, positionAt(state, typeof at === 'number' ? at : at.start)),
    },
    scrollIntoView: true,
  }));
  pointAt(findDocument(documentId)!, at);
}

/** The focus, in the offsets of its document. */
export function focusedRange(): Range | undefined {
  const { focus, place } = useSelection.getState();
  return focus && shifted(focus, place!.start);
}

/** Selected text becomes the focus, without the spaces around it, unless it is too long for a name. */
function followCaret(document: TextDocument, transaction: Transaction): void {
  const { state, changes } = transaction;
  const { from, to } = state.selection.main;
  let pasted: number | undefined;
  changes.iterChangedRanges(
    (_, __, start, end) => (pasted ??= end - start > SHORT_PASTE ? start : undefined),
  );
  if (pasted !== undefined) return pointAt(document, offsetAt(state, pasted));
  const offset = offsetAt(state, from);
  if (from === to) return pointAt(document, state.doc.lineAt(from).from === from ? offset : offset - 1);
  const isVisible = Array.from(
    to - from > 2 * LONGEST_NAME ? '' : state.sliceDoc(from, to),
    (character) => !isBlank(character),
  );
  const name = { start: isVisible.indexOf(true), end: isVisible.lastIndexOf(true) + 1 };
  pointAt(document, name.end > 0 && name.end - name.start <= LONGEST_NAME ? shifted(name, offset) : offset);
}

/** Keeps the selection on the document on show, with its caret and with what is known of its sentence. */
export function startSelecting(): void {
  useDocuments.subscribe((state, before) => {
    const document = activeDocument(state);
    if (!document || state.step === before.step || state.step!.id !== document.id) return;
    const { transaction } = state.step!;
    if (transaction.docChanged || transaction.isUserEvent('select')) followCaret(document, transaction);
  });
  useTagging.subscribe(() => {
    const document = activeDocument();
    const { place, text, sentence } = useSelection.getState();
    if (!document) return;
    const state = editorStateOf(document);
    if (place?.documentId !== document.id)
      return pointAt(document, offsetAt(state, state.selection.main.from));
    const analysis = analysisOf(document);
    const index = analysis.reach(place.start);
    const piece = analysis.pieces[index];
    if (piece?.text !== text || piece.start !== place.start) pointAt(document, place.start);
    else if (JSON.stringify(analysis.sentenceAt(index)) !== JSON.stringify(sentence))
      useSelection.setState({ sentence: analysis.sentenceAt(index) });
  });
}
