import type { TaggingOptions } from '../document/options.ts';
import type { SentenceTagger } from '../document/pipeline.ts';
import { isProblem, messageOf, type Problem, problemOf } from '../errors.ts';
import type { CopyOptions } from './copies/format.ts';
import { type OpenFile, openOriginal, type Original } from './copies/open.ts';
import type { ColumnChoice } from './copies/table.ts';
import type { Finding } from './find/finding.ts';
import { findInSections, type FindingsCache } from './find/index.ts';
import type { Control } from './find/model.ts';
import { problems } from './problems.ts';
import type { Section } from './section.ts';

export type SurveyOptions = CopyOptions & Pick<TaggingOptions, 'dictionary'>;
export type SurveyControl = Control & { cache?: FindingsCache };

export interface SurveyedFile {
  name: string;
  open: OpenFile;
  /** The folders of its path, and then its name without the extension. */
  pathSections: Section[];
  extension: string;
  sections: Section[];
  notices: Problem[];
}

/** The files of a batch, with all that may be masked in them. */
export interface Survey {
  files: SurveyedFile[];
  /** One for each file that could not be read. */
  failures: Problem[];
  findings: Map<Section, Finding[]>;
}

/** Sections with the same identity are masked alike. */
export function identityOf({ scrutiny, known = [], corrections = [], text }: Section): string {
  return `${scrutiny}${known.length + corrections.length > 0 ? JSON.stringify([known, corrections]) : ''} ${text}`;
}

export function failureOf(error: unknown, file: string): Problem {
  return isProblem(error)
    ? problemOf(error)
    : problems.notice('failed', { cause: messageOf(error) }, { file });
}

/** A batch is held in memory, since its last file may name someone who is in its first. */
const MAX_BATCH = { characters: 12e6, cells: 1e6 };

export async function surveyFiles(
  tagger: SentenceTagger,
  originals: readonly Original[],
  options: SurveyOptions,
  control: SurveyControl,
): Promise<Survey> {
  const files: SurveyedFile[] = [];
  const failures: Problem[] = [];
  const columnsMet = new Set<ColumnChoice>();
  const size = { characters: 0, cells: 0 };
  const isTooLarge = (): boolean => size.characters > MAX_BATCH.characters || size.cells > MAX_BATCH.cells;
  function count({ text }: Section): void {
    size.characters += text.length;
    size.cells++;
    if (isTooLarge()) throw problems.error('batchTooLarge', MAX_BATCH);
  }
  for (const original of originals) {
    control.signal?.throwIfAborted();
    try {
      files.push(await readSections(original, options, columnsMet, count));
    } catch (error) {
      if (isTooLarge()) throw error;
      failures.push(failureOf(error, original.name));
    }
  }
  const sections = files.flatMap((file) => [...file.sections, ...file.pathSections]);

  // A mistyped column must not leave the right one half masked.
  const missing = options.columns?.find((choice) => !columnsMet.has(choice));
  if (missing && files.length > 0)
    throw problems.error('noSuchColumn', { column: missing.column, columns: columnsOf(sections) });
  return { files, failures, findings: await findInSections(tagger, sections, options, control) };
}

export function columnsOf(sections: readonly Section[]): string[] {
  return [...new Set(sections.flatMap(({ places }) => places?.[0]?.column ?? []))];
}

async function readSections(
  original: Original,
  options: CopyOptions,
  columnsMet: Set<ColumnChoice>,
  count: (section: Section) => void,
): Promise<SurveyedFile> {
  const { name, path = name } = original;
  const open = await openOriginal(original, options);
  const sections: Section[] = [];
  const seen = new Set<string>();
  const rewritten = await open.rewrite((section) => {
    count(section);
    // A package says many things twice, such as a text box for older programs.
    const identity = section.kind === 'cell' ? undefined : identityOf(section);
    if (identity === undefined || !seen.has(identity)) sections.push(section);
    if (identity !== undefined) seen.add(identity);
    return [];
  });
  for (const choice of rewritten.columnsMet ?? []) columnsMet.add(choice);

  const notices = [...(open.notices ?? []), ...rewritten.notices];
  const columns = columnsOf(sections.filter(({ scrutiny }) => scrutiny === 'none'));
  if (columns.length > 0) notices.push(problems.notice('keptColumns', { columns }, { file: name }));

  const [, stem, extension = ''] = /^(.+?)(\.[a-z][a-z\d]{0,7})?(?:\.gz)?$/is.exec(path)!;
  const pathSections = stem!
    .split('/')
    .map((text): Section => ({ text, kind: 'fileName', scrutiny: 'label' }));
  return { name, open, pathSections, extension, sections, notices };
}
