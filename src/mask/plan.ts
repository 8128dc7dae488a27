import { contextOf } from '../formats/write/names.ts';
import { DEFINITION_REACH, shortNamesOf } from '../patterns/short-names.ts';
import { classicType } from '../text/name-types.ts';
import { NameIndex, nameKey } from '../text/names.ts';
import { toUtf16 } from '../text/offsets.ts';
import { type Range, touching, withoutOverlaps } from '../text/ranges.ts';
import { houseNumberEnd } from './find/details.ts';
import { type Finding, isLikely, SURE } from './find/finding.ts';
import type { Section } from './section.ts';
import { OPTIONAL_TYPES } from './types.ts';

/** What the user decides after the files are read. Changing it does not run the model again. */
export interface Choices {
  /** By default, all but DATE and MONEY. */
  types?: readonly string[];
  /** Names to mask wherever they occur or, with a null type, to spare. A later one beats an earlier. */
  names?: readonly { text: string; type: string | null }[];
}

/** Something that stays in the copies, and may be a name. */
export interface NearMiss {
  text: string;
  type: string;
  probability: number;
  count: number;
  context: string;
  /** Its most likely occurrence. */
  section: Section;
  start: number;
}

/** A name that was found somewhere, and is looked for everywhere. */
type SoughtName = Pick<Finding, 'type' | 'probability' | 'value'>;

export interface Plan {
  /** In order, and without overlaps. */
  masks: Map<Section, Finding[]>;
  /** Where the near misses stand: in order, and without overlaps. */
  doubts: Map<Section, Finding[]>;
  /** The names of which no occurrence may stay. */
  sureNames: NameIndex<SoughtName>;
  /** The most likely first. */
  nearMisses: NearMiss[];
}

const SOURCES: Finding['source'][] = ['pattern', 'known', 'user', 'rule', 'model', 'elsewhere'];
/** A guess below this never takes the place of a likelier name, however much longer it is. */
const WEAK = 0.1;
const MAX_SOUGHT_LENGTH = 100;

/** Decides what goes, in all the sections of a batch at once. */
export function planMasks(findings: ReadonlyMap<Section, readonly Finding[]>, choices: Choices): Plan {
  const verdicts = new Map(choices.names?.map(({ text, type }) => [nameKey(text), type]));
  const isChosen = (type: string): boolean => choices.types?.includes(type) ?? !OPTIONAL_TYPES.includes(type);
  const verdictOn = (
    text: string,
    { start, end, value }: Range & Partial<Finding>,
  ): string | null | undefined => {
    if (verdicts.size === 0) return undefined;
    const verdict = verdicts.get(nameKey(text.slice(start, end)));
    return verdict === undefined && value ? verdicts.get(nameKey(value)) : verdict;
  };

  const judged = new Map<Section, Finding[]>();
  for (const [section, all] of findings) {
    const own = all.flatMap((finding): Finding | [] => {
      const verdict = verdictOn(section.text, finding);
      if (verdict) return { ...finding, type: verdict, probability: 1, isDoubtful: false };
      return verdict !== null && (finding.isDemanded || isChosen(finding.type)) ? finding : [];
    });
    judged.set(section, own);
  }
  const { sureNames, doubtfulNames } = namesToSeek(judged, choices, verdicts);

  const masks = new Map<Section, Finding[]>();
  const doubts = new Map<Section, Finding[]>();
  for (const [section, own] of judged) {
    if (section.scrutiny === 'none') continue;
    const { text } = section;
    const isWanted = (range: Range): boolean => verdictOn(text, range) !== null;
    const likely = own.filter(isLikely);
    const found = masksOf(text, likely, sureNames).filter(
      (mask) => mask.source !== 'model' || isWanted(mask),
    );
    const all = withHouseNumbers(text, found, isWanted);
    if (all.length > 0) masks.set(section, all);
    if (section.scrutiny !== 'prose') continue;
    const unmasked = [...own.filter((finding) => !isLikely(finding)), ...occurrences(text, doubtfulNames)]
      .filter((doubt) => touching(all, doubt).length === 0)
      .sort((a, b) => b.probability - a.probability);
    if (unmasked.length > 0) doubts.set(section, withoutOverlaps(unmasked));
  }
  return { masks, doubts, sureNames, nearMisses: nearMissesOf(doubts) };
}

/** A name of one character, or a number of a few digits, is too often something else to be looked for. */
function isDistinctive(name: string): boolean {
  const key = nameKey(name);
  return [...key].length >= (/^[\d\p{P}年月日]+$/u.test(key) ? 7 : 2) && key.length <= MAX_SOUGHT_LENGTH;
}

