import { decodeText } from '../formats/read/decode.ts';
import { parseCsv } from '../formats/read/table/csv.ts';
import { cellsOf, NAME_COLUMNS, type NameRow, spreadsheetRow } from '../formats/write/names.ts';
import { placeholderRewriter } from './placeholders.ts';
import { problems } from './problems.ts';

const COLUMNS = ['placeholder', ...NAME_COLUMNS] as const;

/** A row of the key, which is the table of names with a placeholder for each. */
export type KeyRow = Record<(typeof COLUMNS)[number], string>;

export function keyRowOf(placeholder: string, row: NameRow): KeyRow {
  const cells = [placeholder, ...cellsOf(row)];
  return Object.fromEntries(COLUMNS.map((column, i) => [column, cells[i]])) as KeyRow;
}

export function writeKey(rows: readonly KeyRow[]): string {
  const table = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => row[column]))];
  return `\ufeff${table.map(spreadsheetRow).join('')}`;
}

/** Reads a key as it was written, or as a spreadsheet has sorted, trimmed and saved it again. */
export function readKey(bytes: Uint8Array, file: string, encoding?: string): KeyRow[] {
  const { rows } = parseCsv(decodeText(bytes, file, encoding), file);
  const headingsOf = ({ cells }: { cells: string[] }): string[] =>
    cells.map((cell) => cell.trim().toLowerCase());
  const header = rows.findIndex((row) =>
    ['placeholder', 'name'].every((name) => headingsOf(row).includes(name)),
  );
  if (header < 0) throw problems.error('notAKey', {}, { file });
  const headings = headingsOf(rows[header]!);

  const key = new Map<string, KeyRow>();
  for (const { cells, number: line } of rows.slice(header + 1)) {
    const cellOf = (column: string): string =>
      (cells[headings.indexOf(column)] ?? '').trim().replace(/^'/, '');
    const row = Object.fromEntries(COLUMNS.map((column) => [column, cellOf(column)])) as KeyRow;
    const { placeholder, name } = row;
    if (!placeholder && !name) continue;
    if (!placeholder || !name) throw problems.error('halfARow', {}, { file, line });
    if ((key.get(placeholder) ?? row).name !== name)
      throw problems.error('twoNames', { placeholder }, { file, line });
    key.set(placeholder, row);
  }
  return [...key.values()];
}

/** A function that puts the names back into any text that holds their placeholders. */
export function unmasker(key: readonly KeyRow[]): (text: string) => string {
  return placeholderRewriter(key.map(({ placeholder, name }) => [placeholder, name]));
}
