import { finderOf } from './compact.ts';
import { CHINESE_DIGITS, CHINESE_UNITS, formatAmount, parseAmount } from './numerals.ts';

/** Each currency's ISO 4217 code, with its signs and names. */
const CURRENCIES: Record<string, string> = {
  USD: 'US$ $ 美元 美金 美刀',
  HKD: 'HK$ 港元 港币 港幣',
  TWD: 'NT$ 新台币 新台幣 新臺幣 台币 台幣',
  EUR: '€ 欧元 歐元',
  GBP: '£ 英镑 英鎊',
  JPY: '日元 日圆 日圓 日币',
  KRW: '韩元 韓元 韩币',
  AUD: '澳元 澳币',
  CAD: '加元 加币',
  SGD: '新加坡元',
  MOP: '澳门元 澳門元',
  CHF: '瑞士法郎',
  RUB: '卢布 盧布',
  THB: '泰铢 泰銖',
  CNY: 'RMB ¥ 人民币 人民幣',
};
const CODES = new Map(
  Object.entries(CURRENCIES).flatMap(([code, names]) =>
    [code, ...names.split(' ')].map((name) => [name, code] as const),
  ),
);
const anyOf = (names: string[]): string => names.join('|').replaceAll('$', '\\$');
const NAMES = [...CODES.keys()];
/** 美元 stands after an amount. Before one, it is the subject: 美元3月走强. */
const SIGN = anyOf(NAMES.filter((name) => !/\p{sc=Han}/u.test(name)));
const NAME_BEFORE = anyOf(NAMES.filter((name) => /[币幣金]$/.test(name)));
const NAME_AFTER = anyOf(NAMES.filter((name) => !/[$¥£]/.test(name)));

const DIGIT = `[\\d${CHINESE_DIGITS}]`;
const ARABIC = '(?:\\d{1,3}(?:(?:,\\s?|[，\\s])\\d{3}(?!\\d)){1,6}|\\d{1,20})(?:\\.\\d{1,12})?(?!\\d)';
const CHINESE = `[${CHINESE_DIGITS}]{1,12}(?:[点點][${CHINESE_DIGITS}]{1,8})?(?![${CHINESE_DIGITS}])`;
const FIGURE = `(?:${ARABIC}|${CHINESE})`;
const UNITS = `(?:[余餘多]?[${CHINESE_UNITS}]){1,3}`;
const AMOUNT = `(?:${FIGURE}|[十拾]${FIGURE}?)(?:${UNITS}零?(?:${FIGURE})?){0,12}`;
const CHANGE = `(?:零?(?<tenths>${DIGIT})[角毛])?(?:零?(?<hundredths>${DIGIT})分(?![钟鐘之]))?`;

const MONEY = new RegExp(
  `(?:(?<name>${NAME_BEFORE})?(?<sign>${SIGN})\\s?|(?<nameAlone>${NAME_BEFORE})|(?<![\\d${CHINESE_DIGITS}${CHINESE_UNITS}几幾第]|\\d\\.|[数數](?=十)))` +
    `(?<amount>${AMOUNT})` +
    `(?:[余餘多]?(?:(?<unit>[元圆圓块塊])${CHANGE}(?:(?<=[块塊])(?<spoken>${DIGIT})(?![\\d\\p{sc=Han}]))?|(?<dimes>[角毛])(?=[钱錢]))(?<coin>[钱錢]|整)?)?` +
    `(?:[余餘多]?\\s?(?<nameAfter>${NAME_AFTER})(?![A-Za-z]))?`,
  'gu',
);

/** What follows 元 in a word that is no sum: 一元二次方程, 2023元旦. */
const OTHER_YUAN = /^(?:[一二三]次方程|方程|函[数數]|[旦宵]|[素件](?!衣))/;
/** A word that may go with a count, as in 3块砖, 二元论 and 三元里, and not one that often follows a sum. */
const OTHER_WORD = /^(?![的就也都还還呢吧啊了左多起每买買]|一[个個张張斤份])\p{sc=Han}/u;

function valueOf(match: RegExpExecArray): string | undefined {
  const { name, sign, nameAlone, amount, unit, tenths, hundredths, spoken, dimes, coin, nameAfter } =
    match.groups!;
  const currency = nameAfter ?? name ?? nameAlone ?? sign;
  const next = match.input.slice(match.index + match[0].length, match.index + match[0].length + 4);
  if (!currency && !coin && !tenths && !spoken) {
    if (!unit || OTHER_YUAN.test(next)) return undefined;
    const isOneNumeral = /^\D$/.test(amount!);
    if (isOneNumeral && unit !== '元') return undefined;
    if ((isOneNumeral || /[块塊]/.test(unit)) && OTHER_WORD.test(next)) return undefined;
  }
  // 人民币3月 and 人民币2.5% are no sums.
  if (nameAlone && !unit && /^[年月日%个個]/.test(next)) return undefined;

  const part = (digit: string | undefined, divisor: bigint): bigint =>
    digit ? parseAmount(digit) / divisor : 0n;
  const whole = part(amount!.replace(/[余餘多]/g, ''), dimes ? 10n : 1n);
  const sum = whole + part(tenths ?? spoken, 10n) + part(hundredths, 100n);
  return `${formatAmount(sum)} ${CODES.get(currency ?? 'CNY')}`;
}

export const findMoney = finderOf('MONEY', MONEY, valueOf);
