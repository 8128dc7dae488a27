// How a piece of the text is drawn. Labels are drawn by CSS, so a mark's text content is exactly its text.
import type { EditorState, Range as Placed } from '@codemirror/state';
import { Decoration } from '@codemirror/view';
import type { AnalysedPiece } from '../../document/editing/analysis.ts';
import type { Layer } from '../../document/editing/annotations.ts';
import { labelsOf } from '../../document/editing/labels.ts';
import { positionAt } from '../../document/editing/offsets.ts';
import type { Entity } from '../../engine/types.ts';
import { overlaps, type Range, sameRange, shifted } from '../../text/ranges.ts';
import type { Selection } from '../document/selection.ts';
import { useLanguage } from '../i18n/index.ts';
import { useModels } from '../models/store.ts';
import { formatPercent, typeName, typeStyle } from '../ui/index.ts';
import styles from './marks.module.css';
import { useMessages } from './messages.ts';

/** Below this, an entity's label gives its confidence, and its underline is dashed. */
const SURE = 0.9;

type Attributes = Record<string, string | number | boolean | undefined>;

/** A mark for each line that the range lies on. Only the first has the label. */
export function mark(
  state: EditorState,
  range: Range,
  tagName: string,
  wanted: Attributes,
): Placed<Decoration>[] {
  const attributes = Object.fromEntries(
    Object.entries(wanted).flatMap(([name, value]) =>
      value === undefined || value === false ? [] : [[name, `${value}`]],
    ),
  );
  const marks: Placed<Decoration>[] = [];
  const end = positionAt(state, range.end);
  for (let from = positionAt(state, range.start); from < end;) {
    const to = Math.min(end, state.doc.lineAt(from).to);
    if (from < to) marks.push(Decoration.mark({ tagName, attributes: { ...attributes } }).range(from, to));
    delete attributes['data-label'];
    from = to + 1;
  }
  return marks;
}

function labelOf(
  { type, source, confidence, start, end }: Entity,
  next: Entity | undefined,
): string | undefined {
  const [{ view }, { language }] = [useModels.getState(), useLanguage.getState()];
  if (view === 'words') return undefined;
  if (view === 'partsOfSpeech') return type === 'w' ? undefined : typeName(type, language);
  const name = language === 'en' ? type : typeName(type, language);
  const doubt = confidence < SURE ? formatPercent(confidence) : '';
  const note = { model: doubt, dictionary: useMessages.current().listed, pattern: '', user: '✓' }[source];
  // With its note, a label is wider than two characters.
  const isCramped = (next?.start ?? Infinity) - start < 3 && end - start < 3;
  return note && !isCramped ? `${name} ${note}` : name;
}

/** A piece's entities and rejected names. `selection` is given if it is the selected one. */
export function entityMarks(
  state: EditorState,
  piece: AnalysedPiece,
  layer: Layer,
  selection?: Selection,
): Placed<Decoration>[] {
  const t = useMessages.current();
  // A previewed reading's confidence holds only given the pins, so it is left to the lattice.
  const preview = selection?.preview?.map((entity) => ({ ...entity, confidence: 1 }));
  const entities = preview ?? piece.entities!;
  const draw = (span: Range, tagName: string, attributes: Attributes): Placed<Decoration>[] => {
    const { start, end } = shifted(span, piece.start);
    const place = { 'data-start': start, 'data-end': end, 'data-focus': sameRange(span, selection?.focus) };
    return mark(state, { start, end }, tagName, { ...attributes, ...place });
  };

  const found = entities.flatMap((entity, n) => {
    const { type, source, confidence, value } = entity;
    const origin = preview ? t.preview : source === 'model' ? formatPercent(confidence) : t.source[source];
    return draw(entity, 'mark', {
      class: styles[useModels.getState().view],
      style: Object.entries(typeStyle(type))
        .map((entry) => entry.join(':'))
        .join(';'),
      title: [typeName(type, useLanguage.getState().language), value, origin].filter(Boolean).join(' · '),
      'data-type': type,
      'data-source': source,
      'data-label': labelOf(entity, entities[n + 1]),
      'data-unsure': confidence < SURE,
      'data-adjoining': entities[n - 1]?.end === entity.start,
      'data-preview': preview !== undefined,
    });
  });
  const rejected = labelsOf(state, layer, piece)
    .map((correction) => shifted(correction, -piece.start))
    .filter(
      (span) => span.type === null && span.start >= 0 && !entities.some((entity) => overlaps(entity, span)),
    )
    .flatMap((span) => draw(span, 's', { class: styles.rejected, title: t.rejected }));
  return [...found, ...rejected];
}

/** What lies inside the entities' marks: unknown characters, and selected text that is no entity. */
export function innerMarks(
  state: EditorState,
  piece: AnalysedPiece,
  selection?: Selection,
): Placed<Decoration>[] {
  const attributes = { class: styles.unknown, title: useMessages.current().unknown, 'data-unknown': true };
  const marks = (piece.result?.unknown ?? []).flatMap(([start, end]) =>
    mark(state, shifted({ start, end }, piece.start), 'span', attributes),
  );
  const focus = selection?.focus;
  if (!focus || (selection.preview ?? piece.entities)?.some((entity) => sameRange(entity, focus)))
    return marks;
  return [...marks, ...mark(state, shifted(focus, piece.start), 'span', { class: styles.focus })];
}

export function sentenceMarks(
  state: EditorState,
  piece: AnalysedPiece,
  selection?: Selection,
): Placed<Decoration>[] {
  return mark(state, piece, 'span', {
    class: styles.sentence,
    'data-sentence': piece.start,
    'data-selected': selection !== undefined,
    'data-preview': selection?.preview && useMessages.current().preview,
  });
}
