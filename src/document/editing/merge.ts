// Two tabs can change one document at the same moment. Both sets of changes are kept.
import { isolateHistory } from '@codemirror/commands';
import { type ChangeSet, RangeSet, type RangeValue, type TransactionSpec } from '@codemirror/state';
import {
  type Annotations,
  type Label,
  LABEL_KINDS,
  mapAnnotations,
  overlapping,
  setAnnotations,
  type Stretch,
} from './annotations.ts';

/** Where one side has got to since the version that both share. */
export interface Branch {
  changes: ChangeSet;
  annotations: Annotations;
}

const keyOf = ({ from, to, value }: Stretch<RangeValue>): string => `${from} ${to} ${(value as Label).type}`;

export function haveSameStretches(a: RangeSet<RangeValue>, b: RangeSet<RangeValue>): boolean {
  if (a.size !== b.size) return false;
  const [first, second] = [a.iter(), b.iter()];
  for (; first.value; first.next(), second.next()) {
    const isSameType = (first.value as Label).type === (second.value as Label).type;
    if (first.from !== second.from || first.to !== second.to || !isSameType) return false;
  }
  return true;
}

function mergeSets<Value extends RangeValue>(
  base: RangeSet<Value>,
  mine: RangeSet<Value>,
  theirs: RangeSet<Value>,
): RangeSet<Value> {
  if (haveSameStretches(theirs, base)) return mine;
  if (haveSameStretches(mine, base)) return theirs;
  const [inBase, inTheirs] = [base, theirs].map((set) => new Set(overlapping(set).map(keyOf)));
  const place = ({ from, to, value }: Stretch<Value>) => value.range(from, to);
  const kept = RangeSet.of(
    overlapping(mine)
      .filter((label) => inTheirs!.has(keyOf(label)) || !inBase!.has(keyOf(label)))
      .map(place),
    true,
  );
  const added = overlapping(theirs).filter(
    (label) => !inBase!.has(keyOf(label)) && overlapping(kept, label.from, label.to).length === 0,
  );
  return kept.update({ add: added.map(place), sort: true });
}

/** The step that brings their changes into my version, and my changes as they would apply to theirs. */
export function merge(
  base: Annotations,
  mine: Branch,
  theirs: Branch,
): { step: TransactionSpec; remaining: ChangeSet } {
  const [incoming, remaining] = [theirs.changes.map(mine.changes, true), mine.changes.map(theirs.changes)];
  const shared = mapAnnotations(mapAnnotations(base, mine.changes), incoming);
  const [ours, others] = [
    mapAnnotations(mine.annotations, incoming),
    mapAnnotations(theirs.annotations, remaining),
  ];
  const merged = { ...ours, parts: mergeSets(shared.parts, ours.parts, others.parts) };
  for (const kind of LABEL_KINDS) merged[kind] = mergeSets(shared[kind], ours[kind], others[kind]);
  return {
    step: { changes: incoming, effects: setAnnotations.of(merged), annotations: isolateHistory.of('full') },
    remaining,
  };
}
