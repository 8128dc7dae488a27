import { decodeText } from '../read/decode.ts';
import { FileError } from '../errors.ts';
import { LINE_BREAK, type LineParser, parseLines, sampleOf } from '../read/lines.ts';
import type { LabelledFormat, LabelledText } from './labelled.ts';
import { conllLayout, conllParser, mostly } from './conll.ts';
import { jsonParser } from './json.ts';
import type { ParseOptions } from './tokens.ts';
import { isTaggedWord, splitWords, wordsParser, wordTagParser } from './words.ts';

export interface ReadOptions extends ParseOptions {
  /** UTF-8 by default. */
  encoding?: string;
}

/** Reads JSON spans, CoNLL columns, `word/tag` text or words between spaces, gzipped or not. */
export function readLabelled(bytes: Uint8Array, name: string, options: ReadOptions = {}): LabelledText[] {
  const lines = decodeText(bytes, name, options.encoding).split(LINE_BREAK);
  const parser = labelledParser(sampleOf(lines), name, options);
  return parseLines(lines, parser, name).map(({ text, spans }) => ({ text, spans }));
}

export function formatOfName(name: string): 'jsonl' | 'conll' | undefined {
  if (/\.(jsonl?|ndjson)(\.gz)?$/i.test(name)) return 'jsonl';
  if (/\.(conllu?|bio|iob2?|bmes|bioes|bmeo)(\.gz)?$/i.test(name)) return 'conll';
  return undefined;
}

/** The format of a file that starts with these lines, if it cannot be ordinary text. */
export function unmistakableFormat(sample: string[]): Exclude<LabelledFormat, 'words'> | undefined {
  if (/^\s*(\[\s*)?\{\s*"/.test(sample.slice(0, 3).join(''))) return 'jsonl';
  if (conllLayout(sample)?.hasScheme) return 'conll';
  const words = sample.slice(0, 100).flatMap(splitWords);
  return mostly(words, (word) => isTaggedWord(word) && !word.includes('://')) ? 'word-tag' : undefined;
}

function labelledFormat(sample: string[]): LabelledFormat | undefined {
  if (sample.some((line) => /^\s*\{\s*"/.test(line))) return 'jsonl';
  const format = unmistakableFormat(sample) ?? (conllLayout(sample) && 'conll');
  if (format) return format;
  const words = sample.flatMap(splitWords);
  return words.length > sample.length && words.join('').length < 8 * words.length ? 'words' : undefined;
}

/** The parser for a labelled file that starts with these lines. */
export function labelledParser(
  sample: string[],
  name: string,
  options: ParseOptions,
  format = formatOfName(name) ?? labelledFormat(sample),
): LineParser<LabelledText> {
  if (format === 'jsonl' || sample.length === 0) return jsonParser(options);
  if (format === 'word-tag') return wordTagParser(options);
  if (format === 'words') return wordsParser(options);
  const layout = conllLayout(sample);
  if (layout) return conllParser(layout, options);
  throw new FileError(
    'malformed',
    format === 'conll'
      ? `${name} is not in CoNLL columns: expected a token and its tag on each line, parted by spaces or tabs`
      : `${name} has no labels: expected JSON spans, CoNLL columns, word/tag text or words between spaces`,
  );
}
