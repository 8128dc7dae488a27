import { codePointSlicer } from './offsets.ts';
import type { TextRules } from './rules.ts';
import { countBelow } from './sorted.ts';

/** A sentence's tokens, each with its place in the original text, in code points. */
export interface Tokens {
  ids: number[]; // [tokens]
  starts: number[]; // [tokens]
  ends: number[]; // [tokens]
  /** The indices of the tokens that the vocabulary lacks. */
  unknown: number[];
  /** Slices the original text by code points. */
  slice(start: number, end: number): string;
}

const VISIBLE = /[^\p{White_Space}\p{Cf}]/u;
const WORD = /[^\p{White_Space}]+/gu;
const LATIN = /^[A-Za-z]+$/;
// What Python's str.isdigit accepts: decimal digits, and Unicode's Numeric_Type=Digit.
const DIGITS =
  /^[\p{Nd}²³¹፩-፱᧚⁰⁴-⁹₀-₉①-⑨⑴-⑼⒈-⒐⓪⓵-⓽⓿❶-❾➀-➈➊-➒\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}\u{11052}-\u{1105a}\u{1f100}-\u{1f10a}]+$/u;

const UNKNOWN = -1;
const SKIPPED = -2;
const UNSEEN = -3;

/** Whether a text holds only whitespace and format characters, such as zero-width spaces. */
export function isBlank(text: string): boolean {
  return !VISIBLE.test(text);
}

export function fold(token: string, { folding }: Pick<TextRules, 'folding'>): string {
  let folded = '';
  for (const character of token) {
    const to = folding.get(character.codePointAt(0)!);
    folded += to === undefined ? character : String.fromCodePoint(to);
  }
  return folded;
}

export function createTokenizer(
  rules: TextRules,
  vocabulary: ReadonlyMap<string, number>,
): (text: string) => Tokens {
  function lookUp(token: string): number {
    if (token === '\n' || token === '\r' || (rules.skipWhitespace && isBlank(token))) return SKIPPED;
    const folded = fold(token, rules);
    if (rules.numberId !== undefined && DIGITS.test(folded)) return rules.numberId;
    if (rules.latinId !== undefined && LATIN.test(folded)) return rules.latinId;
    return vocabulary.get(folded) ?? UNKNOWN;
  }

  function add(tokens: Tokens, id: number, start: number, end: number): void {
    if (id === SKIPPED) return;
    if (id === UNKNOWN) tokens.unknown.push(tokens.ids.length);
    tokens.ids.push(id === UNKNOWN ? rules.unknownId : id);
    tokens.starts.push(start);
    tokens.ends.push(end);
  }

  const seen = new Int32Array(0x10000).fill(UNSEEN); // the id of each basic-plane character

  function addCharacters(tokens: Tokens, text: string): void {
    for (let index = 0, offset = 0; index < text.length; offset++) {
      const code = text.codePointAt(index)!;
      index += code > 0xffff ? 2 : 1;
      if (seen[code] === UNSEEN) seen[code] = lookUp(String.fromCodePoint(code));
      add(tokens, seen[code] ?? lookUp(String.fromCodePoint(code)), offset, offset + 1);
    }
  }

  function addWords(tokens: Tokens, text: string): void {
    let surplus = 0; // UTF-16 units beyond code points, so far
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const length = [...word].length;
      add(tokens, lookUp(word), index - surplus, index - surplus + length);
      surplus += word.length - length;
    }
  }

  return (text) => {
    const tokens: Tokens = { ids: [], starts: [], ends: [], unknown: [], slice: codePointSlicer(text) };
    (rules.token === 'word' ? addWords : addCharacters)(tokens, text);
    return tokens;
  };
}

export function tokenText(tokens: Tokens, index: number): string {
  return tokens.slice(tokens.starts[index]!, tokens.ends[index]!);
}

/** The tokens that a stretch of the text touches, as indices; empty if it touches none. */
export function tokenRange(
  tokens: Tokens,
  span: { start: number; end: number },
): { start: number; end: number } {
  return { start: countBelow(tokens.ends, span.start + 1), end: countBelow(tokens.starts, span.end) };
}
