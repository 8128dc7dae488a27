import type { Analysis } from '../../document/editing/analysis.ts';
import { labelsOf } from '../../document/editing/labels.ts';
import type { Correction, Entity } from '../../engine/types.ts';
import { type Range, sameRange, shifted } from '../../text/ranges.ts';
import { isBlank } from '../../text/tokens.ts';
import { loadDictionary } from '../dictionary/keeper.ts';
import { correct, entitiesIn, revert } from '../document/labelling.ts';
import { untilTagged } from '../document/results.ts';
import { focusedRange, selectIn, useSelection } from '../document/selection.ts';
import { activeDocument, findDocument } from '../document/store.ts';
import { analysisOf } from '../document/tagging.ts';
import { notify } from '../ui/alerts.ts';
import { useMessages } from './messages.ts';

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

export function currentTarget(): Target | undefined {
  const [range, document] = [focusedRange(), activeDocument()];
  if (!range || !document) return undefined;
  const analysis = analysisOf(document);
  const entity = entitiesIn(document.id, range).find((found) => sameRange(found, range));
  const correction = labelsOf(document.state, analysis.settings.layer, range).find((made) =>
    sameRange(made, range),
  );
  return {
    analysis,
    range,
    text: document.slice(range),
    entity,
    correction,
    type: (correction ?? entity)?.type,
  };
}

function correctAndFocus({ analysis }: Target, range: Range, type: string | null): void {
  selectIn(analysis.document.id, range);
  correct(analysis.document.id, [{ ...range, type }]);
}

/** Adds, retypes or confirms an entity; with null, deletes it. */
export const setType = (target: Target, type: string | null): void =>
  correctAndFocus(target, target.range, type);

/** Gives the span back to the model. */
export const revertTarget = ({ analysis, range }: Target): void =>
  revert(analysis.document.id, range, analysis.pieces[analysis.indexAt(range.start)]!);

/** Moves one end by a character, and on past any whitespace. */
export function resize(target: Target, side: keyof Range, step: 1 | -1): void {
  const { analysis } = target;
  const range = { ...target.range };
  const piece = analysis.pieces[analysis.indexAt(range.start)]!;
  const limit = Math.max(piece.end, range.end);
  let characters;
  do {
    range[side] += step;
    if (range.start < piece.start || range.end > limit || range.start >= range.end) return;
    characters = [...analysis.document.slice(range)];
  } while (isBlank(characters[0]!) || isBlank(characters.at(-1)!));
  if (target.type === undefined) selectIn(analysis.document.id, range);
  else correctAndFocus(target, range, target.type);
}

/** Waits for the whole document, since only then is it known which occurrences lie inside longer names. */
export async function applyToAll({ analysis, text, type }: Target): Promise<void> {
  if (type === undefined) return;
  const t = useMessages.current();
  const { id } = analysis.document;
  const current = (): Analysis | undefined => findDocument(id) && analysisOf(findDocument(id)!);
  const isReady = (): boolean => current()?.isDone ?? true;
  if (analysis.progress < 0.99) notify(t.waiting(text));
  const { occurrences } = await import('../../document/editing/occurrences.ts');
  while (!isReady()) await untilTagged(isReady);
  if (current()?.settings.layer !== analysis.settings.layer) return;
  const { found, skipped } = occurrences(current()!, text);
  correct(
    id,
    found.map((range) => ({ ...range, type })),
  );
  notify(t.applied(text, found.length, skipped));
}

export async function remember({ text, type }: Target): Promise<void> {
  if (type === undefined) return;
  (await loadDictionary()).addToDictionary({ text, type });
  notify(useMessages.current().remembered(text));
}

/** Focuses the next or previous entity, starting from the selected sentence. */
export function stepFocus(step: 1 | -1): void {
  const document = activeDocument();
  if (!document) return;
  const analysis = analysisOf(document);
  const { place, focus } = useSelection.getState();
  const { start: from, end: to } = shifted(focus ?? { start: 0, end: 0 }, place?.start ?? 0);
  const first = Math.min(analysis.indexAt(from), analysis.pieces.length - 1);
  for (let at = first; analysis.pieces[at]?.entities; at += step) {
    const { start, entities } = analysis.pieces[at]!;
    const next =
      step > 0
        ? entities!.find((entity) => start + entity.start >= to)
        : entities!.findLast((entity) => start + entity.end <= from);
    if (next) return selectIn(document.id, shifted(next, start));
  }
}
