import { codePointLength } from './offsets.ts';
import type { Range } from './ranges.ts';

/** A stretch that no segmenter should cut, or the space at which every one should. */
export interface PlainWord extends Range {
  /** Whether a word also ends on both sides of it. A number need not: 1,280万 is one word. */
  isApart: boolean;
}

const APART = [
  /(?:https?:\/\/|www\.)[\w\-.~:/?#@!$&*+,;=%]*[\w/#=]/,
  /(?<![\w.+-])[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)+/,
  /\d{4}[-/.]\d\d?[-/.]\d\d?(?!\.?\d)/,
  /\p{RI}{2}|\p{Emoji_Presentation}|\p{Extended_Pictographic}(?=[\ufe0f\u200d\p{Emoji_Modifier}])/u,
  /(?<=[!-~\p{Script=Latin}])\s+(?=[!-~\p{Script=Latin}])/u,
];
const UNCUT = [
  /\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)/,
  /\d+(?:[.:]\d+)+/,
  /\d{2,}/,
  /\p{Script=Latin}{2,}?(?=https?:|\P{Script=Latin}|$)/u,
];

const anyOf = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');
const PLAIN_WORD = new RegExp(`(${anyOf(APART)})|${anyOf(UNCUT)}`, 'giu');

/** Wide commas, colons and question marks are left out: they belong to the sentence. */
const WIDE = /[０-９Ａ-Ｚａ-ｚ．－／＠]/g;

/** URLs, e-mail addresses, dates, emoji, numbers, Latin words and the spaces between these, in code points. */
export function findPlainWords(text: string): PlainWord[] {
  let [index, end] = [0, 0];
  const narrow = text.replace(WIDE, (wide) => wide.normalize('NFKC'));
  return Array.from(narrow.matchAll(PLAIN_WORD), (match) => {
    const start = end + codePointLength(text.slice(index, match.index));
    [index, end] = [match.index + match[0].length, start + codePointLength(match[0])];
    return { start, end, isApart: match[1] !== undefined };
  });
}
