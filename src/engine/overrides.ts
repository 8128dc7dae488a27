import type { Scheme } from '../crf/scheme.ts';
import { findPatterns } from '../patterns/index.ts';
import { NameIndex } from '../text/names.ts';
import { codePointLength } from '../text/offsets.ts';
import { longestFirst, type Range, shifted, touching, withoutOverlaps } from '../text/ranges.ts';
import { tokenRange, type Tokens } from '../text/tokens.ts';
import type { DictionaryEntry, Override, Sentence, SentenceOptions } from './types.ts';

type Source = (sentence: Sentence, tokens: Tokens, options: SentenceOptions, scheme: Scheme) => Override[];

/** Everything that is known of a sentence, by position. Where two sources overlap, the earlier one wins. */
export const overridesOf: Source = (...given) =>
  withoutOverlaps(
    [fromUser, fromDictionary, fromPatterns, fromDocument].flatMap((source) => source(...given)),
  );

const fromUser: Source = ({ corrections = [], checked = [] }) => {
  const rejected = checked.flatMap((range) => gapsIn(range, touching(corrections, range)));
  return [...corrections, ...rejected].map(({ start, end, type }) => ({ start, end, type, source: 'user' }));
};

const fromDictionary: Source = (sentence, tokens, { dictionary = [] }, scheme) => {
  if (dictionary.length === 0) return [];
  const matches = findInSentence(sentence, (text) => indexOf(dictionary).find(text));
  return longestFirst(matches.filter((match) => isWholeTokens(match, tokens))).map(
    ({ start, end, value }) => ({
      start,
      end,
      type: modelSpelling(dictionary[value]!.type, scheme),
      source: 'dictionary',
      entry: value,
    }),
  );
};

const fromPatterns: Source = (sentence, _, { find }) => {
  if (!find) return [];
  const matches = findInSentence(sentence, (text) => findPatterns(text, find));
  return matches.map((match) => ({ ...match, source: 'pattern' }));
};

const fromDocument: Source = ({ hints = [] }, tokens, _, { tagsOfType }) =>
  hints
    .filter((hint) => tagsOfType.has(hint.type) && isWholeTokens(hint, tokens))
    .map((hint) => ({ ...hint, source: 'document' }));

/** Searches a sentence together with its margins. */
export function findInSentence<Match extends Range>(
  { text, before = '', after = '' }: Sentence,
  find: (text: string) => Match[],
): Match[] {
  const matches = find(before + text + after);
  const lead = codePointLength(before);
  return lead > 0 ? matches.map((match) => shifted(match, -lead)) : matches;
}

function gapsIn(range: Range, taken: readonly Range[]): (Range & { type: null })[] {
  const starts = [range.start, ...taken.map(({ end }) => end)];
  return starts
    .map((start, i) => ({ start, end: taken[i]?.start ?? range.end, type: null }))
    .filter(({ start, end }) => start < end);
}

function isWholeTokens(range: Range, tokens: Tokens): boolean {
  const { start, end } = tokenRange(tokens, range);
  return tokens.starts[start] === range.start && tokens.ends[end - 1] === range.end;
}

const indexes = new WeakMap<readonly DictionaryEntry[], NameIndex<number>>();

/** Each name's first entry. */
function indexOf(dictionary: readonly DictionaryEntry[]): NameIndex<number> {
  let index = indexes.get(dictionary);
  if (index) return index;
  indexes.set(dictionary, (index = new NameIndex()));
  for (let entry = dictionary.length - 1; entry >= 0; entry--) index.set(dictionary[entry]!.text, entry);
  return index;
}

/** "org" in a dictionary means the model's ORG. */
function modelSpelling(type: string | null, { tagsOfType }: Scheme): string | null {
  if (type === null || tagsOfType.has(type)) return type;
  return [...tagsOfType.keys()].find((known) => known.toLowerCase() === type.toLowerCase()) ?? type;
}
