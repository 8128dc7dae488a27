import { tagsEveryWord } from '../../crf/scheme.ts';
import type { Problem } from '../../errors.ts';
import type { TextRules } from '../../text/rules.ts';

/** A file, wherever its bytes are. */
export interface Source {
  name: string;
  bytes: Uint8Array | Blob | AsyncIterable<Uint8Array>;
  /** A second file with its labels: brat's `.ann`, or a line of tags for each line. */
  labels?: Source;
}

export const INPUT_FORMATS = [
  'text',
  'csv',
  'html',
  'subtitles',
  'jsonl',
  'conll',
  'word-tag',
  'tag-lines',
  'inline',
  'words',
] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

export const OFFSETS = ['code-points', 'utf-16', 'inclusive'] as const;

/** How to read a file. Whatever is not given is told from the file, with a notice. */
export interface ReadOptions {
  /** What a text file is, whatever it looks like. */
  format?: InputFormat;
  /** A WHATWG label, UTF-8 by default. A byte order mark overrules it. */
  encoding?: string;
  /** A table's columns of text, by heading or by number from 1; or the key of a JSON record's text. */
  columns?: string[];
  /** Where a file holds several sets of labels: the heading or number of a column, or a JSON key. */
  labelColumn?: string;
  /** By name, or by number from 1. */
  sheet?: string;
  /** The number of the row that heads a table, or 0 if none does. */
  header?: number;
  /** How spans that do not quote their text count it. */
  offsets?: (typeof OFFSETS)[number];
  /** Keeps a PDF's lines as they are printed. */
  keepLines?: boolean;
  /** Reads the text that a Word file or a web page hides. */
  keepHidden?: boolean;
  /** By default, labels are read where a file has them. */
  labels?: 'required' | 'ignored';
  /** Makes each line of plain text a document of its own. */
  standalone?: boolean;
  /** Refuses a file as soon as it passes this many characters, a fifth as many lines, or ten times as many bytes. */
  maxCharacters?: number;
  /** Goes between tokens, in formats that keep no spacing: a space, for a model that reads words. */
  tokenSeparator?: string;
  /** Reads `word/tag` text for its names: a bracketed group, or a surname and given name, is one span. */
  wholeNames?: boolean;
}

/** The reading of a labelled file that a model can be scored on. */
export function optionsForModel({
  tags,
  text,
}: {
  tags: string[];
  text: Pick<TextRules, 'token'>;
}): ReadOptions {
  return { tokenSeparator: text.token === 'word' ? ' ' : '', wholeNames: !tagsEveryWord(tags) };
}

/** What every format's reader is given. */
export interface ReadContext {
  file: string;
  options: ReadOptions;
  /** Passes on the first notice of each code. */
  notify(notice: Problem): void;
}
