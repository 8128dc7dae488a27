import type { Origin, Passage } from '../../../document/passage.ts';
import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import { findLabelColumns, labelledRowReader } from './labels.ts';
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
  const examples = headings.map(
    (_, i) => body.find(({ cells }) => isFilled(cells[i]))?.cells[i]!.slice(0, 60) ?? '',
  );
  const table = { headings, examples, sheets: workbook?.sheets };
  // A column without a heading of its own goes by its number.
  const isOwnName = (i: number) =>
    headerRow > 0 && Boolean(headings[i]) && headings.indexOf(headings[i]!) === i;
  const names = headings.map((heading, i) => (isOwnName(i) ? heading : `${i + 1}`));

  const wantedLabels = options.labelColumn && findColumns(table, [options.labelColumn], file)[0];
  const [labelled, ...otherLabels] = findLabelColumns(body, headerRow > 0 ? headings : [], options).filter(
    ({ labelColumn }) => labelColumn === (wantedLabels ?? labelColumn),
  );
  if (!labelled && options.labelColumn)
    throw problems.error('noLabelsIn', { column: options.labelColumn }, { file });
  if (!labelled && options.labels === 'required') throw problems.error('noLabels', {}, { file });
  const columns =
    labelled && !options.columns ? [labelled.textColumn] : findColumns(table, options.columns, file);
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
    if (headerRow > 0)
      notify(problems.notice('header', { row: headerRow, headings: headings.filter(Boolean) }, { file }));
    else notify(problems.notice('noHeader', { row: filled[0].number, found: textOf(filled[0]) }, { file }));
  }
  if (!options.columns && examples.filter(Boolean).length > 1) {
    notify(problems.notice('readColumn', { heading: headings[firstColumn]!, ...table }, { file }));
  }

  if (labelled && otherLabels.length > 0 && options.labels !== 'ignored') {
    const others = otherLabels.map(({ labelColumn }) => names[labelColumn]!);
    notify(problems.notice('readLabelColumn', { column: names[labelled.labelColumn]!, others }, { file }));
  }

  const named = [...headings.keys()].filter(isOwnName);
  function originOf({ number, cells, merged }: Row, column: number): Origin {
    const others = [...new Set([...named, ...[...cells.keys()].filter((i) => isFilled(cells[i]))])]
      .filter((i) => i !== column && i !== labelled?.labelColumn)
      .map((i) => [names[i] ?? `${i + 1}`, cells[i] || (merged?.[i] ?? '')]);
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
