import type { Correction, Entity } from '../../engine/types.ts';
import { codePointLength, codePointSlicer } from '../../text/offsets.ts';
import { addToDictionary } from '../dictionary/store.ts';
import type { Analysis } from '../document/analysis.ts';
import { selectIn } from '../document/cursor.ts';
import { sameRange, shifted } from '../document/ranges.ts';
import { useSelection } from '../document/selection.ts';
import { activeDocument, type Range } from '../document/store.ts';
import { analysisOf } from '../document/tagging.ts';
import { notify } from '../ui/alerts.ts';
import { correct } from './history.ts';
import { useMessages } from './messages.ts';
import { occurrences, withCorrections } from './spans.ts';

/** The span in focus, which every command acts on. Offsets are the document's. */
export interface Target {
  analysis: Analysis;
  range: Range;
  text: string;
  entity?: Entity;
  correction?: Correction;
  /** Null for a span marked as no entity; undefined for plain text. */
  type: string | null | undefined;
}

function textOf(analysis: Analysis, { start, end }: Range): string {
  const piece = analysis.pieces[analysis.indexAt(start)];
  if (!piece || start < piece.start) return '';
  const ahead = analysis.document.text.slice(piece.index, piece.index + 2 * (end - piece.start));
  return codePointSlicer(ahead)(start - piece.start, end - piece.start);
}

export function currentTarget(): Target | undefined {
  const { place, focus } = useSelection.getState();
  const document = activeDocument();
  if (!focus || !document || place?.documentId !== document.id) return undefined;
  const analysis = analysisOf(document);
  const range = shifted({ start: focus.start, end: focus.end }, place.start);
  const piece = analysis.pieces[analysis.indexAt(range.start)];
  const entity = piece?.result?.entities.find((found) => sameRange(shifted(found, piece.start), range));
  const correction = document.corrections.find((made) => sameRange(made, range));
  return {
    analysis,
    range,
    text: textOf(analysis, range),
    entity,
    correction,
    type: (correction ?? entity)?.type,
  };
}

function settle({ analysis }: Target, ranges: Range[], type: string | null, focus: Range): void {
  const { id, corrections } = analysis.document;
  getSelection()?.removeAllRanges();
  correct(
    id,
    withCorrections(
      corrections,
      ranges.map((range) => ({ ...range, type })),
    ),
  );
  selectIn(id, focus);
}

/** Adds, retypes or confirms an entity; with null, deletes it. */
export const setType = (target: Target, type: string | null): void =>
  settle(target, [target.range], type, target.range);

/** Gives the span back to the model. */
export function revert({ analysis, correction }: Target): void {
  const { id, corrections } = analysis.document;
  if (correction)
    correct(
      id,
      corrections.filter((other) => other !== correction),
    );
}

/** Moves one end by a character, and on past any whitespace. */
export function resize(target: Target, side: keyof Range, step: 1 | -1): void {
  const range = { ...target.range };
  const piece = target.analysis.pieces[target.analysis.indexAt(range.start)]!;
  const limit = Math.max(piece.end, range.end);
  let text;
  do {
    range[side] += step;
    text = textOf(target.analysis, range);
    if (range.start < piece.start || range.end > limit || codePointLength(text) === 0) return;
  } while (text !== text.trim());
  if (target.type === undefined) selectIn(target.analysis.document.id, range);
  else settle(target, [range], target.type, range);
}

export function applyToAll(target: Target): void {
  if (target.type === undefined) return;
  const ranges = occurrences(target.analysis, target.text);
  settle(target, ranges, target.type, target.range);
  notify(useMessages.current().applied(target.text, ranges.length));
}

export function remember({ text, type }: Target): void {
  if (type === undefined) return;
  addToDictionary({ text, type });
  notify(useMessages.current().remembered(text));
}

/** Focuses the next or previous entity, starting from the selected sentence. */
export function stepFocus(step: 1 | -1): void {
  const document = activeDocument();
  if (!document) return;
  const analysis = analysisOf(document);
  const { place, focus } = useSelection.getState();
  const from = (place?.start ?? 0) + (focus?.start ?? -0.5);
  for (let at = analysis.indexAt(from); analysis.pieces[at]?.result; at += step) {
    const { start, result } = analysis.pieces[at]!;
    const beyond = result!.entities.filter((entity) => (start + entity.start - from) * step > 0);
    const next = beyond.at(step > 0 ? 0 : -1);
    if (next) return selectIn(document.id, shifted(next, start));
  }
}
