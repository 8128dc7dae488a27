import { parseScheme } from '../../../crf/scheme.ts';
import { type Span, spansOf } from '../../../crf/spans.ts';
import type { Label, Origin, Passage } from '../../../document/passage.ts';
import type { Place } from '../../../errors.ts';
import { codePointLength } from '../../../text/offsets.ts';
import { problems } from '../../problems.ts';
import { checkRecordLength } from '../limits.ts';
import type { ReadContext } from '../options.ts';

const SCHEME_TAG = /^([O0o]|[BIMELSUW]|[BIMELSUWbimelsuw][-_]\S+|\S+[-_][BIMELSUW])$/;
const OUTSIDE_TAG = /^[O0o]$/;
const MAX_TAGS = 1000;
/** The commonest parts of speech in the Peking, Penn Chinese and Universal tag sets, and the types of names. */
const KNOWN_TAG =
  /^([nvawpudo]|n[rst]f?|vn|O|NN|NR|VV|PU|NOUN|VERB|PUNCT|PROPN|PER|PERSON|LOC|LOCATION|GPE|ORG|ORGANI[SZ]ATION|人名|地名|机构名?)$/;

export const isSchemeTag = (tag: string): boolean => SCHEME_TAG.test(tag);
export const isKnownTag = (tag: string): boolean => KNOWN_TAG.test(tag);
export const isOutsideTag = (tag: string): boolean => OUTSIDE_TAG.test(tag);

export function mostly<Item>(items: readonly Item[], test: (item: Item) => boolean): boolean {
  return items.length > 0 && items.filter(test).length >= 0.6 * items.length;
}

/** Whether tags in this order mark spans. A column of sizes (S, M, L) or of zeros does not. */
export function showsScheme(tags: readonly string[]): boolean {
  if (!mostly(tags, isSchemeTag)) return false;
  const hasTypes = tags.some(
    (tag) => /^[BI][-_]\D|\D[-_][BI]$/i.test(tag) || (/^[SU]-\D/.test(tag) && tags.includes('O')),
  );
  const hasBareSpan =
    tags.some((tag, i) => tag === 'B' && /^[IE]$/.test(tags[i + 1] ?? '')) ||
    /B M( M)* E/.test(tags.join(' '));
  return hasTypes || hasBareSpan || (tags.length > 2 && tags.every((tag) => tag === 'O'));
}

/** Tags in a row. PaddleNLP parts them with U+0002. */
export function splitTags(text: string): string[] {
  // eslint-disable-next-line no-control-regex
  return text.match(/[^\s,\x02]+/g) ?? [];
}

/** The way to cut a text into `count` tokens: by its spaces, or by character with or without them. */
export function tokensFor(text: string | string[], count: number): string[] {
  if (typeof text !== 'string') return text;
  const words = text.includes('\x02') ? text.split('\x02') : (text.match(/[^ \t]+/g) ?? []);
  const characters = [...text];
  const ways = [characters, words, characters.filter((character) => character.trim())];
  return ways.find((tokens) => tokens.length === count) ?? (words.length > 1 ? words : characters);
}

/** A text, with where each of its tokens lies in code points. */
export interface TokenisedText {
  text: string;
  starts: number[]; // [tokens]
  ends: number[]; // [tokens]
}

export function joinTokens(tokens: readonly string[], separator = ''): TokenisedText {
  const joined: TokenisedText = { text: '', starts: [], ends: [] };
  let length = 0;
  tokens.forEach((token, i) => {
    const gap = i === 0 ? '' : separator || (areLatinWords(tokens[i - 1]!, token) ? ' ' : '');
    joined.text += gap + token;
    joined.starts.push((length += gap.length));
    joined.ends.push((length += codePointLength(token)));
  });
  return joined;
}

/** True of "New" and "York", but not of the "W" and "T" of a file with one character a row. */
function areLatinWords(left: string, right: string): boolean {
  return /[a-z]/i.test(left.slice(-1)) && /^[a-z]/i.test(right) && left.length + right.length > 2;
}

/** Carries spans that count tokens over to code points. */
export function inCodePoints(spans: Span[], { starts, ends }: TokenisedText): Span[] {
  return spans.map(({ start, end, type }) => ({ start: starts[start]!, end: ends[end - 1]!, type }));
}

/** A function from one text's tags to its spans, in tokens. The scheme grows with the file's tags. */
export function createTagReader(
  expected: readonly string[] = [],
): (tags: readonly string[], place: Place) => Span[] {
  const ids = new Map([...new Set(expected)].map((tag, id) => [tag, id]));
  let scheme = parseScheme([...ids.keys()]);
  let hasScheme = expected.some((tag) => isSchemeTag(tag) && !isOutsideTag(tag));
  return (tags, place) => {
    const known = ids.size;
    for (const tag of tags) if (!ids.has(tag)) ids.set(tag, ids.size);
    if (ids.size > MAX_TAGS) throw problems.error('tooManyTags', { count: MAX_TAGS }, place);
    if (ids.size > known) {
      scheme = parseScheme([...ids.keys()]);
      hasScheme = mostly([...ids.keys()], isSchemeTag);
    }
    // Parts of speech label one word each. Types without a scheme (PER PER O) run on.
    if (!hasScheme && !ids.has('O') && !ids.has('0') && !(ids.has('o') && !ids.has('n'))) {
      return tags.map((type, i) => ({ start: i, end: i + 1, type }));
    }
    return spansOf(
      tags.map((tag) => ids.get(tag)!),
      scheme,
    );
  };
}

export function labelledPassage(
  text: string,
  labels: Label[],
  origin: Origin,
  { options }: ReadContext,
): Passage {
  const passage: Passage = { text, lineEnd: '\n', origin, standalone: true };
  if (options.labels !== 'ignored')
    passage.labels = labels.sort((a, b) => a.start - b.start || a.end - b.end);
  return passage;
}

export interface SentenceCollector {
  push(token: string, tag: string, line: number): void;
  /** The sentence so far, if it has any tokens. */
  end(): Passage[];
}

/** Gathers a token a row into sentences. */
export function sentenceCollector(context: ReadContext, expectedTags: string[] = []): SentenceCollector {
  const { file, options } = context;
  const readTags = createTagReader(expectedTags);
  let [tokens, tags]: [string[], string[]] = [[], []];
  let [firstLine, length] = [0, 0];
  return {
    push(token, tag, line) {
      if (tokens.length === 0) [firstLine, length] = [line, 0];
      checkRecordLength((length += token.length + tag.length + 8), { file, line: firstLine });
      const isSentence = /\p{Script=Han}[，。！？]/u.test(token) && token.length > 6;
      if (isSentence && !isOutsideTag(tag) && options.labels !== 'ignored')
        throw problems.error('sentenceTokens', { found: token }, { file, line });
      tokens.push(token);
      tags.push(tag);
    },
    end() {
      if (tokens.length === 0) return [];
      const origin = { file, line: firstLine };
      const joined = joinTokens(tokens, options.tokenSeparator);
      const spans = inCodePoints(readTags(tags, origin), joined);
      [tokens, tags] = [[], []];
      return [labelledPassage(joined.text, spans, origin, context)];
    },
  };
}
