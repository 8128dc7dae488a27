import { format as formatNumber, isDateFormat } from 'numfmt';
import type { Passage } from '../../../document/passage.ts';
import { problems } from '../../problems.ts';
import { checkRecordLength } from '../limits.ts';
import type { ReadContext } from '../options.ts';
import { streamXml, walkXml, type XmlVisitor } from '../xml.ts';
import { damagedPackage, type Zip } from '../zip.ts';
import { type TableReader, tableReader } from './cells.ts';
import { isFilled, isWanted, type Row } from './layout.ts';

export const WORKBOOK = 'xl/workbook.xml';
const RELATIONSHIPS = 'xl/_rels/workbook.xml.rels';
const MAX_COLUMNS = 16_384;
const SAMPLE_ROWS = 500;
/** Dates counted from 1904, as old Macs did, lie this many days later. */
const DAYS_TO_1904 = 1462;

export interface Sheet {
  name: string;
  path: string;
  hidden: boolean;
}

export type SheetRow = Row & { hidden?: boolean };

export interface Workbook {
  sheets: Sheet[];
  /** The rows that hold anything, with each cell's text. */
  rows(sheet: Sheet): AsyncGenerator<SheetRow[]>;
  /** A number as text, in the cell style with this index. */
  shownNumber(value: string, style: number): string;
}

/** The built-in formats of dates and times, with those of Chinese editions (ECMA-376, 18.8.30). */
function builtInFormat(id: number): string {
  const isIn = (...ranges: [number, number][]) => ranges.some(([first, last]) => id >= first && id <= last);
  if (isIn([18, 21], [32, 35], [45, 47], [55, 56])) return 'hh:mm:ss';
  if (isIn([14, 17], [27, 31], [36, 36], [50, 58])) return 'yyyy-mm-dd';
  return id === 22 ? 'yyyy-mm-dd hh:mm' : id === 9 ? '0%' : id === 10 ? '0.00%' : 'General';
}

