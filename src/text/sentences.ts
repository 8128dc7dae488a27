import { codePointLength } from './offsets.ts';
import { type Range, touching } from './ranges.ts';
import { isBlank } from './tokens.ts';

export interface TextSentence {
  text: string;
  /** Where it starts, in code points. */
  start: number;
  /** Where it starts, in UTF-16 units. */
  index: number;
}

// A full stop is left alone, since it stands inside names (J. K. 罗琳), numbers and addresses.
// So is a question mark inside a URL.
const STOP = '(?:[。｡！？]|[!?](?![\\w/])|(?<![!-~])[!?])[。｡！？!?]*[”’」』）)】》]*\\p{M}*';
const BREAK = '(?:\\r\\n|\\r(?!\\n)|[\\n\\v\\f\\u0085\\u2028\\u2029])';
const AT_LINES = new RegExp(`(${STOP})|${BREAK}`, 'gu');
// In wrapped text, only a blank or indented line starts a paragraph.
const AT_PARAGRAPHS = new RegExp(`(${STOP})|${BREAK}(?=[ ]?${BREAK}|[\\t\\u3000]|  )`, 'gu');
const LINE_BREAK = new RegExp(BREAK);
const ENDS_CLEANLY = new RegExp(`(${STOP}|[：:；;.…])\\s*$`, 'u');
const ENDS_SENTENCE = new RegExp(`${STOP}\\s*$`, 'u');
const STARTS_PARAGRAPH = /^(\s*$|[\t\u3000]| {2})/;

const isLineEnd = (character?: string): boolean => character === '\n' || character === '\r';

export interface SplitOptions {
  /** Whether to split into sentences; true by default. */
  split?: boolean;
  /** Whether a sentence runs on over a single line break, as in text copied from a PDF. */
  joinLines?: boolean;
}

/**
 * The sentences of a text, lazily and in order, without the line breaks between them or any that
 * are blank. No sentence ends inside one of the ordered ranges `unbroken`.
 */
export function* splitSentences(
  text: string,
  { split = true, joinLines }: SplitOptions = {},
  unbroken: readonly Range[] = [],
): Generator<TextSentence> {
  let index = 0;
  let start = 0;
  function* until(end: number): Generator<TextSentence> {
    while (index < end && isLineEnd(text[index])) [index, start] = [index + 1, start + 1];
    while (index < end && isLineEnd(text[end - 1])) end--;
    const sentence = text.slice(index, end);
    if (!isBlank(sentence)) yield { text: sentence, start, index };
  }

  let counted = { index: 0, offset: 0 };
  for (const boundary of split ? text.matchAll(joinLines ? AT_PARAGRAPHS : AT_LINES) : []) {
    const end = boundary.index + (boundary[1]?.length ?? 0);
    const next = boundary.index + boundary[0].length;
    counted = { index: next, offset: counted.offset + codePointLength(text.slice(counted.index, next)) };
    if (touching(unbroken, { start: counted.offset - (next - end), end: counted.offset }).length > 0)
      continue;
    yield* until(end);
    [index, start] = [next, counted.offset];
  }
  yield* until(text.length);
}

/** Whether a wrapped line's last sentence may go on in the next line. */
export function isOpenLine(line: string): boolean {
  return !isBlank(line) && !ENDS_SENTENCE.test(line.slice(-100));
}

export function startsParagraph(line: string): boolean {
  return STARTS_PARAGRAPH.test(line);
}

/** Whether the opening lines look cut to a width, as a PDF's are: full lines that stop mid-sentence. */
export function looksWrapped(text: string): boolean {
  const lines = text.slice(0, 5000).split(LINE_BREAK);
  const followed = lines.filter((line, i) => !isBlank(line) && !isBlank(lines[i + 1] ?? ''));
  // The width is that of a long line, but not the longest, which may be a title or an address.
  const lengths = lines
    .filter((line) => !isBlank(line))
    .map((line) => line.length)
    .sort((a, b) => b - a);
  const width = lengths[lengths.length >> 2] ?? 0;
  const cut = followed.filter((line) => line.length >= 0.6 * width && !ENDS_CLEANLY.test(line));
  const isProse = lines.some((line) => /[。！？]/.test(line));
  return isProse && width <= 120 && cut.length > 0 && cut.length >= 0.4 * followed.length;
}
