import { nameKey } from '../text/names.ts';

const QUOTED = '[“"「『‘\']([^“”"「」『』‘’\'\\n]{1,30})[”"」』’\']';
const DEFINITION = new RegExp(
  `^[”"」』》]?\\s?[(（,，][^()（）。]{0,40}?(?:[简簡][称稱]|下[称稱])[为為]?[:：]?\\s?((?:${QUOTED}[、/或及和,，]{0,2}者?)+|[^()（）,，。;；]{1,30}(?=[)）,，。;；]))`,
);
/** What any firm may call itself, or be called. */
const COMMON_WORDS =
  /股份|有限|责任|公司|集团|控股|企业|银行|保险|物业|建筑|建设|工程|投资|科技|证券|基金|担保|医院|学校|大学|法院|中心|[本该贵我母子总分支][行厂院]?/g;

/** How much of the text after a name `shortNamesOf` reads. */
export const DEFINITION_REACH = 120;

/**
 * The short names that the text after a name gives it, as in （以下简称“云杉资本”）. One counts only if it is cut from
 * the name, or is in Latin letters: 公司, 甲方 and 发行人 are roles, which say nothing of who it is.
 */
export function shortNamesOf(name: string, following: string): string[] {
  const list = DEFINITION.exec(following.replace(/[\r\n]/g, ''))?.[1];
  if (!list) return [];
  const quoted = Array.from(list.matchAll(new RegExp(QUOTED, 'g')), (match) => match[1]!);
  const fullKey = nameKey(name);
  return (quoted.length > 0 ? quoted : list.split(/[、/或]/))
    .map((short) => short.trim())
    .filter((short) => {
      const own = [...nameKey(short).replace(COMMON_WORDS, '')];
      const shared = own.filter((character) => fullKey.includes(character));
      const isCut = shared.length > own.length / 2 && (own.length >= 2 || /^.[行厂院]$/.test(short));
      return nameKey(short) !== fullKey && (isCut || /^[A-Za-z][A-Za-z\d &.-]+$/.test(short));
    });
}
