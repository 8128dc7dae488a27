// A PDF has no tables, only lines. A cell shows as a stack of them, beside one that was drawn from another height.
import type { PrintedLine } from './pdf-lines.ts';

/** Lines that each hang below the one before. */
type Stack = PrintedLine[];

/** In characters. Anything narrower is a list of numbers, or of names if it is also tall. */
const MIN_WIDTH = { short: 2.5, tall: 3.5 };
const MAX_SHORT_LINES = 4;
/** In characters: how much taller than its stacks a row may be, when its cells hold several paragraphs. */
const ROW_SLACK = 6;
/** How many stacks on either side show a table's right edge. */
const NEIGHBOURS = 6;

const cellLeft = (line: PrintedLine) => line.lastCellLeft ?? line.left;

/** The lines of a page that go on within a table's cell. */
export function wrappedInCells(lines: readonly PrintedLine[]): PrintedLine[] {
  const stacks: Stack[] = [];
  lines.forEach((line, i) => {
    if (i > 0 && hangsBelow(lines[i - 1]!, line)) stacks.at(-1)!.push(line);
    else stacks.push([line]);
  });
  return stacks.flatMap((stack, i) => {
    const isCell =
      stepsUp(stacks[i - 1], stack) ||
      stepsUp(stack, stacks[i + 1]) ||
      fillsLastCell(stack[0]!, stacks.slice(Math.max(0, i - NEIGHBOURS), i + NEIGHBOURS + 1));
    const least = stack.length > MAX_SHORT_LINES ? MIN_WIDTH.tall : MIN_WIDTH.short;
    return isCell
      ? stack.slice(0, -1).filter((line) => line.right - cellLeft(line) >= least * line.size)
      : [];
  });
}

function hangsBelow(upper: PrintedLine, lower: PrintedLine): boolean {
  const { right, size } = upper;
  const step = lower.baseline - upper.baseline;
  const isWithin = lower.left > cellLeft(upper) - size && lower.right < right + size;
  return step > size / 2 && step < 2 * size && isWithin && lower.lastCellLeft === undefined;
}

const heightOf = (stack: Stack) => stack.at(-1)!.baseline - stack[0]!.baseline;

/** Whether `to` starts beside `from` and above its end, as the next cell of a row does. */
function stepsUp(from?: Stack, to?: Stack): boolean {
  if (!from || !to) return false;
  const [end, start] = [from.at(-1)!, to[0]!];
  const rise = end.baseline - start.baseline;
  const rowHeight = Math.max(heightOf(from), heightOf(to)) + ROW_SLACK * end.size;
  return start.left >= end.right && rise > end.size / 4 && rise < rowHeight;
}

/** No cell follows a row's last, so that one must reach as far as the rows around it. */
function fillsLastCell(line: PrintedLine, near: Stack[]): boolean {
  const rows = near.map((stack) => stack[0]!).filter((first) => first.lastCellLeft !== undefined);
  return rows.includes(line) && rows.every(({ right }) => right - line.right < 2.1 * line.size);
}
