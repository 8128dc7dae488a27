// An editor counts positions in UTF-16 units. Everything outside it counts offsets in code points.
import { type ChangeSet, type EditorState, StateField, type Text } from '@codemirror/state';
import { firstWhere } from '../../text/ranges.ts';
import { countBelow } from '../../text/sorted.ts';

const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

function addPairs(positions: number[], text: Text, from: number): void {
  for (const line of text) {
    if (line.search(SURROGATE_PAIR) >= 0)
      for (const { index } of line.matchAll(SURROGATE_PAIR)) positions.push(from + index);
    from += line.length;
  }
}

function mapPairs(before: readonly number[], changes: ChangeSet): number[] {
  const after: number[] = [];
  let [next, growth] = [0, 0];
  const copyUntil = (position: number): void => {
    while (before[next]! < position) after.push(before[next++]! + growth);
  };
  changes.iterChanges((fromBefore, toBefore, from, to, inserted) => {
    copyUntil(fromBefore);
    next = countBelow(before, toBefore);
    addPairs(after, inserted, from);
    growth = to - toBefore;
  });
  copyUntil(Infinity);
  return after;
}

/** The position of each character that takes two units. */
export const surrogatePairs = StateField.define<readonly number[]>({
  create({ doc }) {
    const positions: number[] = [];
    addPairs(positions, doc, 0);
    return positions;
  },
  update: (positions, { changes }) => (changes.empty ? positions : mapPairs(positions, changes)),
});

export function offsetAt(state: EditorState, position: number): number {
  return position - countBelow(state.field(surrogatePairs), position);
}

export function positionAt(state: EditorState, offset: number): number {
  return offset + firstWhere(state.field(surrogatePairs), (position, before) => position - before >= offset);
}
