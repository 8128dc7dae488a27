import { problems } from '../../problems.ts';
import type { ReadContext, ReadOptions } from '../options.ts';
import { type Line, type LineParser, linesOf, parseAll, withWholeLines } from '../text-lines.ts';
import { tableReader } from './cells.ts';
import { findHeader, isCommonHeading, isFilled } from './layout.ts';
import { type CsvRow, rowParser, SEPARATOR_HINT } from './rows.ts';

const SEPARATORS = ['\t', ';', ',', '|'];

interface Dialect {
  /** Empty if the table has one column. */
  separator: string;
  /** The sample's rows. */
  rows: CsvRow[];
  /** The usual number of cells in a row, and the share of rows that have it. */
  width: number;
  fit: number;
}

function dialectWith(separator: string, sample: Line[]): Dialect {
  const parser = withWholeLines(rowParser(separator, { file: '', notify() {} }), '');
  const rows: CsvRow[] = [];
  try {
    for (const line of sample) rows.push(...parser.push(line));
    rows.push(...parser.end!());
  } catch {
    // The rows so far tell the layout. Reading the file reports the fault.
  }
  const widths = rows.filter(({ cells }) => cells.some(isFilled)).map(({ cells }) => cells.length);
  const counts = new Map<number, number>();
  for (const width of widths) counts.set(width, (counts.get(width) ?? 0) + 1);
  // A title's row has one cell, and may be as common as the table's own in a short file.
  const weight = (width: number) => counts.get(width)! / (width === 1 ? 3 : 1);
  const width = [...counts.keys()].reduce(
    (best, next) => (weight(next) > weight(best) ? next : best),
    widths[0] ?? 1,
  );
  return { separator, rows, width, fit: width > 1 ? counts.get(width)! / widths.length : 0 };
}

function findDialect(sample: Line[], options: ReadOptions): Dialect {
  const hint = SEPARATOR_HINT.exec(sample[0]?.text ?? '')?.[1];
  if (hint) return dialectWith(hint, sample);
  const dialects = SEPARATORS.map((separator) => dialectWith(separator, sample));
  const headerOf = ({ rows }: Dialect) => {
    const { headerRow } = findHeader(rows, { columns: options.columns });
    return rows.find(({ number }) => number === headerRow);
  };
  const hasWideHeader = (dialect: Dialect) => dialect.width > 1 && (headerOf(dialect)?.cells.length ?? 0) > 1;
  const merit = (dialect: Dialect) => dialect.fit + Number(hasWideHeader(dialect));
  const best = dialects.reduce((best, next) => (merit(next) > merit(best) ? next : best));
  if (hasWideHeader(best)) return best;
  // Under a header of one cell, or in lines that seldom agree, a separator is part of the text.
  const header = headerOf(best);
  const isOneColumn = header
    ? header.cells.length === 1 && isCommonHeading(header.cells[0]!, options.columns)
    : false;
  return isOneColumn || best.fit <= 0.5 ? dialectWith('', sample) : best;
}

/** Every row of a whole CSV file, empty ones too. */
export function parseCsv(
  text: string,
  file: string,
  options: ReadOptions = {},
): { separator: string; rows: CsvRow[] } {
  const lines = linesOf(text);
  const { separator } = findDialect(lines.slice(0, 500), options);
  return {
    separator,
    rows: parseAll(lines, withWholeLines(rowParser(separator, { file, notify() {} }), file)),
  };
}

/** The cells of a table in a text file that starts with these lines. */
export function csvParser(sample: Line[], context: ReadContext): LineParser {
  const { separator, rows: sampled, width } = findDialect(sample, context.options);
  const first = sampled.find(({ cells }) => cells.length === width && cells.some(isFilled));
  const isSpaced = width > 1 && first?.cells.slice(1).every((cell) => cell.startsWith(' ')); // as in `id, text`
  const unspaced = (row: CsvRow) =>
    isSpaced ? { ...row, cells: row.cells.map((cell) => cell.replace(/^ /, '')) } : row;
  const table = tableReader(sampled.map(unspaced), context);
  const header = sampled.find(({ number }) => number === table.headerRow);
  const expected = header?.cells.length ?? width;

  function read(row: CsvRow) {
    const { number, cells, line } = row;
    // An unquoted separator pushes the rest of a cell into the next one. Separators that end every row do no harm.
    const isShifted =
      cells.length > Math.max(expected, width) && cells.slice(table.firstColumn + 1).some(isFilled);
    if (number > table.headerRow && (isShifted || cells.slice(expected).some(isFilled))) {
      throw problems.error(
        'tooManyCells',
        { row: number, count: cells.length, expected, separator },
        { file: context.file, line },
      );
    }
    return table.push(unspaced(row));
  }
  const rows = rowParser(separator, context);
  return {
    push: (line) => rows.push(line).flatMap(read),
    end: () => rows.end().flatMap(read).concat(table.end()),
  };
}
