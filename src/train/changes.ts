import type { Span } from '../crf/spans.ts';
import { overlaps, sameRange } from '../text/ranges.ts';

/** How a name differs between two models' answers. A `moved` one has other edges. */
export interface Change<Name extends Span = Span> {
  kind: 'gained' | 'lost' | 'retyped' | 'moved';
  before?: Name;
  after?: Name;
}

/** Each list is in order and without overlaps, and so is the result. An old name is paired with one new name at most. */
export function changesBetween<Name extends Span>(
  before: readonly Name[],
  after: readonly Name[],
): Change<Name>[] {
  const changes: Change<Name>[] = [];
  for (let [i, j] = [0, 0]; i < before.length || j < after.length;) {
    const [old, current] = [before[i], after[j]];
    if (old && current && overlaps(old, current)) {
      const hasSameEdges = sameRange(old, current);
      if (!hasSameEdges || old.type !== current.type) {
        changes.push({ kind: hasSameEdges ? 'retyped' : 'moved', before: old, after: current });
      }
      [i, j] = [i + 1, j + 1];
    } else if (old && (!current || old.start < current.start)) {
      changes.push({ kind: 'lost', before: before[i++] });
    } else {
      changes.push({ kind: 'gained', after: after[j++] });
    }
  }
  return changes;
}
