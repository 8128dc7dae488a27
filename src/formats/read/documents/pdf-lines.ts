import { gapBetween } from './wrapping.ts';

/** In points from the page's top left corner. */
export interface PrintedLine {
  text: string;
  page: number;
  left: number;
  right: number;
  baseline: number;
  /** The font's size, which is also a Chinese character's width. */
  size: number;
  /** Where its last wide gap ends, if it has any, as a table's row has. */
  lastCellLeft?: number;
}

/** Text that was drawn in one go. */
export type PrintedRun = Omit<PrintedLine, 'lastCellLeft'>;

/** The line that runs on one baseline make. LibreOffice draws them font by font, and not from left to right. */
export function lineOfRuns(runs: PrintedRun[]): PrintedLine {
  const [first, ...others] = runs.toSorted((a, b) => a.left - b.left);
  const line: PrintedLine = { ...first! };
  for (const run of others) {
    const gap = (run.left - line.right) / line.size; // in characters
    const hole = gap < -0.25 ? spaceNearest(line, run.left) : undefined;
    if (hole !== undefined) line.text = line.text.slice(0, hole) + run.text + line.text.slice(hole + 1);
    else {
      // Word processors put up to a quarter of a character between Chinese and Latin.
      const space = gap > 0.3 ? ' ' : gap > 0.1 ? gapBetween(line.text.at(-1), run.text[0]) : '';
      line.text += space + run.text;
    }
    if (gap > 1.5) line.lastCellLeft = run.left;
    line.size = Math.max(line.size, run.size);
    line.right = Math.max(line.right, run.right);
  }
  return line;
}

/** PDF.js leaves a space where a run of another font belongs. This is the index of the one near `x`, if any is. */
function spaceNearest({ text, right, size }: PrintedLine, x: number): number | undefined {
  let best: { index?: number; distance: number } = { distance: 2 * size };
  for (let index = text.length - 1, left = right; index >= 0 && left > x - 2 * size; index--) {
    left -= text.charCodeAt(index) < 0x2e80 ? size / 2 : size;
    if (text[index] === ' ' && Math.abs(left - x) < best.distance)
      best = { index, distance: Math.abs(left - x) };
  }
  return best.index;
}
