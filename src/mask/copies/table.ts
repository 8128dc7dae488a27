import { nameKey } from '../../text/names.ts';
import { looksLikeName } from '../find/people.ts';
import type { KnownName, Section } from '../section.ts';

/**
 * What to do with a column, named by its heading or numbered from 1: mask it whole as a type, `keep` it as it is,
 * or `read` it. Once any of a table's columns is to be read, its others are kept.
 */
export interface ColumnChoice {
  column: string;
  treatment: string;
}

const PEOPLE =
  '联系|负责|经办|收件|寄件|收货|申请|借款|担保|收款|付款|持卡|开户|投保|被保险|受益|监护|当事|代理|代表|经手|填表|审核|审批|报销|举报|投诉|候选';
/** Headings, as `nameKey` spells them, with the type of what stands under each and what a value of it must hold. */
const HEADINGS: [type: string, heading: RegExp, value: RegExp][] = [
  ['EMAIL', /(邮箱|电子邮件|电邮|e-?mail)(地址|address)?$/, /@/],
  ['PHONE', /(电话|手机|座机|传真|联系方式|phone|mobile|^tel|^fax)(号码?|number|no\.?)?$/, /(\d\D*){5}/],
  [
    'ID',
    /(身份证件?|证件|护照|社保卡?|^passport)(号码?|编号|number|no\.?)?$|信用代码$|^id(card|number)$/,
    /(\d\D*){5}/,
  ],
  [
    'CARD',
    /([账帐]号|卡号|银行卡|银行[账帐]户|^微信号?|^qq号?码?|^iban|^(account|card)(number|no\.?))$/,
    /[\da-z]{4}/i,
  ],
  ['PLATE', /^(车牌|车牌号码?|号牌号码)$/, /\d/],
  ['CASE', /^(案号|案件编号)$/, /\d/],
  ['BIRTH', /(出生(日期|年月日?|时间)|生日|^birth(day|date)|^dateofbirth|^dob)$/, /\d|[年月]/],
  ['LOC', /(住址|住所地?|(家庭|通讯|联系|收货|收件|户籍|居住|详细|邮寄|^)地址|^address)$/, /\p{L}/u],
  [
    'PER',
    new RegExp(
      `(姓名|名字|曾用名|昵称|户名|用户名|签名|(${PEOPLE})人)$|^(客户|患者|学生|员工|家长|业主|户主|司机|原告|被告|[中英]文名|姓|名)(名称?)?$|^(full|first|last|sur|user|customer|contact|patient)?name$`,
    ),
    /\p{L}/u,
  ],
];
const COMMON_HEADING =
  /^(序号|编号|id|日期|备注|内容|文本|正文|text|content|性别|年龄|部门|城市|金额|数量|标题)$/;
const QUANTITY_HEADING =
  /[额价费量数率款元]|收入|支出|利润|成本|资产|负债|工资|时间|amount|price|total|revenue|time/;
const NO_VALUE = /^(无|暂无|未知|不详|同上|合计|总计|小计|n\/?a|null|none|total)$/;
const FIRM = /(公司|集团|银行|中心|商行|[厂店局院所校社会]|ltd\.?|inc\.?)$/;
/** A header stands within this many filled rows of the top. */
const MAX_HEADER_DEPTH = 10;

const headingKey = (cell: string): string => nameKey(cell).replace(/\(.*\)$|[_*:]|(?<=\D)\d$/g, '');

function kindOfHeading(cell: string): (typeof HEADINGS)[number] | undefined {
  if (cell.length > 30) return undefined;
  const key = headingKey(cell);
  return key.length <= 10 || !/\p{sc=Han}/u.test(key)
    ? HEADINGS.find(([, heading]) => heading.test(key))
    : undefined;
}

/** Whether a cell is the value of the heading on its left, as in a form. */
function isFormValue(row: readonly string[], index: number): boolean {
  const [type, , value] = kindOfHeading(row[index - 1] ?? '') ?? [];
  const cell = row[index] ?? '';
  if (!type || kindOfHeading(cell)) return false;
  return type === 'PER' ? looksLikeName(cell) : type !== 'LOC' && /\d{4}|@/.test(cell) && value!.test(cell);
}

