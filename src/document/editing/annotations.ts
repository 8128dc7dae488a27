// Everything that is attached to stretches of a document's text, and how it follows an edit.
import { invertedEffects } from '@codemirror/commands';
import { type ChangeDesc, RangeSet, RangeValue, StateEffect, StateField } from '@codemirror/state';
import { firstWhere } from '../../text/ranges.ts';
import type { Origin } from '../passage.ts';

/** Names and words are corrected apart, since one stretch of text can be both. */
export type Layer = 'entities' | 'words';

export const CHECKED = { entities: 'checkedEntities', words: 'checkedWords' } as const;

export const LABEL_KINDS = ['entities', 'words', 'checkedEntities', 'checkedWords', 'gold'] as const;

export type LabelKind = (typeof LABEL_KINDS)[number];

/** It lasts until its own text changes, and text typed at either end stays outside it. */
export class Label extends RangeValue {
  override startSide = 1;
  override endSide = -1;

  constructor(readonly type: string | null) {
    super();
  }
}

export interface PartSource {
  /** Of its first line. */
  origin: Origin;
  standalone: boolean;
  /** Whether it is one passage, whatever line breaks it holds. Otherwise each of its lines is one. */
  whole: boolean;
}

/** A stretch that came from one place in a file. Text typed in it, or at either end, belongs to it. */
export class Part extends RangeValue {
  override startSide = -1;
  override endSide = 1;

  constructor(readonly source: PartSource) {
    super();
  }
}

export type Annotations = Record<LabelKind, RangeSet<Label>> & { parts: RangeSet<Part> };

export const NO_ANNOTATIONS: Annotations = {
  entities: RangeSet.empty,
  words: RangeSet.empty,
  checkedEntities: RangeSet.empty,
  checkedWords: RangeSet.empty,
  gold: RangeSet.empty,
  parts: RangeSet.empty,
};

export function mapAnnotations(before: Annotations, changes: ChangeDesc): Annotations {
  if (changes.empty || Object.values(before).every(({ size }) => size === 0)) return before;
  const changed: { from: number; to: number }[] = [];
  changes.iterChangedRanges((from, to) => changed.push({ from, to }));

  function follow<Value extends RangeValue>(
    set: RangeSet<Value>,
    filter: (from: number, to: number) => boolean,
  ): RangeSet<Value> {
    return set.update({ filter, filterFrom: changed[0]!.from, filterTo: changed.at(-1)!.to }).map(changes);
  }
  function isUntouched(from: number, to: number): boolean {
    const change = changed[firstWhere(changed, (change) => change.to > from)];
    return !change || change.from >= to;
  }
  /** A cell that is typed over is still that cell, and an empty one outlasts the text before it. */
  function remains(from: number, to: number): boolean {
    const change = changed[firstWhere(changed, (change) => change.to >= to)];
    return !change || change.from > from || (change.to === to && (change.from === from || from === to));
  }

  const after = { ...before, parts: follow(before.parts, remains) };
  for (const kind of LABEL_KINDS) after[kind] = follow(before[kind], isUntouched);
  return after;
}

/** Its positions are those after the transaction's changes. */
export const setAnnotations = StateEffect.define<Partial<Annotations>>();

export const annotations = StateField.define<Annotations>({
  create: () => NO_ANNOTATIONS,
  update(before, { changes, effects }) {
    let after = mapAnnotations(before, changes);
    for (const effect of effects) if (effect.is(setAnnotations)) after = { ...after, ...effect.value };
    return after;
  },
  // Every change is a step of the one history, so undoing it can simply put back what stood before.
  provide: (field) =>
    invertedEffects.of(({ startState, state }) =>
      startState.field(field) === state.field(field) ? [] : [setAnnotations.of(startState.field(field))],
    ),
});

export interface Stretch<Value> {
  from: number;
  to: number;
  value: Value;
}

/** Those that overlap the stretch between two positions, in order. */
export function overlapping<Value extends RangeValue>(
  set: RangeSet<Value>,
  from = -1,
  to = Infinity,
): Stretch<Value>[] {
  const found: Stretch<Value>[] = [];
  for (const cursor = set.iter(Math.max(0, from)); cursor.value && cursor.from < to; cursor.next())
    if (cursor.to > from) found.push({ from: cursor.from, to: cursor.to, value: cursor.value });
  return found;
}
