import { wrappedInCells } from './pdf-cells.ts';
import type { PrintedLine } from './pdf-lines.ts';
import { gapBetween } from './wrapping.ts';

export interface PrintedPage {
  width: number;
  lines: PrintedLine[];
}

const PAGE_NUMBER = /^[\s\-—–第页共/0]*0[\s\-—–第页共，,/0]*$|^page 0( of 0)?$/i;
const LIST_MARK =
  /^([•●■◆▪·*\uf000-\uf0ff]|[(（][\d一二三四五六七八九十]+[)）]|\d{1,2}[.．、)](?!\d)|[一二三四五六七八九十]+、|第[\d一二三四五六七八九十百]+[章节条]\s|[\u2460-\u2473])/;
const FIELD_LABEL = /^[^，。：:]{1,8}[：:]/;
const PUNCTUATION = /[，。；！？、]|[,.;!?](\s|$)/;
const ENDS_SENTENCE = /[。！？：!?.:][”’」』）)]*$/;
/** How many lines on either side show a column's edges. */
const NEIGHBOURS = 6;
/** In characters. Anything narrower is a list or a table's cell. */
const MIN_COLUMN_WIDTH = 8;

/** Joins each line that was broken only for lack of room to the next, across columns and pages too. */
export function paragraphsOf(pages: PrintedPage[]): { text: string; page: number }[] {
  const inCells = new Set(pages.flatMap((page) => wrappedInCells(page.lines)));
  const running = runningLines(pages, inCells);
  const all = pages.flatMap((page) => page.lines);
  const body = all.filter((line) => !running.has(line));
  const paragraphs: { text: string; page: number }[] = [];
  let open: (typeof paragraphs)[number] | undefined;
  let index = 0;
  for (const line of all) {
    const { text, page } = line;
    // A running head follows the paragraph that it interrupts.
    if (running.has(line)) {
      paragraphs.push({ text, page });
      continue;
    }
    const previous = body[index - 1];
    if (open && previous && wraps(body, index - 1, pages[previous.page - 1]!.width, inCells)) {
      open.text += gapBetween(previous.text.at(-1), text[0]) + text;
    } else paragraphs.push((open = { text, page }));
    index++;
  }
  return paragraphs;
}

/** Page numbers, and the first or last lines of a page that another page repeats at the same height. */
function runningLines(pages: PrintedPage[], inCells: Set<PrintedLine>): Set<PrintedLine> {
  const withoutNumbers = (line: PrintedLine) => line.text.replace(/\d+/g, '0');
  const keyOf = (line: PrintedLine) => `${Math.round(line.baseline)} ${withoutNumbers(line)}`;
  const outermost = pages.flatMap(({ lines, width }) => {
    const byHeight = lines.toSorted((a, b) => a.baseline - b.baseline);
    // Each page of a form letter starts with the same prose.
    const isProse = (line: PrintedLine) =>
      [lines.indexOf(line) - 1, lines.indexOf(line)].some(
        (i) => lines[i] && lines[i + 1] && wraps(lines, i, width, inCells),
      );
    return byHeight.filter((line, i) => (i < 2 || i >= lines.length - 2) && !isProse(line));
  });
  const counts = new Map<string, number>();
  for (const line of outermost) counts.set(keyOf(line), (counts.get(keyOf(line)) ?? 0) + 1);
  const isRepeated = (line: PrintedLine) => counts.get(keyOf(line))! >= Math.max(2, pages.length / 4);
  return new Set(
    outermost.filter(
      (line) => isRepeated(line) || (line.text.length < 30 && PAGE_NUMBER.test(withoutNumbers(line))),
    ),
  );
}

const hasSameSize = (a: PrintedLine, b: PrintedLine) => Math.abs(a.size - b.size) < 0.1 * a.size;

const isRow = (line: PrintedLine) => line.lastCellLeft !== undefined;

const isInSameColumn = (a: PrintedLine, b: PrintedLine) =>
  a === b || (hasSameSize(a, b) && Math.abs(a.left - b.left) < 5 * a.size);

/** The edges of the column that a line is in, and the usual distance between its lines. */
function columnOf(
  lines: PrintedLine[],
  index: number,
): { left: number; right: number; leading: number; fullLines: number } {
  const line = lines[index]!;
  const near = lines
    .slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS + 1)
    .filter((other) => isInSameColumn(line, other));
  const right = Math.max(...near.map((other) => other.right));
  const steps = near.slice(1).map((other, i) => other.baseline - near[i]!.baseline);
  return {
    left: Math.min(...near.map((other) => other.left)),
    right,
    leading: Math.min(...steps.filter((step) => step > line.size / 2)),
    fullLines: near.filter((other) => other.right > right - 2 * line.size).length,
  };
}

/** Whether `lines[index]` goes on in the next line. */
function wraps(lines: PrintedLine[], index: number, pageWidth: number, inCells: Set<PrintedLine>): boolean {
  const [line, next] = [lines[index]!, lines[index + 1]!];
  const { size } = line;
  if (!hasSameSize(line, next) || isRow(next) || LIST_MARK.test(next.text)) return false;
  if (inCells.has(line) && !ENDS_SENTENCE.test(line.text) && !FIELD_LABEL.test(next.text)) return true;
  if (isRow(line)) return false;

  const column = columnOf(lines, index);
  // A Latin word or a number moves down whole, and punctuation takes a character along.
  const neededRoom = size * (2.1 + 0.6 * /^[!-~]*/.exec(next.text)![0].length);
  if (line.right - line.left < MIN_COLUMN_WIDTH * size || column.right - line.right > neededRoom)
    return false;

  const step = next.baseline - line.baseline;
  const isBelow = next.page === line.page && step > 0;
  const startsColumn = next.page > line.page || (step < -size && next.left > line.right);
  if (
    isBelow
      ? step > Math.min(1.3 * column.leading, 3.2 * size) || Math.abs(next.left - line.left) > 5 * size
      : !startsColumn
  )
    return false;

  // The longest of a few short lines fills its column too, but stops far from the margin.
  const reachesMargin = pageWidth - line.right < 1.3 * column.left + neededRoom;
  if (ENDS_SENTENCE.test(line.text)) {
    const isIndented = next.left - columnOf(lines, index + 1).left > size / 2;
    return (
      !isIndented &&
      isBelow &&
      line.right > column.right - size / 2 &&
      column.fullLines > 2 &&
      !FIELD_LABEL.test(next.text) &&
      !ENDS_SENTENCE.test(next.text) &&
      reachesMargin
    );
  }
  if (reachesMargin) return true;
  if (FIELD_LABEL.test(line.text) && FIELD_LABEL.test(next.text)) return false;
  return lines
    .slice(Math.max(0, index - 1), index + 3)
    .some((other) => (other === next || isInSameColumn(line, other)) && PUNCTUATION.test(other.text));
}
