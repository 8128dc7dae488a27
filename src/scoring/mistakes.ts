import type { Span } from '../crf/spans.ts';

export const MISTAKE_KINDS = ['missed', 'spurious', 'boundary', 'type'] as const;
export type MistakeKind = (typeof MISTAKE_KINDS)[number];

/** One place where a model and the labels differ. It covers every span that overlaps there. */
export interface Mistake {
  kind: MistakeKind;
  start: number;
  end: number;
  gold: Span[];
  predicted: Span[];
}

/** In order. Each span that the scorer counts as wrong or as missed is in exactly one. */
export function findMistakes(gold: readonly Span[], predicted: readonly Span[]): Mistake[] {
  const key = ({ start, end, type }: Span) => `${start} ${end} ${type}`;
  const unmatched = (side: 'gold' | 'predicted', own: readonly Span[], other: readonly Span[]) => {
    const matched = new Set(other.map(key));
    return own.filter((span) => !matched.has(key(span))).map((span) => ({ side, span }));
  };
  const wrong = [...unmatched('gold', gold, predicted), ...unmatched('predicted', predicted, gold)];

  const places: Omit<Mistake, 'kind'>[] = [];
  for (const { side, span } of wrong.sort((a, b) => a.span.start - b.span.start || a.span.end - b.span.end)) {
    let place = places.at(-1);
    if (!place || span.start >= place.end)
      places.push((place = { start: span.start, end: 0, gold: [], predicted: [] }));
    place.end = Math.max(place.end, span.end);
    place[side].push(span);
  }
  return places.map((place) => ({ kind: kindOf(place), ...place }));
}

function kindOf({ start, end, gold, predicted }: Omit<Mistake, 'kind'>): MistakeKind {
  if (predicted.length === 0) return 'missed';
  if (gold.length === 0) return 'spurious';
  return [...gold, ...predicted].every((span) => span.start === start && span.end === end)
    ? 'type'
    : 'boundary';
}

/** The mistakes of two models in one list. A row holds both where they err on the same stretch. */
export function pairMistakes(first: Mistake[], second: Mistake[]): [Mistake?, Mistake?][] {
  const rows: [Mistake?, Mistake?][] = [];
  for (let i = 0, j = 0; i < first.length || j < second.length;) {
    const [a, b] = [first[i], second[j]];
    if (!b || (a && a.end <= b.start)) rows.push([first[i++], undefined]);
    else if (!a || b.end <= a.start) rows.push([undefined, second[j++]]);
    else rows.push([first[i++], second[j++]]);
  }
  return rows;
}
