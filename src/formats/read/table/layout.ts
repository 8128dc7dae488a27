import { type Columns, problems } from '../../problems.ts';
import type { ReadOptions } from '../options.ts';

export interface Row {
  /** As a spreadsheet shows it, from 1. */
  number: number;
  cells: string[];
  /** By column, the text of the merged cells that reach down into it from a row above. */
  merged?: Record<number, string>;
}

export interface Header {
  /** Its row's number, or 0 if the table has none. */
  headerRow: number;
  /** One for each column. Without a header, the first row's cells stand in. */
  headings: string[];
}

const MAX_TITLE_ROWS = 10;
const TEXT_HEADING = /^(text|content|sentence|文本|内容|正文|句子)$/i;
const COMMON_HEADING = new RegExp(
  '^(id|no\\.?|index|name|title|date|time|label|tags?|type|comments?|notes?|review|body|word|tokens?)$|' +
    '^.{0,4}(姓名|名称|名字|编号|序号|日期|时间|内容|备注|描述|类型|类别|分类|状态|地址|文本|评论|留言|标题|意见|反馈|摘要|城市|' +
    '电话|手机号|号码|单位|部门|标签|来源|作者|说明|简介|问题|回答|评价|详情|正文|句子|金额|性别|年龄|职位|职务|原文)$',
  'i',
);
const NUMBER_OR_DATE = /^[-+¥$]?\d[\d\s,.:/%年月日T-]*$/;
const IDENTIFIER = /^[a-z_][\w .#-]*$/i;
const HAN = /\p{Script=Han}/u;

export const isFilled = (cell = ''): boolean => cell.trim() !== '';
const filledCells = ({ cells }: Row) => cells.map((cell) => cell.trim()).filter(Boolean);
const headingKey = (heading: string) => heading.normalize('NFKC').trim().toLowerCase();

/** Whether a heading is one of those asked for or, if none was, one that usually heads text. */
export function isWanted(heading: string, column: string | undefined): boolean {
  if (column === undefined) return TEXT_HEADING.test(heading.trim());
  return !/^\d+$/.test(column) && headingKey(heading) === headingKey(column);
}

export function isCommonHeading(cell: string, columns: string[] = []): boolean {
  return (
    [undefined, ...columns].some((column) => isWanted(cell, column)) ||
    (couldHead(cell) && COMMON_HEADING.test(cell.trim()))
  );
}

function couldHead(cell: string): boolean {
  return cell.length <= 40 && !/[。！，]/.test(cell) && !NUMBER_OR_DATE.test(cell.trim());
}

/** Whether a cell is of another kind than those below it: a word above numbers, Latin above Chinese, or far shorter. */
function standsOut(cell: string, below: string[]): boolean {
  const mostly = (test: (other: string) => boolean) => below.filter(test).length > 0.7 * below.length;
  return (
    mostly((other) => NUMBER_OR_DATE.test(other)) ||
    (IDENTIFIER.test(cell) && mostly((other) => HAN.test(other))) ||
    (cell.length <= 4 && mostly((other) => other.length >= 3 * cell.length && other.length >= 8))
  );
}

/** Finds a table's header among its first rows. A row is taken for one only on evidence, so no data is lost. */
export function findHeader(sample: Row[], { header, columns }: ReadOptions = {}, file?: string): Header {
  const rows = sample.filter((row) => row.cells.some(isFilled));
  let row = header === undefined ? likelyHeader(rows, columns) : rows.find(({ number }) => number === header);
  if (header && !row) throw problems.error('noSuchHeader', { row: header }, { file });
  // A header goes on for as many rows as its cells are merged down.
  const isLowerHeader = ({ number, merged }: Row) => merged && number === row!.number + 1;
  while (row && header === undefined && rows.some(isLowerHeader)) row = rows.find(isLowerHeader);
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(isFilled) + 1), 0);
  const { cells = [], merged } = row ?? rows[0] ?? {};
  return {
    headerRow: row?.number ?? 0,
    headings: Array.from({ length: width }, (_, i) => (cells[i] || (merged?.[i] ?? '')).trim()),
  };
}

function likelyHeader(rows: Row[], columns: string[] | undefined): Row | undefined {
  const top = rows.slice(0, MAX_TITLE_ROWS + 1);
  const isLabels = (row: Row) => filledCells(row).every(couldHead);
  const named = top.filter(
    (row, i) =>
      row.cells.some((cell) => columns?.some((column) => isWanted(cell, column))) ||
      (row.cells.some((cell) => isWanted(cell, undefined)) && (i === 0 || isLabels(row))),
  );
  if (named.length > 0) return named.find((row) => filledCells(row).length > 1) ?? named[0];

  function looksLikeHeader(row: Row | undefined): boolean {
    if (!row) return false;
    const below = rows.slice(rows.indexOf(row) + 1);
    const column = (i: number) => below.map(({ cells }) => cells[i]?.trim() ?? '').filter(Boolean);
    const cells = filledCells(row);
    // Years or question numbers may head some columns, if well-known words head others.
    if (!isLabels(row)) return cells.filter((cell) => isCommonHeading(cell)).length >= 2;
    if (cells.some((cell) => isCommonHeading(cell))) return true;
    const mayContrast = cells.length > 1 || IDENTIFIER.test(cells[0]!);
    return mayContrast && row.cells.some((cell, i) => isFilled(cell) && standsOut(cell.trim(), column(i)));
  }
  // Titles fill fewer cells than the header does, and are not sentences.
  const widest = Math.max(...top.map((row) => filledCells(row).length));
  const firstWide = top.findIndex((row) => filledCells(row).length > widest / 2);
  const titles = top.slice(0, firstWide);
  const isBelowTitles = titles.every((row) => !/[。！？]$/.test(filledCells(row)[0]!));
  const belowTitle =
    widest === 1 && top[1] && isCommonHeading(filledCells(top[1])[0]!) && top[1].number > top[0]!.number + 1;
  return [isBelowTitles ? top[firstWide] : undefined, top[0], belowTitle ? top[1] : undefined].find(
    looksLikeHeader,
  );
}

/** The index of each wanted column. If none is wanted, that of the only column, or the only one headed as text. */
export function findColumns(table: Columns, wanted: string[] | undefined, file: string): number[] {
  const { headings, examples } = table;
  const filled = [...headings.keys()].filter((i) => headings[i] || examples[i]);
  const indices = (wanted ?? [undefined]).map((column) => {
    const matches = headings.flatMap((heading, i) => (isWanted(heading, column) ? [i] : []));
    if (matches.length === 1) return matches[0]!;
    if (column === undefined && filled.length <= 1) return filled[0] ?? 0;
    if (column === undefined) throw problems.error('chooseColumn', table, { file });
    if (headings[Number(column) - 1] !== undefined) return Number(column) - 1;
    if (/^\d+$/.test(column) && headings.includes(column)) return headings.indexOf(column); // such as a year
    throw problems.error('noSuchColumn', { column, count: matches.length, ...table }, { file });
  });
  return [...new Set(indices)];
}