async function cellFormats(zip: Zip, path: string | undefined): Promise<string[]> {
  const custom = new Map<string, string>();
  const formats: string[] = []; // [cell styles]
  let inCellStyles = false;
  if (!path) return formats;
  await walkXml(zip, path, {
    open(name, { numFmtId = '0', formatCode = '' }) {
      if (name === 'numFmt' && formats.length === 0) custom.set(numFmtId, formatCode);
      else if (name === 'cellXfs') inCellStyles = true;
      else if (name === 'xf' && inCellStyles)
        formats.push(custom.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
    },
    close: (name) => (inCellStyles &&= name !== 'cellXfs'),
  });
  return formats;
}

/** Gathers the text of each `container` element, without its phonetic guides. */
function textVisitor(container: string, file: string, onText: (text: string) => void): Required<XmlVisitor> {
  let text = '';
  let [inText, inGuide] = [false, false];
  return {
    open(name) {
      inGuide ||= name === 'rPh';
      inText = (name === 't' || name === 'v') && !inGuide;
    },
    text: (more) => inText && checkRecordLength((text += more).length, { file }),
    close(name) {
      inText = false;
      inGuide &&= name !== 'rPh';
      if (name !== container) return;
      const unescaped = text.replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
      onText(unescaped.replace(/\r\n?/g, '\n').toWellFormed());
      text = '';
    },
  };
}

/** The column of `AB12`, from 0. */
export function columnOf(reference: string): number {
  return (
    [...reference.toUpperCase().replace(/[^A-Z]/g, '')].reduce(
      (column, letter) => column * 26 + letter.charCodeAt(0) - 64,
      0,
    ) - 1
  );
}

export async function openWorkbook(zip: Zip): Promise<Workbook> {
  const parts = new Map<string, { kind: string; path: string }>();
  await walkXml(zip, RELATIONSHIPS, {
    open(_, { Id, Type = '', Target = '' }) {
      const path = Target.startsWith('/') ? Target.slice(1) : `xl/${Target}`.replace(/^xl\/\.\.\//, '');
      if (Id) parts.set(Id, { kind: Type.slice(Type.lastIndexOf('/') + 1), path });
    },
  });
  const pathOf = (kind: string) =>
    [...parts.values()].find((part) => part.kind === kind && zip.paths.includes(part.path))?.path;

  const sheets: Sheet[] = [];
  let dayShift = 0;
  await walkXml(zip, WORKBOOK, {
    open(element, { name = '', id = '', state = 'visible', date1904 = '' }) {
      if (/^(1|true)$/.test(date1904)) dayShift = DAYS_TO_1904;
      const part = parts.get(id);
      if (element === 'sheet' && part?.kind === 'worksheet')
        sheets.push({ name, path: part.path, hidden: state !== 'visible' });
    },
  });
  const formats = await cellFormats(zip, pathOf('styles'));
  const strings: string[] = [];
  const stringsPath = pathOf('sharedStrings');
  if (stringsPath)
    await walkXml(
      zip,
      stringsPath,
      textVisitor('si', zip.file, (text) => strings.push(text)),
    );

  function shownNumber(value: string, style: number): string {
    const [format = 'General', number] = [formats[style], Number(value)];
    if (!value || !Number.isFinite(number)) return value;
    // Excel's own "General" would show a phone or ID number as 1.38E+10.
    const plain = /^-?\d+$/.test(value) ? value : String(Number(number.toPrecision(15)));
    try {
      return /^(General|@)$/i.test(format)
        ? plain
        : formatNumber(format, isDateFormat(format) ? number + dayShift : number, { nbsp: false }).trim();
    } catch {
      return plain;
    }
  }

  function textOf(value: string, type: string, style: number): string | undefined {
    if (type === 's') return strings[Number(value)];
    if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
    return type === 'n' ? shownNumber(value, style) : value;
  }

  async function* rows({ path }: Sheet): AsyncGenerator<SheetRow[]> {
    const complete: SheetRow[] = [];
    let row: SheetRow = { number: 0, cells: [] };
    let cell = { column: -1, type: 'n', style: 0 };
    const values = textVisitor('c', zip.file, (value) => {
      const { column, type, style } = cell;
      if (!value) return;
      const text = textOf(value, type, style);
      if (text === undefined || column < 0 || column >= MAX_COLUMNS)
        throw damagedPackage(zip.file, `row ${row.number} has a broken cell`);
      while (row.cells.length < column) row.cells.push('');
      row.cells[column] = text;
    });
    const steps = streamXml(zip, path, {
      open(name, attributes) {
        const { r, t = 'n', s, hidden = '' } = attributes;
        if (name === 'row') {
          row = {
            number: /^[1-9]\d{0,8}$/.test(r ?? '') ? Number(r) : row.number + 1,
            cells: [],
            hidden: /^(1|true)$/.test(hidden),
          };
          cell.column = -1;
        } else if (name === 'c')
          cell = { column: r ? columnOf(r) : cell.column + 1, type: t, style: Number(s ?? 0) };
        values.open(name, attributes);
      },
      text: values.text,
      close(name) {
        values.close(name);
        if (name === 'row' && row.cells.some(isFilled)) complete.push(row);
      },
    });
    while (!(await steps.next()).done) if (complete.length > 0) yield complete.splice(0);
  }
  return { sheets, rows, shownNumber };
}

/** A function that is given a sheet's rows in order, and adds to each the merged cells that reach down into it. */
async function mergedCellFiller(zip: Zip, { path }: Sheet): Promise<(row: Row) => Row> {
  // They are listed after the rows. A search finds them in a fraction of the time that parsing the sheet takes.
  const lastRows = new Map<number, { column: number; lastRow: number }[]>(); // by first row
  let rest = '';

  for await (const chunk of zip.chunks(path)) {
    const xml = rest + new TextDecoder().decode(chunk);
    rest = /<[^<>]*$/.exec(xml.slice(-100))?.[0] ?? '';
    for (const [, letters, first, last] of xml.matchAll(
      /mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"[^<>]*>/g,
    )) {
      if (first === last) continue;
      if (!lastRows.has(Number(first))) lastRows.set(Number(first), []);
      lastRows.get(Number(first))!.push({ column: columnOf(letters!), lastRow: Number(last) });
    }
  }
  let open: { column: number; lastRow: number; text: string }[] = [];
  return (row) => {
    const above = open.filter(({ lastRow }) => lastRow >= row.number);
    const starting = lastRows
      .get(row.number)
      ?.map((range) => ({ ...range, text: row.cells[range.column] ?? '' }));
    open = above.concat(starting ?? []);
    if (above.length === 0) return row;
    return { ...row, merged: Object.fromEntries(above.map(({ column, text }) => [column, text])) };
  };
}

async function firstRows(workbook: Workbook, sheet: Sheet): Promise<Row[]> {
  for await (const rows of workbook.rows(sheet)) return rows;
  return [];
}

/** The cells of one sheet: the one asked for, or else the first that has the columns asked for, or holds anything. */
export async function* readWorkbook(zip: Zip, context: ReadContext): AsyncGenerator<Passage[]> {
  const { file, options, notify } = context;
  const workbook = await openWorkbook(zip);
  const filled: Sheet[] = [];
  const withColumns: Sheet[] = [];
  for (const sheet of workbook.sheets) {
    const cells = (await firstRows(workbook, sheet)).flatMap((row) => row.cells);
    if (cells.length > 0) filled.push(sheet);
    if (options.columns?.every((column) => cells.some((cell) => isWanted(cell, column))))
      withColumns.push(sheet);
  }
  const sheets = filled.map(({ name }) => name);

  const wanted = options.sheet?.trim().toLowerCase();
  const sheet =
    wanted === undefined
      ? ([...withColumns, ...filled].find(({ hidden }) => !hidden) ?? filled[0])
      : (workbook.sheets.find(({ name }) => name.trim().toLowerCase() === wanted) ??
        workbook.sheets[Number(wanted) - 1]);
  if (!sheet && wanted === undefined) return;
  if (!sheet)
    throw problems.error(
      'noSuchSheet',
      { sheet: options.sheet!, sheets: workbook.sheets.map(({ name }) => name) },
      { file },
    );
  if (wanted === undefined && sheets.length > 1)
    notify(problems.notice('readSheet', { sheet: sheet.name, sheets }, { file }));

  const withMergedCells = await mergedCellFiller(zip, sheet);
  let table: TableReader | undefined;
  let waiting: Row[] = [];
  let hiddenRows = 0;
  function take(): Passage[] {
    table ??= tableReader(waiting.slice(0, SAMPLE_ROWS), context, { sheet: sheet!.name, sheets });
    return waiting.splice(0).flatMap(table.push);
  }
  for await (const rows of workbook.rows(sheet)) {
    waiting = waiting.concat(rows.map(withMergedCells));
    hiddenRows += rows.filter(({ hidden }) => hidden).length;
    if (table || waiting.length >= SAMPLE_ROWS) yield take();
  }
  yield take().concat(table!.end());
  if (hiddenRows > 0) notify(problems.notice('hiddenRows', { count: hiddenRows }, { file }));
}
