// Weighs the model's two readings of a text, the rules and the patterns against each other.
import { nameKey } from '../../text/names.ts';
import type { Range } from '../../text/ranges.ts';
import { looksWrapped } from '../../text/sentences.ts';
import { findDetails, findStreets } from './details.ts';
import { type Finding, isLikely, isPerson, SURE } from './finding.ts';
import { isHeadingWord } from './headings.ts';
import type { ModelFindings } from './model.ts';
import { findPeople, findRepeats, hasCommonSurname, looksLikeName, withRolesWeighed } from './people.ts';

/** Everything that may be masked in a text. */
export function combine(text: string, model: ModelFindings): Finding[] {
  const details = findDetails(text);
  const people = findPeople(text);
  const ruleEnds = new Map(people.map(({ start, end }) => [start, end]));
  // The rules know better than the model that 伍仟元 is a sum, and which digits belong to 王某1.
  const isInPattern = coverageOf(text, details.byLine);
  const isOverruled = ({ start, end, probability }: Finding): boolean =>
    (probability < SURE && isInPattern({ start, end })) ||
    (ruleEnds.has(start) && /^\d+$/.test(text.slice(ruleEnds.get(start), end))) ||
    isCommonNoun(text.slice(start, end));
  const weighed = (findings: Finding[]): Finding[] =>
    findings.flatMap((finding) => {
      if (finding.source !== 'model') return finding;
      return isOverruled(finding) ? [] : withContextWeighed(text, withRolesWeighed(text, finding));
    });
  const names = [...people, ...mergeReadings(text, weighed(model.byLine), weighed(model.joined))];
  const isMasked = coverageOf(text, names.filter(isLikely));
  const streets = findStreets(text).filter(({ end }) => !isMasked({ start: end - 1, end }));

  // A list of numbers, read as one line, adds nothing to what its lines gave.
  const isDetail = coverageOf(
    text,
    details.byLine.filter(({ type }) => type !== 'CARD'),
  );
  const joinedDetails = details.joined.filter((finding) => !isDetail(finding));
  return [
    ...details.byLine,
    ...joinedDetails,
    ...names,
    ...streets,
    ...mendedNames(text, names),
    ...findRepeats(text, names),
  ];
}

/** A test of whether every visible character of a range lies in one of `ranges`. */
export function coverageOf(text: string, ranges: readonly Range[]): (range: Range) => boolean {
  if (ranges.length === 0) return () => false;
  const covered = new Uint8Array(text.length);
  for (const { start, end } of ranges) covered.fill(1, start, end);
  return ({ start, end }) =>
    covered.subarray(start, end).every((flag, i) => flag || !text[start + i]!.trim());
}

/** Roles, titles, and departments that every firm has. */
const COMMON_NOUN =
  /^([甲乙丙双]方|[本该贵我]?(公司|集团|法院|银行)|[原被]告人?|先生|女士|(财务|销售|人事|行政|市场|技术|研发|采购|生产|运营|客服|法务|人力资源)(部|科|处|中心))$/;

function isCommonNoun(text: string): boolean {
  const key = nameKey(text);
  return COMMON_NOUN.test(key) || (/^\p{sc=Han}{2,4}$/u.test(key) && isHeadingWord(key));
}

const CONTEXT_REACH = 10;
const LEAST_CONTEXT = 4;

/**
 * Without some Chinese around it, as in a cell, a form or a log, the model sees a faint name in any word. There a
 * guess must be stronger, or have the shape of a name.
 */
function withContextWeighed(text: string, guess: Finding): Finding {
  const { start, end, probability } = guess;
  if (probability >= SURE) return guess;
  const name = text.slice(start, end);
  const before = /.*$/.exec(text.slice(Math.max(0, start - CONTEXT_REACH), start))![0];
  const after = /.*/.exec(text.slice(end, end + CONTEXT_REACH))![0];
  const hasContext = ((before + after).match(/\p{sc=Han}/gu)?.length ?? 0) >= LEAST_CONTEXT;
  const isWordOrSign = name.length === 1 || /^[a-z\d\s._-]+$/.test(name);
  const least = hasCommonSurname(name) ? 0 : looksLikeName(name) ? 0.1 : isWordOrSign ? SURE : 0.3;
  return hasContext || probability >= least ? guess : { ...guess, isDoubtful: true };
}

/**
 * In wrapped text, the reading that runs on over the lines is the true one, and a weak guess at a line's edge is half
 * of some word. In any other, that reading counts only for what is probably a name and crosses a line.
 */
function mergeReadings(text: string, byLine: Finding[], joined: Finding[]): Finding[] {
  if (!/[\r\n]/.test(text)) return byLine;
  const isAtWrap = ({ start, end }: Range): boolean =>
    /\p{L}\r?\n$/u.test(text.slice(Math.max(0, start - 3), start)) ||
    /^\r?\n\p{L}/u.test(text.slice(end, end + 3));
  const isWrapped = looksWrapped(text);
  const isHalfAWord = (name: Finding): boolean =>
    isWrapped &&
    name.probability < SURE &&
    isAtWrap(name) &&
    !looksLikeName(text.slice(name.start, name.end));
  const own = byLine.filter((name) => !isHalfAWord(name));
  const isMasked = coverageOf(text, own.filter(isLikely));
  const isSure = coverageOf(
    text,
    own.filter(({ probability }) => probability >= SURE),
  );
  function isNew(name: Finding): boolean {
    const written = text.slice(name.start, name.end);
    const crosses = /[\r\n]/.test(written);
    // Two sure names on two lines are a list, unless they are too short to be two.
    if (crosses && name.probability >= SURE) return !isSure(name) || nameKey(written).length < 4;
    return !isMasked(name) && (isWrapped || (crosses && (name.probability >= 0.5 || looksLikeName(written))));
  }
  return [...own, ...joined.filter(isNew)];
}

/** Where the model finds 欧阳修 and guesses at 远, and the text never has the one without the other, they are one name. */
function mendedNames(text: string, names: readonly Finding[]): Finding[] {
  const people = names.filter((name) => name.source === 'model' && isPerson(name) && name.probability >= 0.1);
  const stumps = new Map(
    people.filter(({ start, end }) => end - start === 1).map((stump) => [stump.start, stump]),
  );
  const spellingOf = ({ start, end }: Range): string => text.slice(start, end);
  const wholeNames = new Set(people.filter(({ end }) => !stumps.has(end)).map(spellingOf));
  return people.flatMap((name) => {
    const mended = stumps.has(name.end) && { ...stumps.get(name.end)!, start: name.start };
    const isCut = mended && !wholeNames.has(spellingOf(name)) && !spellingOf(name).includes('某');
    return isCut && looksLikeName(spellingOf(mended)) ? mended : [];
  });
}
