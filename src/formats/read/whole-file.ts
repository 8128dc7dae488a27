import { problemOf } from '../../errors.ts';
import { FileError } from '../errors.ts';
import { csvParser } from './csv.ts';
import { decodeText } from './decode.ts';
import { type Extracted, extractText, isDocument } from './extract.ts';
import { LINE_BREAK, parseLines, sampleOf } from './lines.ts';
import { codePointLength } from '../../text/offsets.ts';
import { inputFormat } from './formats.ts';
import type { LabelledSpan, LabelledText } from '../labelled/labelled.ts';
import { labelledParser, type ReadOptions } from '../labelled/index.ts';

export interface FileOptions extends ReadOptions {
  column?: string;
  /** Settles what the file is, whatever it looks like. */
  as?: 'text' | 'labels';
}

export interface WholeFile extends Extracted {
  gold?: LabelledSpan[];
  /** For a CSV file: its headings, and the one whose cells are the text. */
  columns?: { headings: string[]; index: number };
}

const SAMPLE_LENGTH = 100_000;

/** Any file that we read, as one text with a line for each paragraph, cell or labelled record. */
export async function readWholeFile(
  bytes: Uint8Array,
  name: string,
  options: FileOptions = {},
): Promise<WholeFile> {
  if (isDocument(bytes, name)) return extractText(bytes, name);
  let text: string;
  try {
    text = decodeText(bytes, name, options.encoding);
  } catch (error) {
    const { code, message } = problemOf(error);
    throw new FileError(code === 'formats.notUtf8' ? 'encoding' : 'malformed', message);
  }
  const sample = sampleOf(text.slice(0, SAMPLE_LENGTH).split(LINE_BREAK));
  const format = options.as ?? inputFormat(sample, name);
  if (format === 'text') return { text, skipped: {} };

  const lines = text.split(LINE_BREAK);
  if (format !== 'csv') return concatenate(parseLines(lines, labelledParser(sample, name, options), name));
  const parser = csvParser(sample, name, options.column);
  const cells = parseLines(lines, parser, name).map(({ text }) => text);
  return { text: cells.join('\n'), skipped: {}, columns: { headings: parser.headings, index: parser.index } };
}

function concatenate(records: LabelledText[]): WholeFile {
  const gold: LabelledSpan[] = [];
  let offset = 0;
  for (const { text, spans } of records) {
    for (const { start, end, type } of spans) gold.push({ start: offset + start, end: offset + end, type });
    offset += codePointLength(text) + 1;
  }
  return { text: records.map(({ text }) => text).join('\n'), skipped: {}, ...(gold.length > 0 && { gold }) };
}
