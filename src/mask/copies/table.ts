import { nameKey } from '../../text/names.ts';
import { firstWhere } from '../../text/ranges.ts';
import {
  type Heading,
  isHeadingWord,
  isQuantity,
  namesIn,
  PEOPLE_HEADING,
  readHeading,
} from '../find/headings.ts';
import { areNames, looksLikeName } from '../find/people.ts';
import type { Section } from '../section.ts';

/**
 * What to do with a column, named by its heading or numbered from 1: mask it whole as a type, `keep` it as it is,
 * or `read` it. Once any of a table's columns is to be read, its others are kept.
 */
export interface ColumnChoice {
  column: string;
  treatment: string;
}

export type CellReading = Pick<Section, 'scrutiny' | 'known'>;

/** Rows may have holes. */
type Rows = readonly (readonly string[])[]; // [rows, columns]

/** A table's first header stands within this many filled rows of the top. */
const MAX_HEADER_DEPTH = 10;
/** This many rows tell whether a column with no telling heading holds names. */
const SAMPLE_ROWS = 200;

const filledOf = (cells: readonly string[] = []): string[] => cells.filter((cell) => cell.trim());

/** How to read a value that stands under a heading, or after a key. */
export function readValue(cell: string, heading: string, meaning: Heading | undefined): CellReading {
  if (meaning?.admits(cell) && !isHeadingWord(cell))
    return { scrutiny: 'prose', known: namesIn(cell, meaning.type) };
  return { scrutiny: isQuantity(cell, heading) ? 'search' : 'prose' };
}

/** Whether a value shows by its shape alone that it goes with the label on its left. */
function isEvidently({ type, admits }: Heading, cell: string): boolean {
  return type === 'PER' ? looksLikeName(cell) : type !== 'LOC' && /\d{4}|@/.test(cell) && admits(cell);
}

/** A form has its labels down a column, each with its value on its right, where a table has them along a row. */
function isFormRow(rows: Rows, row: number): boolean {
  const labelOf = (row: number): string | undefined => {
    const [label = '', value] = filledOf(rows[row]);
    return isHeadingWord(label) && !(value && isHeadingWord(value)) ? label : undefined;
  };
  const label = labelOf(row);
  if (label === undefined) return false;
  const hasLabelNearby = [row - 1, row + 1].some((other) => (labelOf(other) ?? label) !== label);
  return hasLabelNearby && filledOf(rows[row]).length > 1;
}

/** The rows that head a table. A sheet or a form may hold several, each after a gap, a title or a form's row. */
function findHeaderRows(rows: Rows, top: readonly number[], choices: readonly ColumnChoice[]): number[] {
  const canHead = (row: number): boolean =>
    !rows[row]!.some((cell) => /\d{6}/.test(cell)) && !isFormRow(rows, row);
  const isChosen = (cell: string): boolean => choices.some((choice) => isColumn(choice, cell, -1));
  const widest = Math.max(...top.map((row) => filledOf(rows[row]).length));
  const candidates = top.filter(
    (row) => rows[row]!.some((cell) => isChosen(cell) || isHeadingWord(cell)) && canHead(row),
  );
  const first = candidates.find((row) => filledOf(rows[row]).length > widest / 2) ?? candidates[0];

  const headerRows = first === undefined ? [] : [first];
  for (let row = (first ?? 0) + 1; row < rows.length; row++) {
    if (filledOf(rows[row - 1]).length > 1 && !isFormRow(rows, row - 1)) continue;
    const cells = filledOf(rows[row]);
    const words = cells.filter(isHeadingWord).length;
    if (words >= Math.max(2, cells.length / 2) && !cells.some(looksLikeName) && canHead(row))
      headerRows.push(row);
  }
  return headerRows;
}

/** Under a merged cell, a second row of headings may say more. */
function headingsAt(rows: Rows, row: number, width: number): string[] {
  const isSplit = filledOf(rows[row]).length < width;
  return Array.from({ length: width }, (_, i) => {
    const [own = '', below = ''] = [rows[row]?.[i], rows[row + 1]?.[i]];
    const isTelling = isSplit && isHeadingWord(below) && readHeading(below);
    return (isTelling && (!readHeading(own) || !rows[row]![i + 1]?.trim()) ? below : own).trim();
  });
}

