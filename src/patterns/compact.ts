import type { PatternMatch, PatternType } from './index.ts';
import { CIRCLED_DIGITS } from './numerals.ts';

/** Finds one kind of pattern in compact text, and gives offsets into that text. */
export type Finder = (characters: string) => Iterable<PatternMatch>;

/** A text as the patterns read it: one UTF-16 unit a character, in half width, and with few blanks. */
export interface CompactText {
  characters: string;
  /** Where each stands in the original, in code points. */
  offsets: number[]; // [characters]
}

const LOOK_ALIKES = new Map<string, string>([
  ...[...'‐‑‒–—―−'].map((dash) => [dash, '-'] as const),
  ...[...'○◯'].map((circle) => [circle, '〇'] as const),
  ['￥', '¥'],
  ['￡', '£'],
]);
/** Makes an emoji of the digit before it. */
const KEYCAP = '\u20e3';
const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;

function halfWidth(character: string): string {
  const code = character.codePointAt(0)!;
  // These two end a Chinese clause, where their narrow forms may stand inside an address.
  if (character === '，' || character === '；') return character;
  if (code >= 0xff01 && code <= 0xff5e) return String.fromCharCode(code - 0xfee0);
  if (code >= 0x1d7ce && code <= 0x1d7ff) return character.normalize('NFKC'); // bold and other mathematical digits
  return code > 0xffff ? '\ufffd' : (LOOK_ALIKES.get(character) ?? character);
}

const isAscii = (character = ''): boolean => character > ' ' && character <= '~';

/**
 * Blanks stay only between ASCII characters, where they may part two words or numbers, as one space or line break.
 * Single spaces between lone characters go too, as in "1 3 8 0": that is how OCR spaces a text.
 */
export function compact(text: string): CompactText {
  const visible: string[] = [];
  const places: number[] = []; // [visible]
  const blanks: string[] = []; // [visible]: what stands before each
  let blank = '';
  let offset = 0;
  for (const character of text) {
    if (character === KEYCAP && /^\d$/.test(visible.at(-1) ?? ''))
      visible.push(CIRCLED_DIGITS[Number(visible.pop())]!);
    else if ((character >= '一' && character <= '鿿') || !/[\s\u0085\p{Cf}\p{VS}]/u.test(character)) {
      visible.push(halfWidth(character));
      places.push(offset);
      blanks.push(blank);
      blank = '';
    } else if (LINE_BREAK.test(character)) blank = '\n';
    else if (!/[\p{Cf}\p{VS}]/u.test(character)) blank ||= ' ';
    offset++;
  }

  const touches = (i: number): boolean =>
    !blanks[i] && isAscii(visible[i - 1]) && visible[i - 1] !== ':' && isAscii(visible[i]);
  const characters: string[] = [];
  const offsets: number[] = [];
  visible.forEach((character, i) => {
    const partsWords = blanks[i] && isAscii(visible[i - 1]) && isAscii(character);
    if (partsWords && (blanks[i] === '\n' || touches(i - 1) || touches(i + 1))) {
      characters.push(blanks[i]!);
      offsets.push(places[i]! - 1);
    }
    characters.push(character);
    offsets.push(places[i]!);
  });
  return { characters: characters.join(''), offsets };
}

/** A finder from a global expression. A match without a value is nothing. */
export function finderOf(
  type: PatternType,
  expression: RegExp,
  valueOf: (match: RegExpExecArray) => string | undefined,
): Finder {
  return function* (characters) {
    for (const match of characters.matchAll(expression)) {
      const value = valueOf(match);
      if (value) yield { start: match.index, end: match.index + match[0].length, type, value };
    }
  };
}
