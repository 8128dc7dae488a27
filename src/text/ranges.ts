/** A stretch of a text or sequence, end exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** The index of the first item that passes `test`, or the length. Once one passes, all later ones must. */
export function firstWhere<Item>(
  items: readonly Item[],
  test: (item: Item, index: number) => boolean,
): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle]!, middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const overlaps = (a: Range, b: Range): boolean => a.start < b.end && b.start < a.end;

export const sameRange = (a: Range, b: Range | undefined): boolean => a.start === b?.start && a.end === b.end;

export const shifted = <Item extends Range>(item: Item, by: number): Item => ({
  ...item,
  start: item.start + by,
  end: item.end + by,
});

/** Those of the ordered `items` that lie inside `range`, counted from its start. */
export function within<Item extends Range>(items: readonly Item[], range: Range): Item[] {
  const first = firstWhere(items, ({ start }) => start >= range.start);
  const last = firstWhere(items, ({ start }) => start >= range.end);
  return items
    .slice(first, last)
    .filter(({ end }) => end <= range.end)
    .map((item) => shifted(item, -range.start));
}

/** Those of the ordered, disjoint `items` that overlap `range`. */
export function touching<Item extends Range>(items: readonly Item[], range: Range): Item[] {
  const first = firstWhere(items, ({ end }) => end > range.start);
  const last = firstWhere(items, ({ start }) => start >= range.end);
  return items.slice(first, last);
}

export function longestFirst<Item extends Range>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => b.end - b.start - (a.end - a.start));
}

/** Keeps each item that no earlier one overlaps, and returns them by position. */
export function withoutOverlaps<Item extends Range>(items: readonly Item[]): Item[] {
  const taken = new Set<number>();
  const isFree = ({ start, end }: Range): boolean => {
    for (let at = start; at < end; at++) if (taken.has(at)) return false;
    return true;
  };
  const kept: Item[] = [];
  for (const item of items) {
    if (!isFree(item)) continue;
    for (let at = item.start; at < item.end; at++) taken.add(at);
    kept.push(item);
  }
  return kept.sort((a, b) => a.start - b.start);
}