function namesToSeek(
  judged: ReadonlyMap<Section, readonly Finding[]>,
  choices: Choices,
  verdicts: ReadonlyMap<string, string | null>,
): Record<'sureNames' | 'doubtfulNames', NameIndex<SoughtName>> {
  const sureNames = new NameIndex<SoughtName>();
  const doubtfulNames = new NameIndex<SoughtName>();
  function seek(name: string, { type, probability, value }: SoughtName): void {
    const index = probability >= SURE ? sureNames : doubtfulNames;
    if (!isDistinctive(name) || verdicts.get(nameKey(name)) === null) return;
    if (probability > (index.get(name)?.probability ?? 0)) index.set(name, { type, probability, value });
  }
  for (const { text } of choices.names ?? []) {
    const type = verdicts.get(nameKey(text));
    if (type) seek(text, { type, probability: 1 });
  }
  for (const [{ text }, findings] of judged) {
    for (const finding of findings) {
      const { start, end, type, value } = finding;
      if (!isLikely(finding) || OPTIONAL_TYPES.includes(type)) continue;
      const name = text.slice(start, end);
      seek(name, finding);
      if (value) seek(value, finding);
      else {
        for (const short of shortNamesOf(name, text.slice(end, end + DEFINITION_REACH)))
          seek(short, { type, probability: 1 });
      }
    }
  }
  return { sureNames, doubtfulNames };
}

function occurrences(text: string, names: NameIndex<SoughtName>): Finding[] {
  const matches = names.size > 0 ? names.find(text) : [];
  return toUtf16(text, matches).map(({ start, end, value }) => ({
    start,
    end,
    ...value,
    source: 'elsewhere',
  }));
}

/** The section's own findings and the names from elsewhere, settled among themselves. */
function masksOf(text: string, likely: readonly Finding[], sureNames: NameIndex<SoughtName>): Finding[] {
  const candidates = [...likely, ...occurrences(text, sureNames)];
  const masks = settled(text, candidates);
  // No name is sought inside a Latin word, but a mask may cut one: Lucy13800138000.
  const cutsWord = (at: number): boolean =>
    /^[A-Za-z\dＡ-Ｚａ-ｚ０-９]{2}$/.test(text.slice(Math.max(0, at - 1), at + 1));
  if (!masks.some(({ start, end }) => cutsWord(start) || cutsWord(end))) return masks;
  const rest = masks.map(
    ({ start, end }, i) => text.slice(masks[i - 1]?.end ?? 0, start) + '\0'.repeat(end - start),
  );
  const uncovered = occurrences(rest.join('') + text.slice(masks.at(-1)!.end), sureNames);
  return uncovered.length > 0 ? masksOf(text, [...masks, ...uncovered], sureNames) : masks;
}

/**
 * Patterns and the user's names come first, and then the longest. Whatever sticks out from under another is masked
 * too, as a name of its own, so that the key restores exactly what stood there.
 */
function settled(text: string, candidates: Finding[]): Finding[] {
  if (candidates.length < 2) return candidates;
  const isFirm = ({ source, isDemanded = false }: Finding): number =>
    Number(isDemanded || source === 'pattern' || source === 'user');
  candidates.sort(
    (a, b) =>
      isFirm(b) - isFirm(a) ||
      Number(a.probability < WEAK) - Number(b.probability < WEAK) ||
      b.end - b.start - (a.end - a.start) ||
      SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source) ||
      b.probability - a.probability,
  );
  const taken = new Uint8Array(text.length);
  const masks: Finding[] = [];
  for (const candidate of candidates) {
    for (let start = candidate.start; start < candidate.end; start++) {
      if (taken[start] || /\s/.test(text[start]!)) continue;
      let end = start;
      while (end < candidate.end && !taken[end]) taken[end++] = 1;
      const rest = text.slice(start, end).trimEnd();
      if (start === candidate.start && end === candidate.end) masks.push(candidate);
      else if (/[\p{L}\p{N}]/u.test(rest))
        masks.push({ ...candidate, start, end: start + rest.length, value: undefined });
    }
  }
  return masks.sort((a, b) => a.start - b.start);
}

function withHouseNumbers(text: string, masks: Finding[], isWanted: (range: Range) => boolean): Finding[] {
  const numbers = masks.flatMap(({ end, type }): Finding | [] => {
    const numberEnd = houseNumberEnd(text, end, classicType(type));
    if (!numberEnd) return [];
    const start = end + text.slice(end, numberEnd).search(/\S/);
    const number: Finding = { start, end: numberEnd, type, probability: 1, source: 'rule' };
    return isWanted(number) ? number : [];
  });
  return numbers.length > 0 ? settled(text, [...masks, ...numbers]) : masks;
}

function nearMissesOf(doubts: ReadonlyMap<Section, readonly Finding[]>): NearMiss[] {
  const nearMisses = new Map<string, NearMiss>();
  for (const [section, findings] of doubts) {
    for (const doubt of findings) {
      const { start, end, type, probability } = doubt;
      const text = section.text.slice(start, end);
      const known = nearMisses.get(nameKey(text));
      const count = (known?.count ?? 0) + 1;
      if (known && known.probability >= probability) known.count = count;
      else
        nearMisses.set(nameKey(text), {
          text,
          type,
          probability,
          count,
          context: contextOf(section.text, doubt),
          section,
          start,
        });
    }
  }
  return [...nearMisses.values()].sort((a, b) => b.probability - a.probability);
}