/** The names in a cell that is masked whole. It may list several. */
function namesIn(cell: string, type: string, isDemanded: boolean): KnownName[] {
  const items = cell.matchAll(
    type === 'PER' || type === 'PHONE' ? /[^\s、，,;；/](?:[^、，,;；/\n]*[^\s、，,;；/])?/g : /\S(?:.*\S)?/g,
  );
  return [...items].map(({ index, 0: name }) => {
    const isFirm = type === 'PER' && !isDemanded && name.length > 3 && FIRM.test(nameKey(name));
    return { start: index, end: index + name.length, type: isFirm ? 'ORG' : type, isDemanded };
  });
}

export type CellReading = Pick<Section, 'scrutiny' | 'known'> & { column: string };

export const isColumn = (choice: ColumnChoice, heading: string, index: number): boolean =>
  /^\d+$/.test(choice.column)
    ? Number(choice.column) === index + 1
    : nameKey(choice.column) === nameKey(heading);

/**
 * How to read each cell of a table, given its text. `rows` may have holes. Each choice that names one of its columns
 * is added to `met`.
 */
export function tableReader(
  rows: readonly (readonly string[])[], // [rows, columns]
  choices: readonly ColumnChoice[] = [],
  met = new Set<ColumnChoice>(),
): (row: number, column: number) => CellReading {
  const top = rows
    .flatMap((cells, row) => (cells.some((cell) => cell.trim()) ? row : []))
    .slice(0, MAX_HEADER_DEPTH);
  const isHeading = (cell: string, i: number, cells: readonly string[]): boolean =>
    choices.some(({ column }) => !/^\d+$/.test(column) && nameKey(column) === nameKey(cell)) ||
    (kindOfHeading(cell) ? !isFormValue(cells, i + 1) : COMMON_HEADING.test(headingKey(cell)));
  const filled = (row: number): number => rows[row]!.filter((cell) => cell.trim()).length;
  const widest = Math.max(...top.map(filled));
  const candidates = top.filter(
    (row) => rows[row]!.some(isHeading) && !rows[row]!.some((cell) => /\d{6}/.test(cell)),
  );
  const headerRow = candidates.find((row) => filled(row) > widest / 2) ?? candidates[0];
  const firstFull = top.find((row) => filled(row) > widest / 2);
  const headings = rows[headerRow ?? firstFull ?? -1] ?? [];

  const width = rows.reduce((most, cells) => Math.max(most, cells.length), 0);
  const columns = Array.from({ length: width }, (_, i) => {
    // Under a merged cell, a second row of headings may say more.
    const below = headerRow === undefined ? '' : (rows[headerRow + 1]?.[i] ?? '');
    const isSplit = headings.length > 0 && headings.filter((cell) => cell.trim()).length < width;
    const heading = (isSplit && kindOfHeading(below) ? below : (headings[i] ?? '')).trim();
    const choice = choices.findLast((choice) => isColumn(choice, heading, i));
    if (choice) met.add(choice);
    const isNamed = heading !== '' && (headerRow !== undefined || !/\d{4}|[，。]|.{20}/.test(heading));
    return {
      name: isNamed ? heading : String(i + 1),
      heading,
      treatment: choice?.treatment,
      kind: kindOfHeading(heading),
    };
  });
  const isNarrowed = columns.some(({ treatment }) => treatment === 'read');

  return (row, index) => {
    const cell = rows[row]![index]!;
    const { name: column, heading, kind, treatment = isNarrowed ? 'keep' : 'read' } = columns[index]!;
    const isBelowHeader = row > (headerRow ?? -1);
    if (row === headerRow || (headerRow !== undefined && cell.trim() === heading))
      return { column, scrutiny: 'label' };
    if (isBelowHeader && treatment === 'keep') return { column, scrutiny: 'none' };
    if (isBelowHeader && treatment !== 'read')
      return { column, scrutiny: 'prose', known: namesIn(cell, treatment, true) };

    const isUnder = kind && headerRow !== undefined && isBelowHeader && kind[2].test(cell.normalize('NFKC'));
    const type = isFormValue(rows[row]!, index)
      ? kindOfHeading(rows[row]![index - 1]!)![0]
      : isUnder && kind[0];
    if (type && !NO_VALUE.test(nameKey(cell)))
      return { column, scrutiny: 'prose', known: namesIn(cell, type, false) };
    const isQuantity =
      /^-?\d*\.\d+$/.test(cell) || (/^-?\d+$/.test(cell) && QUANTITY_HEADING.test(headingKey(heading)));
    return { column, scrutiny: isQuantity ? 'search' : 'prose' };
  };
}
