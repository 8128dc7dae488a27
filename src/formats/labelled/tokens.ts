import type { TextRules } from '../../text/rules.ts';
import { type LabelledSpan, type LabelledText, tagsEveryWord } from './labelled.ts';

export interface ParseOptions {
  /** Goes between tokens, in formats that keep no spacing: a space, for a model that reads words. */
  separator?: string;
  /** Reads `word/tag` text for its names: a bracketed group, or a surname and given name, is one span. */
  names?: boolean;
  /** Leaves whatever else a JSON record holds unread. */
  textOnly?: boolean;
}

/** The reading of a labelled file that a model can be scored on. */
export function parseOptionsFor({
  tags,
  text,
}: {
  tags: string[];
  text: Pick<TextRules, 'token'>;
}): ParseOptions {
  return { separator: text.token === 'word' ? ' ' : '', names: !tagsEveryWord(tags) };
}

/** Joins tokens into a text, and carries spans that count tokens over to its code points. */
export function joinTokens(tokens: string[], spans: LabelledSpan[], separator = ''): LabelledText {
  const starts: number[] = []; // [tokens]
  const ends: number[] = []; // [tokens]
  let text = '';
  let length = 0;
  tokens.forEach((token, i) => {
    const gap = i === 0 ? '' : separator || (areLatinWords(tokens[i - 1]!, token) ? ' ' : '');
    text += gap + token;
    starts.push((length += gap.length));
    ends.push((length += [...token].length));
  });
  return {
    text,
    spans: spans.map(({ start, end, type }) => ({ start: starts[start]!, end: ends[end - 1]!, type })),
  };
}

/** True of "New" and "York", but not of the "W" and "T" of a file with one character a row. */
function areLatinWords(left: string, right: string): boolean {
  return /[a-z]$/i.test(left) && /^[a-z]/i.test(right) && left.length + right.length > 2;
}
