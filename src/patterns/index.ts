import { findBareUrls, findCases, findEmails, findPlates, findUrls } from './codes.ts';
import { compact, type Finder } from './compact.ts';
import { findDates } from './dates.ts';
import { findMoney } from './money.ts';
import { findNumbers } from './numbers.ts';

/** The types that point to one person, firm or case. */
export const IDENTIFIER_TYPES = ['PHONE', 'ID', 'CARD', 'EMAIL', 'URL', 'PLATE', 'CASE'] as const;
export const PATTERN_TYPES = [...IDENTIFIER_TYPES, 'DATE', 'MONEY'] as const;
export type PatternType = (typeof PATTERN_TYPES)[number];

/** Offsets are in code points, end exclusive. */
export interface PatternMatch {
  start: number;
  end: number;
  type: PatternType;
  /** One spelling for all the ways to write it, such as `2023-11-05` or `135000000 USD`. */
  value: string;
}

/** In order of precedence: a phone number inside an address is part of the address. */
const FINDERS: [types: PatternType[], find: Finder][] = [
  [['URL'], findUrls],
  [['EMAIL'], findEmails],
  [['URL'], findBareUrls],
  [['CASE'], findCases],
  [['PHONE', 'ID', 'CARD'], findNumbers],
  [['PLATE'], findPlates],
  [['DATE'], findDates],
  [['MONEY'], findMoney],
];

/** The matches in a sentence, in order and never overlapping. A line break counts as a wrapped line. */
export function findPatterns(text: string, wanted: 'all' | readonly string[]): PatternMatch[] {
  const types: readonly string[] = wanted === 'all' ? PATTERN_TYPES : wanted;
  if (types.length === 0) return [];
  const { characters, offsets } = compact(text);
  const taken = new Uint8Array(characters.length);
  const matches: PatternMatch[] = [];
  for (const [foundTypes, find] of FINDERS) {
    if (!foundTypes.some((type) => types.includes(type))) continue;
    for (const { start, end, type, value } of find(characters)) {
      if (!types.includes(type) || taken.subarray(start, end).includes(1)) continue;
      taken.fill(1, start, end);
      matches.push({ start: offsets[start]!, end: offsets[end - 1]! + 1, type, value });
    }
  }
  return matches.sort((a, b) => a.start - b.start);
}
