import { findPatterns } from '../../patterns/index.ts';
import { toUtf16 } from '../../text/offsets.ts';
import { shifted } from '../../text/ranges.ts';
import type { Finding } from './finding.ts';
import { plainForms } from './plain-forms.ts';

const BORN_BEFORE =
  /(?:生于|出生(?:日期|时间|年月日?|年份)?|生日|born|birth|DOB)(?: on)?[是为在]?[\s:：]{0,3}$/i;
const BORN_AFTER = /^[\s,，]?(?:出生|生人|生(?![产效活成长态物猪鲜意命死育病]))/;
/** In a list of particulars, a date after the sex is the birth: 王芳，女，1990年3月7日，汉族. */
const PARTICULARS_BEFORE = /[,，(（][男女][,，](?:\p{sc=Han}{1,4}族[,，])?$/u;
/** Spellings that are dates only because of the word before them. */
const BARE_BIRTH =
  /(?:生[于於]|出生(?:日期|时间|年月日?)|生日)[是为為]?[\s:：]{0,3}((?:19|20)\d\d(?:[01]\d[0-3]\d|[./-][01]?\d)(?![\d./-]))|(?<!\d)(\d\d年\d\d?月(?:\d\d?日)?)(?=出?生[,，。])/dg;
/** A file's path names its owner's folder. */
const PATH = /(?:file:\/{2,3}|(?<![A-Za-z])[A-Z]:\\|(?<![\w./])\/(?:Users|home)\/)[^\s"<>|，。；）]{1,300}/g;

const BLOCK_LENGTH = 20_000;

/** The text in stretches small enough to keep memory flat, cut where no pattern can run on. */
function* blocksOf(text: string): Generator<{ block: string; index: number }> {
  for (let index = 0; index < text.length;) {
    const rest = text.slice(index + BLOCK_LENGTH, index + 2 * BLOCK_LENGTH);
    const cut = [/。/, /\n/, /[^\x20-\x7e\ud800-\udbff]/, / /]
      .map((mark) => rest.search(mark))
      .find((at) => at >= 0);
    const end = index + BLOCK_LENGTH + (cut === undefined ? rest.length : cut + 1);
    yield { block: text.slice(index, end), index };
    index = end;
  }
}

function patternsIn(text: string, index: number): Finding[] {
  if (!/[\w\p{N}@＠.．年月元圆圓块塊币幣零一壹幺二三四五六七八九]|微信|[号號]/u.test(text)) return [];
  return toUtf16(text, findPatterns(text, 'all')).map((match) => ({
    ...shifted(match, index),
    probability: 1,
    source: 'pattern',
  }));
}

/** Identifiers, dates, sums and paths: within each line, and on the chance that the lines are wrapped. */
export function findDetails(text: string): { byLine: Finding[]; joined: Finding[] } {
  const lines = [...blocksOf(text)].flatMap(({ block, index }) =>
    Array.from(block.matchAll(/.+/g), (line) => patternsIn(line[0], index + line.index)).flat(),
  );
  const joined = [...blocksOf(text)]
    .filter(({ block }) => /[\r\n]/.test(block))
    .flatMap(({ block, index }) => patternsIn(block, index));
  const sure = { probability: 1, source: 'pattern' } as const;
  const paths = Array.from(text.matchAll(PATH), ({ index, 0: path }) => {
    return { start: index, end: index + path.length, type: 'URL', ...sure };
  });
  const births = Array.from(text.matchAll(BARE_BIRTH), ({ indices }) => {
    const [start, end] = indices![1] ?? indices![2]!;
    return { start, end, type: 'BIRTH', ...sure };
  });
  const withBirths = (findings: Finding[]): Finding[] =>
    findings.flatMap((finding) =>
      isBirth(text, finding) ? [{ ...finding, type: 'BIRTH' }, finding] : finding,
    );
  return { byLine: [...withBirths(lines), ...paths, ...births], joined: withBirths(joined) };
}

function isBirth(text: string, { start, end, type }: Finding): boolean {
  if (type !== 'DATE') return false;
  const before = plainForms(text.slice(Math.max(0, start - 24), start).replace(/[\r\n]/g, ''));
  return (
    BORN_BEFORE.test(before) ||
    PARTICULARS_BEFORE.test(before) ||
    BORN_AFTER.test(plainForms(text.slice(end, end + 6).replace(/[\r\n]/g, '')))
  );
}

const NUMBER = '[\\dA-Za-z×*甲乙丙丁附-]{1,9}';
const CHINESE_NUMBER = '[一二三四五六七八九十]{1,3}';
const BUILDING = '号楼|栋|幢|单元|室|座';
const PART = `${BUILDING}|号院|号(?![线文令])|弄|层|楼|房(?![产屋])|组|排|巷|区|期|段|社|队|户|门|#`;
const LEVEL = `(?:[东西南北中]区|[东西南北第])?(?:${NUMBER}(?:${PART})|${CHINESE_NUMBER}(?:号楼|栋|幢|单元|组|区|期|段|巷|楼|层|号(?![线文令])))`;
const LEVELS = `(?:${LEVEL}){1,8}(?:[\\d-]{1,9}[A-Z]?(?![\\d.年月日时元万个人%]))?`;
const HYPHENATED = '\\d{1,4}(?:-\\d{1,4}){1,3}(?![\\d年月日元万个%-])';
/** A street or an estate, which the model may have missed. */
const STREET =
  '[^\\P{sc=Han}的在于和与及至到为是有了省市区县镇乡]{1,8}?(?:[路街道巷村里苑园城厦寓]|小区|胡同)';
const HOUSE_NUMBERS: Record<string, RegExp> = {
  LOC: new RegExp(`^(?:${LEVELS}|${HYPHENATED})`, 'u'),
  // An estate or a tower is often taken for a firm.
  ORG: new RegExp(`^(?:(?=${NUMBER}(?:${BUILDING}))${LEVELS}|(?=\\d\\d?-\\d\\d?-\\d{3})${HYPHENATED})`, 'u'),
};
const HOUSE_NUMBER_REACH = 60;
const NUMBERED_STREET = new RegExp(
  `(?<=[住址省市区县镇乡][:：于在]?)(?!址)${STREET}(?= ?(?:${LEVEL}))`,
  'gu',
);

/** Streets and villages in an address, known by the numbers after them. */
export function findStreets(text: string): Finding[] {
  return Array.from(plainForms(text).matchAll(NUMBERED_STREET), ({ index: start, 0: { length } }) => {
    return { start, end: start + length, type: 'LOC', probability: 0.5, source: 'rule' };
  });
}

/** Where the house and room numbers end that follow a name of this type, if any do. They may be spaced or wrapped. */
export function houseNumberEnd(text: string, index: number, type = ''): number | undefined {
  const following = text.slice(index, index + HOUSE_NUMBER_REACH).split(/[\t，。、；]|\n\s*\n/)[0]!;
  const length = HOUSE_NUMBERS[type]?.exec(plainForms(following.replace(/\s/g, '')))?.[0].length;
  return length && index + [...following.matchAll(/\S/g)][length - 1]!.index + 1;
}
