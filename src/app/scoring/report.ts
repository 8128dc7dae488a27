import { findMistakes, type Mistake, pairMistakes } from '../../scoring/mistakes.ts';
import { Scorer, type Scores } from '../../scoring/score.ts';
import { mapTypes, type TypeMap } from '../../scoring/type-map.ts';
import { UNTYPED } from '../../crf/scheme.ts';
import { firstWhere } from '../../text/ranges.ts';
import { pacer } from '../document/pacing.ts';
import type { Span } from '../../crf/spans.ts';

/** The first model's mistake at one place, the second's, or both. */
export type MistakeRow = [Mistake?, Mistake?];

export interface Report {
  scores: Scores[]; // [models]
  rows: MistakeRow[];
}

/** Gold spans that are scored between two pauses. */
const STEP = 500;

/** Scores one or two models' spans against the gold ones, each under its own map of types. All are in order. */
export async function buildReport(
  gold: readonly Span[],
  models: readonly { spans: Span[]; types: TypeMap }[],
): Promise<Report> {
  const pause = pacer();
  const isUntyped = (spans: readonly Span[]) =>
    spans.length > 0 && spans.every(({ type }) => type === UNTYPED);
  const scores: Scores[] = [];
  const mistakes: Mistake[][] = [];

  for (const { spans: predicted, types } of models) {
    const boundariesOnly = isUntyped(gold) || isUntyped(predicted);
    const between = (spans: readonly Span[], from: number, to: number) => {
      const [first, last] = [from, to].map((offset) => firstWhere(spans, ({ start }) => start >= offset));
      const part = mapTypes(spans.slice(first, last), types);
      return boundariesOnly ? part.map((span) => ({ ...span, type: UNTYPED })) : part;
    };
    const scorer = new Scorer();
    const found: Mistake[] = [];
    for (let from = 0, next = STEP; from < Infinity; next += STEP) {
      // A step ends where no span is open, so that no mistake is cut in two.
      while (
        next < gold.length &&
        (gold[next - 1]!.end > gold[next]!.start || crosses(predicted, gold[next]!.start))
      )
        next++;
      const to = gold[next]?.start ?? Infinity;
      const [expected, given] = [between(gold, from, to), between(predicted, from, to)];
      scorer.add(expected, given);
      for (const mistake of findMistakes(expected, given)) found.push(mistake);
      from = to;
      await pause();
    }
    scores.push(scorer.scores());
    mistakes.push(found);
  }
  return { scores, rows: pairMistakes(mistakes[0]!, mistakes[1] ?? []) };
}

function crosses(spans: readonly Span[], offset: number): boolean {
  return (spans[firstWhere(spans, ({ end }) => end > offset)]?.start ?? Infinity) < offset;
}
