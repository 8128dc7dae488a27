import type { Origin, Passage } from '../../../document/passage.ts';
import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import { findLabelColumn, labelledRowReader } from './labels.ts';
import { findColumns, findHeader, isFilled, type Row } from './layout.ts';

export interface RowReader {
  push(row: Row): Passage[];
  end(): Passage[];
}

export interface TableReader extends RowReader {
  headerRow: number;
  /** The first of the columns that are read, from 0. */
  firstColumn: number;
}

/** Turns the rows of a CSV file or a sheet, which starts with `sample`, into a passage for each cell of its text. */
export function tableReader(
  sample: Row[],
  context: ReadContext,
  workbook?: { sheet: string; sheets: string[] },
): TableReader {
  const { file, options, notify } = context;
  const { headerRow, headings } = findHeader(sample, options, file);
  if (headings.length === 0) headings.push('');
  const body = sample.filter(({ number }) => number > headerRow);
  const labelled = findLabelColumn(body, headerRow > 0 ? headings : [], options);
  if (!labelled && options.labels === 'required') throw problems.error('noLabels', {}, { file });
  const columns =
    labelled && !options.columns
      ? [labelled.textColumn]
      : findColumns(headings, options.columns, file, workbook?.sheets);
  const firstColumn = Math.min(...columns);

  const filled = sample.filter(({ cells }) => cells.some(isFilled));
  const titles = filled.filter(({ number }) => number < headerRow);
  const textOf = ({ cells }: Row) => cells.filter(isFilled).join(' ');
  if (titles[0])
    notify(
      problems.notice(
        'titles',
        { rows: titles.map(({ number }) => number), found: textOf(titles[0]) },
        { file },
      ),
    );
  if (options.header === undefined && filled[0]) {
    if (headerRow > 0) notify(problems.notice('header', { row: headerRow, headings }, { file }));
    else notify(problems.notice('noHeader', { row: filled[0].number, found: textOf(filled[0]) }, { file }));
  }
  if (!options.columns && headings.length > 1) {
    notify(
      problems.notice(
        'readColumn',
        { heading: headings[firstColumn]!, headings, sheets: workbook?.sheets },
        { file },
      ),
    );
  }

  // A column without a heading of its own goes by its number.
  const isOwnName = (heading: string, i: number) =>
    headerRow > 0 && heading !== '' && headings.indexOf(heading) === i;
  const names = headings.map((heading, i) => (isOwnName(heading, i) ? heading : `${i + 1}`));
  function originOf({ number, cells }: Row, column: number): Origin {
    const others = Array.from(
      { length: Math.max(names.length, cells.findLastIndex(isFilled) + 1) },
      (_, i) => i,
    )
      .filter((i) => i !== column && i !== labelled?.labelColumn)
      .map((i) => [names[i] ?? `${i + 1}`, cells[i] ?? '']);
    return {
      file,
      line: number,
      ...(workbook && { sheet: workbook.sheet }),
      ...(names.length > 1 && { column: names[column] }),
      ...(others.length > 0 && { cells: Object.fromEntries(others) }),
    };
  }

  const cellsOf = (row: Row): Passage[] =>
    columns.map((column) => ({
      text: row.cells[column] ?? '',
      lineEnd: '\n',
      origin: originOf(row, column),
      standalone: true,
    }));
  const reader: RowReader =
    labelled && columns.length === 1 && (firstColumn === labelled.textColumn || options.labels === 'required')
      ? labelledRowReader(
          { ...labelled, textColumn: firstColumn },
          (row) => originOf(row, firstColumn),
          context,
        )
      : { push: (row) => (row.cells.some(isFilled) ? cellsOf(row) : []), end: () => [] };
  return {
    headerRow,
    firstColumn,
    push: (row) => (row.number > headerRow ? reader.push(row) : []),
    end: reader.end,
  };
}
