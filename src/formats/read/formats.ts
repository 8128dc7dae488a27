import { formatOfName, unmistakableFormat } from '../labelled/index.ts';

export const INPUT_FORMATS = ['text', 'csv', 'jsonl', 'conll', 'word-tag'] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

/** How to read a text file that starts with these lines. Whatever could be prose is read as prose. */
export function inputFormat(sample: string[], name: string): InputFormat {
  if (/\.(md|markdown)(\.gz)?$/i.test(name)) return 'text';
  if (/\.csv(\.gz)?$/i.test(name)) return 'csv';
  return formatOfName(name) ?? unmistakableFormat(sample) ?? (/\.tsv(\.gz)?$/i.test(name) ? 'csv' : 'text');
}
