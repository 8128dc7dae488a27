import {
  passesCreditCodeCheck,
  passesIbanCheck,
  passesLuhnCheck,
  passesResidentCheck,
} from './check-digits.ts';
import { type Finder, finderOf } from './compact.ts';
import { isDate } from './dates.ts';
import type { PatternMatch } from './index.ts';
import { arabicDigits, CHINESE_DIGITS, plainDigits } from './numerals.ts';

type Reading = Pick<PatternMatch, 'type' | 'value'>;

/** Neighbouring groups of digits that may be one number. */
interface Candidate {
  /** As it is written, with its spaces, hyphens and brackets. */
  written: string;
  digits: string;
  /** How many digits each group has. A wrapped line parts no groups. */
  lengths: number[];
  before: string;
  after: string;
}

const CONTEXT = 40;
const MAX_GROUPS = 10;
const MAX_DIGITS = 32;
const SPELLED_OUT = new RegExp(`[${CHINESE_DIGITS}]{7,}|(?<!\\d)[\\d${CHINESE_DIGITS}]{11,}`, 'g');
/** Digits, some of which may be starred out already. */
const GROUP =
  /(?:\(\+?\d{2,4}\)|\+?\d(?:[\d*×]|[Xx](?=[Xx])|(?<=[Xx])[Xx]){0,4000}(?:[Xx](?![A-Za-z\d]))?|(?<=[\d*][ -])\*{3,8}\d{0,8})/g;
const BETWEEN_GROUPS = /^(?:\s?-\s?|[\s./_·]?)$/;
/** These part the groups of a phone number, but more often two numbers. */
const RARE_SEPARATOR = /[./_·]/;

/** The words that say what a number, or a list of them, is. */
const cue = (words: string): RegExp =>
  new RegExp(`(?:${words})(?:[号號][码碼]?)?[是为為]?[\\s:.(]{0,3}(?:[\\d-]{7,20}[,，;；/、或]\\s?)*$`, 'i');
const PHONE_CUE = cue(
  '[电電][话話]|手[机機]|座[机機]|[传傳]真|[热熱][线線]|[联聯][系繫]方式|致[电電]|[拨撥请請]打|分[机機]|tel|phone|fax',
);
const ID_CUE = cue('身份[证證]|身份[号號][码碼]|[证證]件|[护護]照|信用代[码碼]');
const ACCOUNT_CUE = cue('[账帐賬帳][号號户戶]|卡[号號]|[银銀]行卡|信用卡|QQ|微信|支付[宝寶]|account');
const LAST_DIGITS_CUE = cue('尾[号號]');
const CURRENCY_AFTER = /^\s?(?:[余餘多]?[美港欧歐日]?[元圆圓]|RMB|CNY|USD)/;
const CURRENCY_BEFORE = /(?:[¥$€£]|人民[币幣]|RMB|CNY|USD)\s?$/;
const QUANTITY_AFTER = /^(?:\.\d|%|[万萬亿億股吨噸米人次个個件]|平方|公里|千克)/;

const isPlausibleBirth = (digits: string): boolean =>
  /^(18|19|20)/.test(digits) &&
  isDate(Number(digits.slice(0, 4)), Number(digits.slice(4, 6)), Number(digits.slice(6, 8)));

function readId({ digits, lengths, before }: Candidate): Reading | undefined {
  const id: Reading = { type: 'ID', value: digits };
  if (digits.length === 15 && lengths.length === 1)
    return ID_CUE.test(before) || (/^[1-6]/.test(digits) && isPlausibleBirth(`19${digits.slice(6)}`))
      ? id
      : undefined;
  if (digits.length !== 18) return undefined;
  if (ID_CUE.test(before)) return id;
  if (isPlausibleBirth(digits.slice(6)))
    return passesResidentCheck(digits) || !passesLuhnCheck(digits) || !digits.startsWith('62')
      ? id
      : undefined;
  if (lengths.length > 1 || ACCOUNT_CUE.test(before)) return undefined;
  return passesCreditCodeCheck(digits) || !passesLuhnCheck(digits) ? id : undefined;
}

const MOBILE = /^1[3-9][\d*]{9}$/;
const LANDLINE = /^0(?:10|2\d|[3-9]\d\d)[\d*]{7,8}$/;
const SERVICE = /^[48]00\d{7}$/;