function isColumn({ column }: ColumnChoice, heading: string, index: number): boolean {
  return /^\d+$/.test(column) ? Number(column) === index + 1 : nameKey(column) === nameKey(heading);
}

/** What the row itself says of each cell: the label on its left, or the identity number that it was cut from. */
function meaningsInRow(rows: Rows, row: number): (Heading | undefined)[] {
  const cells = rows[row]!;
  const isForm = isFormRow(rows, row);
  const birth = cells.find((cell) => /^\d{17}[\dX]$/i.test(cell ?? ''))?.slice(6, 14);
  let label: Heading | undefined;
  let isFirstValue = false;
  return cells.map((cell) => {
    if (!cell.trim()) return undefined;
    if (isHeadingWord(cell)) return void ([label, isFirstValue] = [readHeading(cell), true]);
    const digits = birth && cell.match(/\d+/g)?.map((part) => part.padStart(2, '0'));
    if (digits && digits.join('') === birth) return readHeading('生日');
    if (label && !(isForm && isFirstValue) && !isEvidently(label, cell)) label = undefined;
    isFirstValue = false;
    return label;
  });
}

/** How to read each cell of a table, row by row. Each choice that names one of its columns is added to `met`. */
export function tableReader(
  rows: Rows,
  choices: readonly ColumnChoice[] = [],
  met = new Set<ColumnChoice>(),
): (row: number, column: number) => CellReading & { column: string } {
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  const top = rows
    .flatMap((cells, row) => (filledOf(cells).length > 0 ? row : []))
    .slice(0, MAX_HEADER_DEPTH);
  const headerRows = findHeaderRows(rows, top, choices);
  const [firstHeader = -1] = headerRows;
  const blocks = [-1, ...headerRows].map((headerRow, n) => {
    const sample = rows.slice(headerRow + 1, Math.min(headerRow + SAMPLE_ROWS, headerRows[n] ?? Infinity));
    const headings = headerRow < 0 ? [] : headingsAt(rows, headerRow, width);
    const meanings = Array.from({ length: width }, (_, i) => {
      const holdsNames = areNames(filledOf(sample.map((cells) => cells[i] ?? '')));
      return readHeading(headings[i] ?? '') ?? (holdsNames ? PEOPLE_HEADING : undefined);
    });
    return { headerRow, headings, meanings };
  });

  // Without a header that we know, the first full row may be one, and can name the columns.
  const firstFull = rows[top.find((row) => filledOf(rows[row]).length > width / 2) ?? -1] ?? [];
  const columns = Array.from({ length: width }, (_, i) => {
    const heading = (blocks[1]?.headings[i] ?? firstFull[i] ?? '').trim();
    const choice = choices.findLast((choice) => isColumn(choice, heading, i));
    if (choice) met.add(choice);
    const isNamed = heading !== '' && (firstHeader >= 0 || !/\d{4}|[，。]|.{20}/.test(heading));
    return { name: isNamed ? heading : String(i + 1), treatment: choice?.treatment };
  });
  const isNarrowed = columns.some(({ treatment }) => treatment === 'read');

  let current = { row: -1, meanings: [] as (Heading | undefined)[] };
  return (row, index) => {
    const cell = rows[row]![index]!;
    const { name: column, treatment = isNarrowed ? 'keep' : 'read' } = columns[index]!;
    const block = blocks[firstWhere(blocks, ({ headerRow }) => headerRow > row) - 1]!;
    const heading = block.headings[index] ?? '';
    if (current.row !== row) current = { row, meanings: meaningsInRow(rows, row) };
    const own = current.meanings[index];

    if (row === block.headerRow || (heading && cell.trim() === heading))
      // A form of one row looks like a header.
      return { column, ...(own && readValue(cell, '', own)), scrutiny: 'label' };
    if (row > firstHeader && treatment === 'keep') return { column, scrutiny: 'none' };
    if (row > firstHeader && treatment !== 'read')
      return { column, scrutiny: 'prose', known: namesIn(cell, treatment, true) };
    return { column, ...readValue(cell, heading, own?.admits(cell) ? own : block.meanings[index]) };
  };
}
