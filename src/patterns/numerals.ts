const DIGIT_SPELLINGS = [
  '〇零',
  '一壹幺',
  '二贰貳两兩',
  '三叁參叄',
  '四肆',
  '五伍',
  '六陆陸',
  '七柒',
  '八捌',
  '九玖',
];
const DIGIT_VALUES = new Map(
  DIGIT_SPELLINGS.flatMap((spellings, value) =>
    [...spellings].map((digit) => [digit, String(value)] as const),
  ),
);
const UNIT_SPELLINGS = { 十拾: 10n, 百佰: 100n, 千仟: 1000n, 万萬: 10n ** 4n, 亿億: 10n ** 8n };
const UNIT_VALUES = new Map(
  Object.entries(UNIT_SPELLINGS).flatMap(([spellings, value]) =>
    [...spellings].map((unit) => [unit, value] as const),
  ),
);

/** For character classes: the everyday and the financial numerals. */
export const CHINESE_DIGITS = DIGIT_SPELLINGS.join('');
export const CHINESE_UNITS = Object.keys(UNIT_SPELLINGS).join('');

const CHINESE_DIGIT = new RegExp(`[${CHINESE_DIGITS}]`, 'g');

/** 二〇二三 as 2023, character for character. */
export function arabicDigits(text: string): string {
  return text.replace(CHINESE_DIGIT, (digit) => DIGIT_VALUES.get(digit)!);
}

const DECIMALS = 12;
/** Amounts are counted in fixed point, since 1.35 × 10⁸ is not exact in floating point. */
export const ONE = 10n ** BigInt(DECIMALS);

function fixedPoint(digits: string): bigint {
  const [whole, fraction = ''] = digits.split('.');
  return BigInt(whole + fraction.padEnd(DECIMALS, '0').slice(0, DECIMALS));
}

export function formatAmount(amount: bigint): string {
  const fraction = String(amount % ONE).padStart(DECIMALS, '0');
  return `${amount / ONE}.${fraction}`.replace(/\.?0{0,12}$/, '');
}

/** Reads 1.35亿, 壹万贰仟, 三点五万, 一万五 and 两三百 (as the lower figure), in units of 1 / ONE. */
export function parseAmount(numeral: string): bigint {
  const text = arabicDigits(numeral.replace(/^十|^拾/, '一十').replace(ROUGH_PAIR, '$1'))
    .replace(/[点點]/g, '.')
    .replace(/[,，\s]/g, '');
  const terms: { amount: bigint; unit: bigint }[] = []; // their units descend
  for (const [, digits, unitName] of text.matchAll(/(?=.)(\d+(?:\.\d+)?)?(\D)?/g)) {
    let amount = digits === undefined ? 0n : fixedPoint(digits);
    if (unitName === undefined) {
      // A lone last digit counts in the next unit down: 一万五.
      const scale = digits!.length === 1 ? (terms.at(-1)?.unit ?? 10n) / 10n : 1n;
      terms.push({ amount: amount * scale, unit: 1n });
      continue;
    }
    const unit = UNIT_VALUES.get(unitName) ?? 1n;
    while (terms.length > 0 && terms.at(-1)!.unit <= unit) amount += terms.pop()!.amount;
    terms.push({ amount: (amount === 0n && unit === 10n ? ONE : amount) * unit, unit });
  }
  return terms.reduce((sum, { amount }) => sum + amount, 0n);
}

const ROUGH_PAIR =
  /(?<![点點〇零一二三四五六七八九])([一二两兩三四五六七八])[二两兩三四五六七八九](?=[十百千万萬亿億]|$)/;

export const CIRCLED_DIGITS = '⓪①②③④⑤⑥⑦⑧⑨';
/** Ten digits in each style. Some styles borrow their zero. */
const STYLED_DIGITS = `${CIRCLED_DIGITS}⓿❶❷❸❹❺❻❼❽❾⓪➀➁➂➃➄➅➆➇➈⓿➊➋➌➍➎➏➐➑➒⓪⑴⑵⑶⑷⑸⑹⑺⑻⑼⓪⒈⒉⒊⒋⒌⒍⒎⒏⒐⓪㊀㊁㊂㊃㊄㊅㊆㊇㊈⓪㈠㈡㈢㈣㈤㈥㈦㈧㈨⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉`;
const STYLED_DIGIT = new RegExp(`[${STYLED_DIGITS}]`, 'g');

export const plainDigits = (text: string): string =>
  text.replace(STYLED_DIGIT, (digit) => String(STYLED_DIGITS.indexOf(digit) % 10));