function readPhone({ written, digits, lengths, before, after }: Candidate): Reading | undefined {
  const isInternational = /^\(?(\+|00)/.test(written);
  const national = digits.replace(/^(?:00)?86(?=.{10,12}$)/, '');
  const isGrouped =
    lengths.length <= 5 && lengths.slice(national === digits ? 1 : 2).every((length) => length >= 3);
  // A line that was wrapped and joined again may leave a space anywhere.
  const isRejoined = lengths.length === 2 && digits.length === 11;
  // Pairs, as in 138 00 13 80 00, are one number unless they are part of a longer row.
  const isInPairs = /^(?:3[24]+|222221|122222)$/.test(lengths.join(''));
  const isAlone = !/\d[\s.:/-]?$/.test(before) && !/^[\s.:/-]?\d/.test(after);
  const isDictated = MOBILE.test(national) && ((isInPairs && isAlone) || PHONE_CUE.test(before));
  if (!isGrouped && !isInternational && !isRejoined && !isDictated) return undefined;
  if (MOBILE.test(national) || LANDLINE.test(national) || SERVICE.test(national))
    return { type: 'PHONE', value: national };
  if (national !== digits && LANDLINE.test(`0${national}`)) return { type: 'PHONE', value: `0${national}` };
  if (RARE_SEPARATOR.test(written) || digits.length < 7 || digits.length > 15) return undefined;
  if (/^\(?\+/.test(written) && national === digits && digits.length >= 9)
    return { type: 'PHONE', value: `+${digits}` };
  // A number that is no known kind: one digit short, say, or without its area code.
  const isLocal = digits.length <= 12 && PHONE_CUE.test(before);
  return isLocal || (/^1\d{10}$/.test(written) && !before.endsWith('.') && !QUANTITY_AFTER.test(after))
    ? { type: 'PHONE', value: digits }
    : undefined;
}

function readAccount({ written, digits, lengths, before, after }: Candidate): Reading | undefined {
  const account: Reading = { type: 'CARD', value: digits };
  if (digits.length === 4) return LAST_DIGITS_CUE.test(before) ? account : undefined;
  if (QUANTITY_AFTER.test(after) && digits.length < 16) return undefined;
  if (digits.length >= 5 && ACCOUNT_CUE.test(before) && !/^(?:[年月]|-\d)/.test(after)) return account;
  if (/\d\.$/.test(before) && digits.length < 16) return undefined;
  if (digits.length < 10) return undefined;
  if (!/[\s-]/.test(written)) return account;
  const isInFours = lengths.slice(0, -1).every((length) => length === 4) && lengths.at(-1)! <= 7;
  const isYears = /^(?:(?:19|20)\d\d){3}/.test(digits);
  if (digits.length < 15 || digits.length > 23 || isYears) return undefined;
  return isInFours || (digits.startsWith('62') && digits.length <= 19) ? account : undefined;
}

function read(candidate: Candidate): Reading | undefined {
  const { written, before, after } = candidate;
  if (CURRENCY_AFTER.test(after) || CURRENCY_BEFORE.test(before)) return undefined;
  if (/(?<!\d)0\.$/.test(before) || /^\.\d\d?(?!\d)/.test(after)) return undefined;
  if (RARE_SEPARATOR.test(written))
    return /^\d{3,4}(\D)\d{3,4}\1\d{4}$/.test(written) ? readPhone(candidate) : undefined;
  return readId(candidate) ?? readPhone(candidate) ?? readAccount(candidate);
}

function candidateOf(characters: string, start: number, end: number): Candidate {
  const written = characters.slice(start, end);
  const groups = written.replaceAll('\n', '').match(/[\dXx*×]+/g)!;
  return {
    written,
    digits: groups
      .join('')
      .toUpperCase()
      .replace(/X(?=.)|(?<=X)X|×/g, '*'),
    lengths: groups.map((group) => group.length),
    before: characters.slice(Math.max(0, start - CONTEXT), start),
    after: characters.slice(end, end + CONTEXT),
  };
}

/** From each group of digits, the longest run of groups that reads as one number. */
function* findDigitRuns(text: string): Generator<PatternMatch> {
  const characters = text.replace(SPELLED_OUT, arabicDigits);
  const groups = Array.from(characters.matchAll(GROUP), ({ index, 0: { length } }) => ({
    start: index,
    end: index + length,
  }));
  for (let first = 0; first < groups.length; first++) {
    const { start } = groups[first]!;
    let best: (PatternMatch & { last: number }) | undefined;
    for (let last = first; last < Math.min(groups.length, first + MAX_GROUPS); last++) {
      const { end } = groups[last]!;
      if (last > first) {
        const between = characters.slice(groups[last - 1]!.end, groups[last]!.start);
        // A whole number ends at a blank: the next one is not part of it.
        const isWhole = best?.last === last - 1 && best.type !== 'CARD' && best.value.length >= 11;
        if (!BETWEEN_GROUPS.test(between) || end - start > MAX_DIGITS + MAX_GROUPS) break;
        if (isWhole && groups[last]!.end - groups[last]!.start >= 10) break;
      }
      const reading = end - start >= 4 && read(candidateOf(characters, start, end));
      if (reading) best = { start, end, ...reading, last };
    }
    if (!best) continue;
    const { last, ...match } = best;
    first = last;
    yield match;
  }
}

/** Credit codes, passports, the identity cards of Hong Kong and Taiwan, and accounts that hold letters. */
const LETTERED: Finder[] = [
  finderOf('ID', /(?<![A-Z\d])[159Y][1-9](?:\s?\d){6}(?:\s?[A-Z\d]){10}(?![A-Z\d])/gi, ([written]) => {
    const code = written.replace(/\s/g, '').toUpperCase();
    const isLettered = /[A-Z]./.test(code) || /^9.*[A-Z]/.test(code);
    return isLettered && (!written.includes(' ') || passesCreditCodeCheck(code) || code.startsWith('91'))
      ? code
      : undefined;
  }),
  finderOf(
    'ID',
    /(?<![A-Za-z\d])(?:[EGCH]\d{8}|[EC][A-Z]\d{7}|[A-Z][12]\d{8}|[A-Z]{1,2}\d{6}\([\dA]\))(?![A-Za-z\d])/g,
    ([id]) => id,
  ),
  finderOf(
    'CARD',
    /(?=[A-Za-z])(?<=(?:微信[号號]|(?:微信|\b[vw]x):|[账帐賬帳][号號])[是为為]?:?\s?|\b(?=wxid_))[A-Za-z][\w-]{5,31}(?![\w@-]|\.\w|:\/)/gi,
    ([account]) => account.toLowerCase(),
  ),
  finderOf(
    'CARD',
    /(?<![A-Za-z\d])[A-Z]{2}\d\d(?: ?[A-Z\d]{4})(?: ?\d{4}){2,6}(?: ?\d{1,3})?(?![A-Z\d])/g,
    ([iban]) => (passesIbanCheck(iban.replaceAll(' ', '')) ? iban.replaceAll(' ', '') : undefined),
  ),
];

/** Any other code that the words before it give to one person, firm or vehicle. */
const findLabelledCodes = finderOf(
  'ID',
  /(?=[A-Z\d])(?<=(?:(?:[工学學证證]|病[案历歷]|住院|[门門][诊診]|社保|[医醫]保|[车車]架|[注註][册冊]|[税稅])[号號][码碼]?|[护護]照(?:[号號][码碼]?)?|[证證]\p{sc=Han}{0,2}字第|(?:[机機][构構]|信用)代[码碼]|VIN)[是为為]?:?\s?)(?=[A-Z-]{0,8}\d)[A-Z\d][A-Z\d-]{3,23}[A-Z\d](?![A-Za-z\d*×-]|\s[\d*])/gu,
  ([code]) => (/^[\d-]{15,}X?$/.test(code) ? undefined : code),
);

/** Numbers disguised as ①③⑧…, to get past a site's filter. It runs last, since ① is more often a list's mark. */
function findDisguisedRuns(characters: string): Iterable<PatternMatch> {
  const plain = plainDigits(characters);
  return plain === characters ? [] : findDigitRuns(plain);
}

/** Phone, identity and account numbers. Check digits tell them apart; one that fails its check is still found. */
export const findNumbers: Finder = (characters) =>
  [...LETTERED, findLabelledCodes, findDigitRuns, findDisguisedRuns].flatMap((find) => [...find(characters)]);
