import { type Finder, finderOf } from './compact.ts';
import { arabicDigits, CHINESE_DIGITS, ONE, parseAmount } from './numerals.ts';

const YEAR = `(?:1[89]|20)\\d\\d|[一二壹贰貳][${CHINESE_DIGITS}O0]{3}`;
const SMALL_NUMBER = `\\d{1,2}|[${CHINESE_DIGITS}十拾廿卅]{1,4}`;
const NOT_IN_A_NUMBER = `(?<![\\d${CHINESE_DIGITS}十百千第]|\\d\\.)`;
const DAY = `(?<day>${SMALL_NUMBER})[日号號]`;

const WRITTEN = new RegExp(
  `${NOT_IN_A_NUMBER}(?:(?<year>${YEAR})年(?!代)|(?=(?:${SMALL_NUMBER}|元)月(?:${SMALL_NUMBER})[日号號]))` +
    `(?:(?<month>${SMALL_NUMBER}|元)月份?(?:${DAY})?)?`,
  'g',
);
const NUMERIC =
  /(?<![\w/]|\d[.-])(?<year>(?:19|20)\d\d)(?<mark>[-/.])(?<month>\d\d?)\k<mark>(?<day>\d\d?)(?!\d|\.\d)日?/g;

function smallNumber(numeral: string): number {
  const spelled = numeral.replace('元', '一').replace('廿', '二十').replace('卅', '三十');
  return Number(parseAmount(spelled) / ONE);
}

/** ISO 8601, as far as the text goes: 2023, 2023-11, 2023-11-05, or --11-05 without a year. */
function isoDate({ groups }: RegExpExecArray): string | undefined {
  const year = groups!.year && arabicDigits(groups!.year).replaceAll('O', '0');
  const [month, day] = [groups!.month, groups!.day].map((part) => (part ? smallNumber(part) : undefined));
  if (year && !/^(1[89]|20)/.test(year)) return undefined;
  if (month !== undefined && !isDate(Number(year ?? 2000), month, day ?? 1)) return undefined;
  const parts = [month, day].flatMap((part) => (part ? String(part).padStart(2, '0') : []));
  return [year ?? '-', ...parts].join('-');
}

export function isDate(year: number, month: number, day: number): boolean {
  return month >= 1 && month <= 12 && day >= 1 && day <= new Date(Date.UTC(year, month, 0)).getUTCDate();
}

const finders = [WRITTEN, NUMERIC].map((expression) => finderOf('DATE', expression, isoDate));

export const findDates: Finder = (characters) => finders.flatMap((find) => [...find(characters)]);
