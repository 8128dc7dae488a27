// Reads and changes a document's labels. Spans come and go in code points.
import {
  ChangeSet,
  type EditorState,
  type Range as Placed,
  RangeSet,
  type TransactionSpec,
} from '@codemirror/state';
import type { Correction } from '../../engine/types.ts';
import { firstWhere, type Range } from '../../text/ranges.ts';
import {
  type Annotations,
  annotations,
  CHECKED,
  Label,
  LABEL_KINDS,
  type LabelKind,
  type Layer,
  overlapping,
  setAnnotations,
  type Stretch,
} from './annotations.ts';
import { offsetAt, positionAt } from './offsets.ts';

const rangesOf = (state: EditorState, spans: readonly Correction[]): Placed<Label>[] =>
  spans.map(({ start, end, type }) =>
    new Label(type).range(positionAt(state, start), positionAt(state, end)),
  );

export const labelSetOf = (state: EditorState, spans: readonly Correction[]): RangeSet<Label> =>
  RangeSet.of(rangesOf(state, spans), true);

/** All the labels of a kind, or those that overlap `range`, in order. */
export function labelsOf(state: EditorState, kind: LabelKind, range?: Range): Correction[] {
  const [from, to] = range ? [positionAt(state, range.start), positionAt(state, range.end)] : [];
  return overlapping(state.field(annotations)[kind], from, to).map(({ from, to, value }) => ({
    start: offsetAt(state, from),
    end: offsetAt(state, to),
    type: value.type,
  }));
}

/** The labels of a kind that one of two versions of the same text has and the other lacks, the later one's first. */
export function changedLabels(earlier: EditorState, later: EditorState, kind: LabelKind): Correction[] {
  const [before, after] = [earlier, later].map((state) => state.field(annotations)[kind]);
  const ranges: Range[] = [];
  RangeSet.compare([before!], [after!], ChangeSet.empty(later.doc.length), {
    compareRange: (from, to) => void ranges.push({ start: offsetAt(later, from), end: offsetAt(later, to) }),
    comparePoint() {},
  });
  return [later, earlier].flatMap((state) => ranges.flatMap((range) => labelsOf(state, kind, range)));
}

/** The set without whatever overlaps one of the ordered `cleared`, and with `added`. */
function replaced(set: RangeSet<Label>, cleared: Placed<Label>[], added: Placed<Label>[]): RangeSet<Label> {
  if (cleared.length === 0) return set;
  return set.update({
    add: added,
    filter: (from, to) => (cleared[firstWhere(cleared, (range) => range.to > from)]?.from ?? Infinity) >= to,
    filterFrom: cleared[0]!.from,
    filterTo: cleared.at(-1)!.to,
  });
}

/** Adds ordered corrections, each in place of any that it overlaps. */
export function correct(state: EditorState, layer: Layer, spans: readonly Correction[]): TransactionSpec {
  const added = rangesOf(state, spans);
  return { effects: setAnnotations.of({ [layer]: replaced(state.field(annotations)[layer], added, added) }) };
}

/** The checked stretches, less `range`. */
function unchecked(state: EditorState, layer: Layer, range: Range): RangeSet<Label> {
  const rest = labelsOf(state, CHECKED[layer], range)
    .flatMap((checked) => [
      { ...checked, end: range.start },
      { ...checked, start: range.end },
    ])
    .filter(({ start, end }) => start < end);
  const cleared = rangesOf(state, [{ ...range, type: null }]);
  return replaced(state.field(annotations)[CHECKED[layer]], cleared, rangesOf(state, rest));
}

/** Gives `range` back to the model: its corrections go, and its `sentence` is no longer checked. */
export function revert(state: EditorState, layer: Layer, range: Range, sentence: Range): TransactionSpec {
  const cleared = rangesOf(state, [{ ...range, type: null }]);
  return {
    effects: setAnnotations.of({
      [layer]: replaced(state.field(annotations)[layer], cleared, []),
      [CHECKED[layer]]: unchecked(state, layer, sentence),
    }),
  };
}

/** Says that the ordered `spans` are all that a sentence holds. They become its only corrections. */
export function check(
  state: EditorState,
  layer: Layer,
  sentence: Range,
  spans: readonly Correction[],
): TransactionSpec {
  const whole = rangesOf(state, [{ ...sentence, type: null }]);
  return {
    effects: setAnnotations.of({
      [layer]: replaced(state.field(annotations)[layer], whole, rangesOf(state, spans)),
      [CHECKED[layer]]: unchecked(state, layer, sentence).update({ add: whole }),
    }),
  };
}

export function uncheck(state: EditorState, layer: Layer, sentence: Range): TransactionSpec {
  return { effects: setAnnotations.of({ [CHECKED[layer]]: unchecked(state, layer, sentence) }) };
}

/** Labels that travel with copied text, with positions from its start. */
export type CopiedLabels = (readonly [LabelKind, Stretch<Label>[]])[];

export function copyLabels(state: EditorState, from: number, to: number): CopiedLabels {
  return LABEL_KINDS.map((kind) => [
    kind,
    overlapping(state.field(annotations)[kind], from, to)
      .filter((label) => label.from >= from && label.to <= to)
      .map((label) => ({ ...label, from: label.from - from, to: label.to - from })),
  ]);
}

/** `target`, with copied labels on the text that was put in at `position`. */
export function withCopiedLabels(target: Annotations, copied: CopiedLabels, position: number): Annotations {
  const result = { ...target };
  for (const [kind, labels] of copied) {
    const add = labels.map(({ from, to, value }) =>
      new Label(value.type).range(position + from, position + to),
    );
    result[kind] = target[kind].update({ add, sort: true });
  }
  return result;
}
