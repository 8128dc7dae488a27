// What the user says of a document. Each call is one step of its history, for the model in use.
import { redo, undo } from '@codemirror/commands';
import type { Transaction } from '@codemirror/state';
import * as labels from '../../document/editing/labels.ts';
import { offsetAt } from '../../document/editing/offsets.ts';
import type { Correction, Entity } from '../../engine/types.ts';
import { overlaps, type Range, shifted } from '../../text/ranges.ts';
import { currentLayer } from './options.ts';
import { selectIn } from './selection.ts';
import { applyTransaction, changeDocument, editorStateOf, findDocument } from './store.ts';
import { analysisOf } from './tagging.ts';

/** Adds ordered corrections, each in place of any that it overlaps. A null type rejects a name. */
export const correct = (id: string, spans: readonly Correction[]): void =>
  changeDocument(id, (state) => labels.correct(state, currentLayer(), spans));

/** Gives a span back to the model. Its sentence is no longer checked. */
export const revert = (id: string, span: Range, sentence: Range): void =>
  changeDocument(id, (state) => labels.revert(state, currentLayer(), span, sentence));

/** Says that the ordered `spans`, in the document's offsets, are all that a sentence holds. */
export const checkSentence = (id: string, sentence: Range, spans: readonly Correction[]): void =>
  changeDocument(id, (state) => labels.check(state, currentLayer(), sentence, spans));

export const uncheckSentence = (id: string, sentence: Range): void =>
  changeDocument(id, (state) => labels.uncheck(state, currentLayer(), sentence));

/** Undoes or redoes one step, whether it was typing or a correction. A correction's name comes into focus. */
export function stepHistory(id: string, direction: 'undo' | 'redo'): void {
  function dispatch(transaction: Transaction): void {
    applyTransaction(id, transaction);
    const { startState, state, docChanged } = transaction;
    if (docChanged) return;
    const changed = labels.changedLabels(startState, state, currentLayer());
    const caret = offsetAt(state, state.selection.main.from);
    const label = changed.find(({ start }) => start === caret) ?? changed[0];
    if (label) selectIn(id, label);
  }
  ({ undo, redo })[direction]({ state: editorStateOf(findDocument(id)!), dispatch });
}

/** The entities found so far that overlap a range, in the document's offsets. */
export function entitiesIn(id: string, range: Range): Entity[] {
  const analysis = analysisOf(findDocument(id)!);
  return analysis.pieces
    .slice(Math.max(0, analysis.indexAt(range.start) - 1), analysis.indexAt(range.end) + 1)
    .flatMap(({ entities = [], start }) => entities.map((entity) => shifted(entity, start)))
    .filter((entity) => overlaps(entity, range));
}
