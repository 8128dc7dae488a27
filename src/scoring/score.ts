import { UNTYPED } from '../crf/scheme.ts';
import type { Span } from '../crf/spans.ts';

export interface Counts {
  gold: number;
  predicted: number;
  correct: number;
}

/** From 0 to 1. As in seqeval, a ratio over nothing is 0. */
export interface Score extends Counts {
  precision: number;
  recall: number;
  f1: number;
}

/** The micro average over all spans, each of which must match in both ends and in type. */
export interface Scores extends Score {
  /** The same with types left aside: for a segmenter, its word F1. */
  boundaries: Score;
  types: Record<string, Score>;
}

/** Adds up scores a text at a time. */
export class Scorer {
  private readonly all = noCounts();
  private readonly boundaries = noCounts();
  private readonly types = new Map<string, Counts>();

  add(gold: readonly Span[], predicted: readonly Span[], times = 1): void {
    const place = (span: Span) => `${span.start} ${span.end}`;
    const placeAndType = (span: Span) => `${place(span)} ${span.type}`;
    count(gold, predicted, times, place, () => this.boundaries);
    count(gold, predicted, times, placeAndType, () => this.all);
    count(gold, predicted, times, placeAndType, ({ type }) => {
      if (!this.types.has(type)) this.types.set(type, noCounts());
      return this.types.get(type)!;
    });
  }

  /** Where the gold spans or the predicted ones have no types, only boundaries are scored. */
  scores(): Scores {
    const boundaries = scoreOf(this.boundaries);
    const untyped = this.types.get(UNTYPED) ?? noCounts();
    if (
      (['gold', 'predicted'] as const).some((side) => untyped[side] > 0 && untyped[side] === this.all[side])
    ) {
      return { ...boundaries, boundaries, types: {} };
    }
    const types = [...this.types.keys()]
      .sort()
      .map((type) => [type, scoreOf(this.types.get(type)!)] as const);
    return { ...scoreOf(this.all), boundaries, types: Object.fromEntries(types) };
  }
}

function noCounts(): Counts {
  return { gold: 0, predicted: 0, correct: 0 };
}

/** Spans with one key count once. */
function count(
  gold: readonly Span[],
  predicted: readonly Span[],
  times: number,
  keyOf: (span: Span) => string,
  countsOf: (span: Span) => Counts,
): void {
  const byKey = (spans: readonly Span[]) => new Map(spans.map((span) => [keyOf(span), span]));
  const expected = byKey(gold);
  for (const span of expected.values()) countsOf(span).gold += times;
  for (const [key, span] of byKey(predicted)) {
    countsOf(span).predicted += times;
    if (expected.has(key)) countsOf(span).correct += times;
  }
}

function scoreOf({ gold, predicted, correct }: Counts): Score {
  return {
    precision: correct / (predicted || 1),
    recall: correct / (gold || 1),
    f1: (2 * correct) / (gold + predicted || 1),
    gold,
    predicted,
    correct,
  };
}
