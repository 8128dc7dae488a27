import { argMax, type Crf, logSumExp, type Rows } from '../../crf/crf.ts';
import { continues, type Scheme } from '../../crf/scheme.ts';
import type { Span } from '../../crf/spans.ts';
import type { Range } from '../../text/ranges.ts';

// A path either holds a reading or breaks it at some step. Running the CRF's recursions with those two
// kinds of prefix kept apart weighs both sides exactly, however unlikely one of them is. Ranges are of positions.

/** A reading, as a test of each step that a path takes into a position of `checked`. */
export interface ReadingTest {
  checked: Range;
  allows(position: number, from: number, to: number): boolean;
}

/** The scores of the prefixes that end at each tag of one position. */
interface Column {
  holding: number[]; // [tags]
  broken: number[]; // [tags]
}

/** Before the first position there is one state, START. */
const AT_START: Column = { holding: [0], broken: [-Infinity] };

/**
 * Passes the paths in which `spansOf` finds exactly `spans` within `stretch`. Spans are read from the
 * positions in `own` alone, which leaves out any padding.
 */
export function readingTest(stretch: Range, spans: readonly Span[], own: Range, scheme: Scheme): ReadingTest {
  const spanAt = new Map<number, Span>();
  for (const span of spans) for (let t = span.start; t < span.end; t++) spanAt.set(t, span);
  return {
    // One step past the stretch shows that its last span ends there.
    checked: { start: stretch.start, end: Math.min(stretch.end + 1, own.end) },
    allows(position, from, to) {
      if (position < stretch.start || position > stretch.end || position >= own.end) return true;
      const joined = position > own.start && continues(scheme, from, to);
      if (position === stretch.end) return !joined;
      const span = spanAt.get(position);
      if (!span) return scheme.roles[to] === 'O';
      return position === span.start ? !joined && scheme.types[to] === span.type : joined;
    },
  };
}

/** Passes the paths that read a stretch as one name of its type or, if that is null, as no name. */
export function testOfName(
  { start, end, type }: Range & { type: string | null },
  own: Range,
  scheme: Scheme,
): ReadingTest {
  return readingTest({ start, end }, type === null ? [] : [{ start, end, type }], own, scheme);
}

/** A sentence's scores, a position at a time. Any constant may be added to a row of α or β. */
export interface ChainScores {
  emissions(position: number): ArrayLike<number>; // [tags]
  forward(position: number): ArrayLike<number>; // [tags]
  backward(position: number): ArrayLike<number>; // [tags]
}

/** log(p / (1 − p)), where p is the reading's probability. It takes time only for the checked positions. */
export function logOddsOf(test: ReadingTest, scores: ChainScores, crf: Crf): number {
  const { start, end } = test.checked;
  let column = AT_START;
  if (start > 0) {
    const holding = Array.from(scores.forward(start - 1));
    column = { holding, broken: holding.map(() => -Infinity) };
  }
  for (let t = start; t < end; t++) column = advance(column, t, scores.emissions(t), test, crf, logSumExp);
  const suffixes = scores.backward(end - 1);
  const total = (prefixes: number[]): number =>
    logSumExp(prefixes.map((score, tag) => score + suffixes[tag]!));
  return total(column.holding) - total(column.broken);
}

export const probabilityOf = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The best path [positions] that holds the reading, and the best that does not. Either may not exist. */
export function bestPathsOf(
  test: ReadingTest,
  emissions: Rows, // [positions, tags]
  crf: Crf,
): { holding?: number[]; broken?: number[] } {
  const highest = (scores: readonly number[]): number => scores[argMax(scores)]!;
  const columns = [AT_START]; // columns[t] comes before position t
  emissions.forEach((row, t) => columns.push(advance(columns[t]!, t, row, test, crf, highest)));

  function backtrace(side: keyof Column): number[] | undefined {
    const totals = columns.at(-1)![side].map((score, tag) => score + crf.end[tag]!);
    if (highest(totals) === -Infinity) return undefined;
    const path = [argMax(totals)];
    for (let t = emissions.length - 1; t > 0; t--) {
      const way = argMax(waysInto(columns[t]!, t, path.at(-1)!, test, crf)[side]);
      if (way < totals.length) side = 'holding';
      path.push(way % totals.length);
    }
    return path.reverse();
  }
  return { holding: backtrace('holding'), broken: backtrace('broken') };
}

function advance(
  before: Column,
  position: number,
  emissions: ArrayLike<number>, // [tags]
  test: ReadingTest,
  crf: Crf,
  pool: (scores: readonly number[]) => number,
): Column {
  const column: Column = { holding: [], broken: [] };
  for (let to = 0; to < emissions.length; to++) {
    const ways = waysInto(before, position, to, test, crf);
    column.holding.push(pool(ways.holding) + emissions[to]!);
    column.broken.push(pool(ways.broken) + emissions[to]!);
  }
  return column;
}

/**
 * The scores on arriving at a tag, by the tag before. `holding` [tags] still hold the reading. `broken`
 * [2 × tags] break it with this step, and then are those that broke it earlier.
 */
function waysInto(before: Column, position: number, to: number, test: ReadingTest, crf: Crf): Column {
  const count = before.holding.length;
  const holding = new Array<number>(count).fill(-Infinity);
  const broken = new Array<number>(2 * count).fill(-Infinity);
  for (let from = 0; from < count; from++) {
    const step = position === 0 ? crf.start[to]! : crf.transitions[from]![to]!;
    const arrival = before.holding[from]! + step;
    if (arrival > -Infinity) (test.allows(position, from, to) ? holding : broken)[from] = arrival;
    broken[count + from] = before.broken[from]! + step;
  }
  return { holding, broken };
}
