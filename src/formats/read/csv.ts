import { FileError, quote } from '../errors.ts';
import type { LineParser } from './lines.ts';

const SEPARATORS = ['\t', ';', ',', '|'];
/** The hint that Excel reads from a file's first line. */
const SEPARATOR_HINT = /^"?sep=(.)"?$/i;
const MAX_TITLE_ROWS = 5;
const TEXT_HEADING = /^(text|content|sentence|文本|内容|正文|句子)$/i;

/** RFC 4180 rows. A field that only starts with a quotation, as unescaped TSV has them, is taken as it stands. */
function rowParser(separator: string): Required<LineParser<string[]>> {
  let row: string[] = [];
  let quoted: string | undefined; // a quoted field that has run past a line's end
  return {
    push(line) {
      for (let from = 0; from <= line.length;) {
        if (quoted !== undefined || line[from] === '"') {
          const inside = quoted === undefined ? from + 1 : from;
          let close = line.indexOf('"', inside);
          while (close >= 0 && line[close + 1] === '"') close = line.indexOf('"', close + 2);
          const field =
            (quoted ?? '') + line.slice(inside, close < 0 ? undefined : close).replaceAll('""', '"');
          if (close < 0) {
            quoted = `${field}\n`;
            return [];
          }
          if ((line[close + 1] ?? separator) === separator) {
            row.push(field);
            [quoted, from] = [undefined, close + 2];
            continue;
          }
          if (quoted !== undefined) throw new Error('a quotation mark on an earlier line is not closed');
        }
        const next = line.indexOf(separator, from);
        const end = next < 0 ? line.length : next;
        row.push(line.slice(from, end));
        from = end + 1;
      }
      const complete = row;
      row = [];
      return [complete];
    },
    isOpen: () => quoted !== undefined,
    end() {
      if (quoted !== undefined) throw new Error('a quotation mark is not closed');
      return [];
    },
  };
}

const isFilled = (cell: string) => cell.trim() !== '';

/** Whether a heading is the one asked for or, if none was, one that usually heads text. */
function isWanted(heading: string, column: string | undefined): boolean {
  if (column === undefined) return TEXT_HEADING.test(heading.trim());
  return !/^\d+$/.test(column) && heading.trim().toLowerCase() === column.trim().toLowerCase();
}

interface Layout {
  separator: string;
  /** How many rows that are not empty come before the header. */
  titleRows: number;
  headings: string[];
  /** Whether a space follows each separator, as in `id, text`. */
  isSpaced: boolean;
  /** The share of rows that have the usual number of cells, if that is more than one. */
  fit: number;
}

function layoutWith(separator: string, sample: string[], column: string | undefined): Layout {
  const parser = rowParser(separator);
  const rows: string[][] = [];
  try {
    for (const line of sample) rows.push(...parser.push(line).filter((row) => row.some(isFilled)));
  } catch {
    // The rows so far tell the layout; reading the file reports the line.
  }
  const width = rows.map((row) => row.length).sort((a, b) => a - b)[rows.length >> 1] ?? 1;
  const top = rows.slice(0, MAX_TITLE_ROWS + 1);
  const named = top.findIndex((row) => row.length >= width && row.some((cell) => isWanted(cell, column)));
  // A title fills only its first cell, though a spreadsheet pads it to the table's width.
  const filled = top.findIndex((row) => width > 1 && row.length >= width && row.slice(1).some(isFilled));
  const titleRows = named >= 0 ? named : Math.max(0, filled);
  const header = rows[titleRows] ?? [''];
  const headings = header.map((heading) => heading.trim());
  const isSpaced = header.slice(1).every((heading) => heading.startsWith(' '));
  const fit = width > 1 ? rows.filter((row) => row.length === width).length / rows.length : 0;
  return { separator, titleRows, headings, isSpaced, fit };
}

function findColumn(headings: string[], name: string, column: string | undefined): number {
  const matches = headings.flatMap((heading, i) => (isWanted(heading, column) ? [i] : []));
  if (matches.length === 1) return matches[0]!;
  if (column === undefined && headings.length === 1) return 0;
  if (headings[Number(column) - 1] !== undefined) return Number(column) - 1;

  const cause =
    column === undefined
      ? 'has several columns'
      : `has ${matches.length || 'no'} columns called ${quote(column)}`;
  const list = headings.map((heading, i) => `${i + 1} ${quote(heading)}`).join(', ');
  throw new FileError(
    'column',
    `${name} ${cause}. Choose the text with --column, by name or number: ${list}`,
    headings,
  );
}

/** Headings are labels. A first row with a number or a sentence in it is data, in a file that has no header. */
function isData(cell: string): boolean {
  return /^\d+$|[。！？，]/.test(cell) || cell.length > 40;
}

export interface CsvParser extends LineParser<{ text: string }> {
  headings: string[];
  /** The column that is read, from 0. */
  index: number;
}

/** The cells of one column, named by its heading or numbered from 1. Empty rows are passed over. */
export function csvParser(sample: string[], name: string, column?: string): CsvParser {
  const hint = SEPARATOR_HINT.exec(sample[0] ?? '')?.[1];
  const { separator, titleRows, headings, isSpaced } = (hint ? [hint] : SEPARATORS)
    .map((separator) => layoutWith(separator, sample.slice(hint ? 1 : 0), column))
    .reduce((best, next) => (next.fit > best.fit ? next : best));
  const index = sample.length > 0 ? findColumn(headings, name, column) : 0;
  const hasHeader =
    headings.some((heading) => isWanted(heading, column) || TEXT_HEADING.test(heading)) ||
    (headings.length > 1 && !headings.some(isData));
  let rowsToSkip = (hint ? 1 : 0) + titleRows + (hasHeader ? 1 : 0);

  function cellOf(row: string[]): { text: string }[] {
    if (!row.some(isFilled) || rowsToSkip-- > 0) return [];
    if (headings.length === 1) return [{ text: row.join(separator) }];
    if (row.slice(headings.length).some(isFilled)) {
      throw new Error(
        `expected ${headings.length} cells, got ${row.length}; put text that holds ${quote(separator)} in quotation marks`,
      );
    }
    const text = row[index] ?? '';
    return [{ text: isSpaced ? text.replace(/^ /, '') : text }];
  }

  const rows = rowParser(separator);
  return {
    headings,
    index,
    push: (line) => rows.push(line).flatMap(cellOf),
    isOpen: rows.isOpen,
    end: () => rows.end().flatMap(cellOf),
  };
}
