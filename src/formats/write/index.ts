import { createRecordJoiner, type TaggedPassage } from '../../document/records.ts';
import { conllWriter, csvWriter } from './columns.ts';
import { htmlWriter } from './html.ts';
import { jsonlWriter, labelStudioWriter } from './json.ts';
import { namesWriter } from './names.ts';
import type { Writer, WriterOptions } from './writer.ts';

interface Format {
  extension: string;
  mediaType: string;
  create(options: WriterOptions): Writer;
}

/** Every export, for the page and the command line alike. */
export const EXPORT_FORMATS = {
  jsonl: { extension: 'jsonl', mediaType: 'application/jsonl', create: jsonlWriter },
  conll: { extension: 'conll', mediaType: 'text/plain', create: conllWriter },
  csv: { extension: 'csv', mediaType: 'text/csv', create: csvWriter },
  names: { extension: 'csv', mediaType: 'text/csv', create: namesWriter },
  'label-studio': { extension: 'json', mediaType: 'application/json', create: labelStudioWriter },
  html: { extension: 'html', mediaType: 'text/html', create: htmlWriter },
} satisfies Record<string, Format>;

export type ExportFormat = keyof typeof EXPORT_FORMATS;

/** A whole file, piece by piece. */
export function* exportPassages(
  format: ExportFormat,
  passages: Iterable<TaggedPassage>,
  options: WriterOptions,
): Generator<string> {
  const writer: Writer = EXPORT_FORMATS[format].create(options);
  const join = createRecordJoiner(options);
  yield writer.head ?? '';
  for (const passage of passages) for (const record of join(passage)) yield* writer.write(record);
  for (const record of join()) yield* writer.write(record);
  yield* writer.end?.() ?? [];
}
