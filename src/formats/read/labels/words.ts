import { UNTYPED } from '../../../crf/scheme.ts';
import type { Span } from '../../../crf/spans.ts';
import type { Passage } from '../../../document/passage.ts';
import { problems } from '../../problems.ts';
import type { ReadContext } from '../options.ts';
import type { LineParser } from '../text-lines.ts';
import {
  createTagReader,
  inCodePoints,
  isKnownTag,
  isSchemeTag,
  joinTokens,
  labelledPassage,
  mostly,
  showsScheme,
} from './tags.ts';

/** `word/tag`, where `[` opens a group and `]type` or `]/type` closes it, as in `[中央/n 电视台/n]nt`. */
const TAGGED_WORD = /^(\[(?!\/))?(.+?)\/([a-z][\w.-]{0,40})(?:\]\/?([a-z]\w{0,40}))?$/i;
/** As THULAC and the Penn Chinese Treebank write it. */
const UNDERSCORED_WORD = /^()(.+)_([a-z]{1,8})$/i;
/** People's Daily starts each paragraph with its date, page, article and number. */
const ARTICLE_ID = /^\d{8}-\d\d-\d{3}-\d{3}(\/m)?$/;
const SURNAME = /^(.|欧阳|司马|司徒|诸葛|上官|东方|皇甫|尉迟|公孙|慕容|令狐|夏侯|端木)$/u;
/** A text with its class, behind a tab or as fastText has it. */
const CLASSIFIED_LINE =
  /\t[\w.-]+$|^[\w.-]+\t|^[^\t ]+\t[^\t ]* [^\t]*$|^[^\t ]* [^\t]*\t[^\t ]+$|^__label__/;
const CHINESE = /[\p{Script=Han}\u3001-\u303f\uff01-\uff5e“”]/u;

const matchTagged = (field: string) => TAGGED_WORD.exec(field) ?? UNDERSCORED_WORD.exec(field) ?? [];

export function splitWords(line: string): string[] {
  return line.match(/\S+/g) ?? [];
}

/** `王芳/CEO` and `120km/h` are not enough: it takes several words on a line and, unless labels are required, known tags. */
export function looksWordTagged(sample: string[], isRequired: boolean): boolean {
  const lines = sample.slice(0, 100).map(splitWords);
  const words = lines.flat();
  const tags = words.flatMap((word) => (word.includes('://') ? [] : (matchTagged(word)[3] ?? [])));
  if (tags.length < (isRequired ? 0.6 : 0.9) * words.length || !lines.some((line) => line.length > 1))
    return false;
  return showsScheme(tags) || tags.filter(isKnownTag).length >= (isRequired ? 1 : 0.3 * tags.length);
}

/** Whether these lines are Chinese, cut into pieces as long as words are, and not into a table's columns. */
export function looksSegmented(sample: string[]): boolean {
  const lines = sample.map(splitWords);
  const words = lines.flat();
  const chinese = words.filter((word) => CHINESE.test(word));
  const meanLength = chinese.join('').length / chinese.length;
  const isTable =
    lines.length > 2 && lines.every((line) => line.length === lines[0]!.length) && lines[0]!.length < 4;
  return (
    mostly(lines, (line) => line.length > 1) &&
    chinese.length >= 0.7 * words.length &&
    meanLength > 1.05 &&
    meanLength < 2.6 &&
    !isTable &&
    !mostly(sample, (line) => CLASSIFIED_LINE.test(line.trim())) &&
    !mostly(words, (word) => word.endsWith('/'))
  );
}

function passageOf(words: string[], spans: Span[], line: number, context: ReadContext): Passage[] {
  const joined = joinTokens(words, context.options.tokenSeparator);
  return words.length > 0
    ? [labelledPassage(joined.text, inCodePoints(spans, joined), { file: context.file, line }, context)]
    : [];
}

/** Segmented text: each word is a span without a type. */
export function wordsParser(context: ReadContext): LineParser {
  return {
    push({ text, number }) {
      const words = splitWords(text);
      return passageOf(
        words,
        words.map((_, i) => ({ start: i, end: i + 1, type: UNTYPED })),
        number,
        context,
      );
    },
  };
}

export function wordTagParser(context: ReadContext): LineParser {
  const { file, options } = context;
  const readTags = createTagReader();
  return {
    push({ text, number }) {
      const place = { file, line: number };
      const fields = splitWords(text);
      if (ARTICLE_ID.test(fields[0] ?? '')) fields.shift();
      const tagged = fields.map((field): TaggedWord => {
        const [, opens, word, type, groupType] = matchTagged(field);
        if (!word || !type) throw problems.error('expectedWordTag', { found: field }, place);
        return { word, type, opensGroup: Boolean(opens), groupType };
      });
      const tags = tagged.map(({ type }) => type);
      const hasScheme = tags.every(isSchemeTag) && tags.some((tag) => /^[BIMES]([-_]|$)/.test(tag));
      const spans = hasScheme ? readTags(tags, place) : spansOfWords(tagged, options.wholeNames);
      return passageOf(
        tagged.map(({ word }) => word),
        spans,
        number,
        context,
      );
    },
  };
}

interface TaggedWord {
  word: string;
  type: string;
  opensGroup: boolean;
  /** The type of the group that it closes. */
  groupType?: string;
}

function spansOfWords(words: TaggedWord[], wholeNames = false): Span[] {
  const spans: Span[] = [];
  let groupStart: number | undefined;
  words.forEach(({ type, opensGroup, groupType }, i) => {
    if (opensGroup) groupStart ??= i;
    const last = spans.at(-1);
    const isGivenName =
      (type === 'nr' || type === 'nrg') &&
      /^nr[f1]?$/.test(last?.type ?? '') &&
      last!.start === i - 1 &&
      SURNAME.test(words[i - 1]!.word);
    if (wholeNames && isGivenName) last!.end++;
    else if (type.toUpperCase() !== 'O') spans.push({ start: i, end: i + 1, type });

    if (!groupType || groupStart === undefined) return;
    if (wholeNames) {
      while ((spans.at(-1)?.end ?? 0) > groupStart) spans.pop();
      spans.push({ start: groupStart, end: i + 1, type: groupType });
    }
    groupStart = undefined;
  });
  return spans;
}
