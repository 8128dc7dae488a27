import type { Span } from '../../crf/spans.ts';
import type { Label, Passage } from '../../document/passage.ts';
import type { Problem } from '../../errors.ts';
import { problems } from '../problems.ts';
import { collectBytes, openBytes } from './bytes.ts';
import { kindOfBytes } from './kinds.ts';
import { pairSources, readPair } from './labels/pairs.ts';
import { textBudget } from './limits.ts';
import type { ReadContext, ReadOptions, Source } from './options.ts';
import { readTextFile } from './text-file.ts';
import { readLines } from './text-lines.ts';

export { pairSources };
export {
  INPUT_FORMATS,
  type InputFormat,
  OFFSETS,
  optionsForModel,
  type ReadOptions,
  type Source,
} from './options.ts';

export type LabelledPassage = Passage & { labels: Label[] };
export type OnNotice = (notice: Problem) => void;

/** The limit of the functions that hold all of a file in memory. */
const MAX_COLLECTED_CHARACTERS = 100e6;

/**
 * The passages of any file that we read, in batches of whatever has arrived. Whatever the reader leaves out or takes
 * another way, it gives notice of.
 */
export async function* readPassages(
  source: Source,
  options: ReadOptions = {},
  onNotice?: OnNotice,
): AsyncGenerator<Passage[]> {
  const file = source.name;
  const noticed = new Set<string>();
  function notify(notice: Problem): void {
    if (!noticed.has(notice.code)) onNotice?.(notice);
    noticed.add(notice.code);
  }
  const spend = textBudget(options.maxCharacters ?? Infinity, file);
  let hasLabels = false;
  for await (const passages of readByKind(source, { file, options, notify })) {
    spend(passages);
    hasLabels ||= passages.some(({ labels }) => labels);
    if (passages.length > 0) yield passages;
  }
  if (options.labels === 'required' && !hasLabels) throw problems.error('noLabels', {}, { file });
}

async function* readByKind(source: Source, context: ReadContext): AsyncGenerator<Passage[]> {
  const { file, options } = context;
  if (source.labels && options.labels !== 'ignored')
    return yield await readPair(source, source.labels, context);

  const opened = await openBytes(source, 10 * (options.maxCharacters ?? Infinity));
  const kind = kindOfBytes(opened.head, file);
  if (kind === undefined) return yield* readTextFile(readLines(opened, file, options.encoding), context);
  if (kind === 'gzip') throw problems.error('archive', {}, { file });

  const bytes = await collectBytes(opened.chunks, file);
  if (kind === 'pdf') yield* (await import('./documents/pdf.ts')).readPdf(bytes, context);
  else yield* (await import('./documents/office.ts')).readOfficePackage(bytes, context);
}

export interface FileContent {
  passages: Passage[];
  notices: Problem[];
}

async function collectPassages(
  source: Source,
  options: ReadOptions,
  onNotice?: OnNotice,
): Promise<Passage[]> {
  const limited = { ...options, maxCharacters: options.maxCharacters ?? MAX_COLLECTED_CHARACTERS };
  const batches: Passage[][] = [];
  for await (const batch of readPassages(source, limited, onNotice)) batches.push(batch);
  return batches.flat();
}

export async function readFile(source: Source, options: ReadOptions = {}): Promise<FileContent> {
  const notices: Problem[] = [];
  return { passages: await collectPassages(source, options, (notice) => notices.push(notice)), notices };
}

/** The labelled texts of these files. One that holds only labels is read with the one that holds their text. */
export async function readLabelled(
  sources: Source[],
  options: ReadOptions = {},
  onNotice?: OnNotice,
): Promise<LabelledPassage[]> {
  // Pairing reads each file's start, and a stream cannot be read twice.
  const held: Source[] = [];
  for (const { name, bytes, labels } of sources)
    held.push({
      name,
      labels,
      bytes: Symbol.asyncIterator in bytes ? await collectBytes(bytes, name) : bytes,
    });
  const files: Passage[][] = [];
  for (const source of await pairSources(held, options.encoding))
    files.push(await collectPassages(source, { ...options, labels: 'required' }, onNotice));
  return files.flat() as LabelledPassage[];
}

/** The names among labels, without the rejections. */
export function spansOfLabels(labels: readonly Label[] = []): Span[] {
  return labels.flatMap(({ start, end, type }) => (type === null ? [] : [{ start, end, type }]));
}
