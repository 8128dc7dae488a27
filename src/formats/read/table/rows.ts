import { problems } from '../../problems.ts';
import { checkRecordLength } from '../limits.ts';
import type { ReadContext } from '../options.ts';
import type { Line, LineParser } from '../text-lines.ts';
import type { Row } from './layout.ts';

export interface CsvRow extends Row {
  /** The line that it starts on. */
  line: number;
  /** Where each cell stands in the file's text, in UTF-16 units, with its quotation marks. */
  ranges: [from: number, to: number][];
}

/** Past this, a quotation mark is surely unclosed, and the rest of the file need not be held to prove it. */
const MAX_LINES_IN_CELL = 100_000;

/** The hint that Excel reads from a file's first line, and does not show as a row. */
export const SEPARATOR_HINT = /^"?sep=(.)"?$/i;

/**
 * RFC 4180 rows. Tab-separated files are often written with no quoting at all, so a cell that only starts with a
 * quotation is taken as it stands. An empty separator makes each line one cell.
 */
export function rowParser(
  separator: string,
  { file, notify }: Omit<ReadContext, 'options'>,
): Required<LineParser<CsvRow>> {
  let offset = 0; // of the line that is being parsed
  let rowCount = 0;
  let width: number | undefined; // of the last row that was not blank
  let row: CsvRow | undefined;
  let quoted: { text: string; from: number; lineWidths: Set<number> } | undefined; // a cell that runs past a line's end
  let held: Line | undefined; // a line whose open quotation mark may be a stray one

  const unquotedWidth = ({ text }: Line) => (separator ? text.split(separator).length : 1);

  function closingQuote(text: string, from: number): number {
    let close = text.indexOf('"', from);
    while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
    return close;
  }

  function parse(line: Line, openQuote: 'undecided' | 'runs on' | 'is text'): CsvRow[] {
    const { text, number } = line;
    const current = (row ??= { number: rowCount + 1, line: number, cells: [], ranges: [] });
    quoted?.lineWidths.add(unquotedWidth(line));
    for (let from = 0; from <= text.length;) {
      const opening = separator !== '\t' && text.startsWith(' "', from) ? from + 1 : from;
      if (quoted || text[opening] === '"') {
        const inside = quoted ? 0 : opening + 1;
        const close = closingQuote(text, inside);
        const cell =
          (quoted?.text ?? '') + text.slice(inside, close < 0 ? undefined : close).replaceAll('""', '"');
        if (close < 0 && openQuote === 'undecided' && current.line === number) {
          [held, row] = [line, undefined];
          return [];
        }
        if (close < 0 && openQuote !== 'is text') {
          checkRecordLength(cell.length, { file, line: current.line });
          if (number - current.line > MAX_LINES_IN_CELL) throw unclosed(current);
          quoted = {
            from: offset + from,
            lineWidths: new Set([unquotedWidth(line)]),
            ...quoted,
            text: `${cell}\n`,
          };
          offset += text.length + line.end.length;
          return [];
        }
        let end = close + 1;
        while (text[end] === ' ') end++;
        if (close >= 0 && (end === text.length || text[end] === separator)) {
          if (quoted?.lineWidths.size === 1 && width! > 1 && quoted.lineWidths.has(width!)) {
            notify(
              problems.notice(
                'mergedLines',
                { row: current.number, lastLine: number },
                { file, line: current.line },
              ),
            );
          }
          current.cells.push(cell);
          current.ranges.push([quoted?.from ?? offset + from, offset + end]);
          [quoted, from] = [undefined, end + 1];
          continue;
        }
        if (quoted) throw unclosed(current);
        if (close < 0) notify(problems.notice('strayQuote', { row: current.number }, { file, line: number }));
      }
      const next = separator ? text.indexOf(separator, from) : -1;
      const end = next < 0 ? text.length : next;
      current.cells.push(text.slice(from, end));
      current.ranges.push([offset + from, offset + end]);
      from = end + 1;
    }
    offset += text.length + line.end.length;
    if (text.trim()) width = current.cells.length;
    [row, rowCount] = [undefined, rowCount + 1];
    return [current];
  }

  const unclosed = ({ number, line }: CsvRow) =>
    problems.error('unclosedQuote', { row: number }, { file, line });

  /** The quotation mark is a stray one if its line and the next are both whole rows without it. */
  function release(next?: Line): CsvRow[] {
    if (!held) return [];
    const line = held;
    const cells = unquotedWidth(line);
    held = undefined;
    const isWhole = cells > 1 && cells === (width ?? cells) && cells === unquotedWidth(next ?? line);
    return parse(line, isWhole ? 'is text' : 'runs on');
  }

  return {
    push(line) {
      if (line.number === 1 && SEPARATOR_HINT.test(line.text)) {
        offset += line.text.length + line.end.length;
        return [];
      }
      return release(line).concat(parse(line, separator === '\t' ? 'undecided' : 'runs on'));
    },
    end() {
      const rows = release();
      if (row) throw unclosed(row);
      return rows;
    },
  };
}
