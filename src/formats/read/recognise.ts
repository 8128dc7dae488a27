import { looksLikeSubtitles } from './documents/subtitles.ts';
import { conllLayout } from './labels/conll.ts';
import { looksMarkedInline } from './labels/inline.ts';
import { looksLikeTagLines } from './labels/tag-lines.ts';
import { looksSegmented, looksWordTagged } from './labels/words.ts';
import type { InputFormat, ReadOptions } from './options.ts';
import { hasLabelColumn } from './table/labels.ts';

const EXTENSIONS: [RegExp, InputFormat][] = [
  [/\.(md|markdown)$/i, 'text'],
  [/\.csv$/i, 'csv'],
  [/\.x?html?$/i, 'html'],
  [/\.(srt|vtt|ass|ssa)$/i, 'subtitles'],
  [/\.(jsonl?|ndjson)$/i, 'jsonl'],
  [/\.(conllu?|bio|iob2?|bmes|bioes|bmeo)$/i, 'conll'],
];

const JSON_START = /^\s*(\[\s*)?\{\s*"[^"]*"\s*:|^\s*\[\s*(\[\s*"|"(?:[^"\\]|\\.)*"\s*,\s*[{[])/;
const HTML_START = /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[\s>])/i;

const withoutGzip = (file: string) => file.replace(/\.gz$/i, '');

export function formatOfName(file: string): InputFormat | undefined {
  return EXTENSIONS.find(([extension]) => extension.test(withoutGzip(file)))?.[1];
}

export function isNamedAsTsv(file: string): boolean {
  return /\.(tsv|tab|xls)$/i.test(withoutGzip(file));
}

/**
 * The format that a file's first lines, blank ones left out, give positive evidence of. Formats that ordinary text
 * can resemble count only where labels are required.
 */
export function formatOfSample(
  sample: string[],
  file: string,
  options: ReadOptions,
): InputFormat | undefined {
  const isRequired = options.labels === 'required';
  const start = sample.slice(0, 4).join('');
  const conll = conllLayout(sample, options.labelColumn);
  if (JSON_START.test(start)) return 'jsonl';
  if (options.columns) return 'csv';
  if (HTML_START.test(start)) return 'html';
  if (looksLikeSubtitles(sample)) return 'subtitles';
  if (looksLikeTagLines(sample)) return 'tag-lines';
  if (hasLabelColumn(sample)) return 'csv';
  if (conll?.evidence === 'scheme') return 'conll';
  if (looksWordTagged(sample, isRequired)) return 'word-tag';
  if (looksMarkedInline(sample, isRequired)) return 'inline';
  if (isRequired && conll?.evidence === 'known tags') return 'conll';
  if (isNamedAsTsv(file)) return 'csv';
  if (isRequired && sample.some((line) => JSON_START.test(line))) return 'jsonl';
  return isRequired && looksSegmented(sample) ? 'words' : undefined;
}
