import type { Scheme } from '../crf/scheme.ts';
import { spellingAmong } from '../text/name-types.ts';
import type { NameIndex } from '../text/names.ts';
import { codePointLength } from '../text/offsets.ts';
import { longestFirst, type Range, shifted, touching, withoutOverlaps } from '../text/ranges.ts';
import { tokenRange, type Tokens } from '../text/tokens.ts';
import type { DictionaryEntry, Override, Sentence, SentenceOptions } from './types.ts';

type Source = (sentence: Sentence, tokens: Tokens) => Override[];

/**
 * Gives a function for everything that is known of a sentence, by position. Where two sources overlap, the earlier
 * one wins. The tables behind the dictionary and the patterns are large, and load only when they are used.
 */
export async function overrideFinder(
  { dictionary = [], find }: SentenceOptions,
  scheme: Scheme,
): Promise<Source> {
  const sources = [
    fromUser,
    dictionary.length > 0 && fromDictionary(dictionary, await indexOf(dictionary), scheme),
    find && (await fromPatterns(find)),
    fromDocument(scheme),
  ].filter((source) => !!source);
  return (sentence, tokens) => withoutOverlaps(sources.flatMap((source) => source(sentence, tokens)));
}

const fromUser: Source = ({ corrections = [], checked = [] }) => {
  const rejected = checked.flatMap((range) => gapsIn(range, touching(corrections, range)));
  return [...corrections, ...rejected].map(({ start, end, type }) => ({ start, end, type, source: 'user' }));
};

function fromDictionary(
  dictionary: readonly DictionaryEntry[],
  index: NameIndex<number>,
  scheme: Scheme,
): Source {
  return (sentence, tokens) => {
    const matches = findInSentence(sentence, (text) => index.find(text));
    return longestFirst(matches.filter((match) => isWholeTokens(match, tokens))).map(
      ({ start, end, value: entry }) => {
        return {
          start,
          end,
          type: modelSpelling(dictionary[entry]!.type, scheme),
          source: 'dictionary',
          entry,
        };
      },
    );
  };
}

async function fromPatterns(types: NonNullable<SentenceOptions['find']>): Promise<Source> {
  const { findPatterns } = await import('../patterns/index.ts');
  return (sentence) =>
    findInSentence(sentence, (text) => findPatterns(text, types)).map((match) => ({
      ...match,
      source: 'pattern',
    }));
}

function fromDocument({ tagsOfType }: Scheme): Source {
  return ({ hints = [] }, tokens) =>
    hints
      .filter((hint) => tagsOfType.has(hint.type) && isWholeTokens(hint, tokens))
      .map((hint) => ({ ...hint, source: 'document' }));
}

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
async function indexOf(dictionary: readonly DictionaryEntry[]): Promise<NameIndex<number>> {
  const { NameIndex } = await import('../text/names.ts');
  let index = indexes.get(dictionary);
  if (index) return index;
  indexes.set(dictionary, (index = new NameIndex()));
  for (let entry = dictionary.length - 1; entry >= 0; entry--) index.set(dictionary[entry]!.text, entry);
  return index;
}

/** "org", `nt` or 机构 in a dictionary means the model's ORG. */
function modelSpelling(type: string | null, { tagsOfType }: Scheme): string | null {
  if (type === null || tagsOfType.has(type)) return type;
  return spellingAmong([...tagsOfType.keys()], type) ?? type;
}
