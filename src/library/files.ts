// `zhuanming/files`: the readers and exports of the page and the command line.
import type { TaggingOptions } from '../document/options.ts';
import type { TaggedPassage } from '../document/records.ts';
import * as reader from '../formats/read/index.ts';
import type { FileContent, LabelledPassage, OnNotice, ReadOptions, Source } from '../formats/read/index.ts';
import * as writer from '../formats/write/index.ts';
import type { WriterOptions } from '../formats/write/writer.ts';
import {
  arrayOf,
  BOOLEAN,
  check,
  checkOptions,
  isObject,
  NUMBER,
  oneOf,
  type Rule,
  STRING,
  TAG_OPTIONS,
} from './arguments.ts';

export type { Label, Origin, Passage } from '../document/passage.ts';
export type { ExportFormat } from '../formats/write/index.ts';
export type { FileContent, LabelledPassage, ReadOptions, Source, TaggedPassage };

const READ_OPTIONS: Record<keyof ReadOptions, Rule> = {
  format: oneOf(reader.INPUT_FORMATS),
  encoding: STRING,
  columns: arrayOf(STRING[0], 'strings'),
  labelColumn: STRING,
  sheet: STRING,
  header: NUMBER,
  offsets: oneOf(reader.OFFSETS),
  keepLines: BOOLEAN,
  keepHidden: BOOLEAN,
  labels: oneOf(['required', 'ignored']),
  standalone: BOOLEAN,
  maxCharacters: NUMBER,
  tokenSeparator: STRING,
  wholeNames: BOOLEAN,
};

const isSource = (file: unknown): boolean =>
  isObject(file) && typeof file.name === 'string' && isObject(file.bytes);

function sourceOf(file: Source | File): Source {
  // A File has a method named `bytes`.
  const source = file instanceof Blob ? { name: file.name, bytes: file } : file;
  check(
    'the file',
    source,
    [isSource, 'a File or { name, bytes }'],
    'In Node, bytes may be fs.createReadStream(path).',
  );
  return source;
}

/** A file's passages, and a notice for whatever the reader left out or took another way. */
export async function readFile(file: Source | File, options: ReadOptions = {}): Promise<FileContent> {
  checkOptions('readFile', options, READ_OPTIONS);
  return reader.readFile(sourceOf(file), options);
}

/** The labelled texts of these files. One that holds only labels is read with the one that holds their text. */
export async function readLabelled(
  files: readonly (Source | File)[],
  options: ReadOptions = {},
  onNotice?: OnNotice,
): Promise<LabelledPassage[]> {
  check('the files', files, [Array.isArray, 'an array']);
  checkOptions('readLabelled', options, READ_OPTIONS);
  return reader.readLabelled(files.map(sourceOf), options, onNotice);
}

/** The tagger's model, and the options that the passages were tagged with. */
export type ExportOptions = Pick<WriterOptions, 'model'> & Pick<TaggingOptions, 'joinLines' | 'find'>;

const MODEL: Rule = [(model) => isObject(model) && typeof model.name === 'string', 'tagger.model'];
const TAGGED = arrayOf(
  (passage) => isObject(passage) && 'entities' in passage && 'origin' in passage,
  'what tagPassages gives',
);

/** An export's text, piece by piece. */
export function exportPassages(
  format: writer.ExportFormat,
  passages: readonly TaggedPassage[],
  options: ExportOptions,
): Generator<string> {
  check('the format', format, oneOf(Object.keys(writer.EXPORT_FORMATS)));
  check('the passages', passages, TAGGED);
  checkOptions(
    'exportPassages',
    options,
    { model: MODEL, joinLines: BOOLEAN, find: TAG_OPTIONS.find },
    'Pass { model: tagger.model }.',
  );
  check('model', options.model, MODEL);
  const severalFiles = passages.some(({ origin }) => origin.file !== passages[0]!.origin.file);
  return writer.exportPassages(format, passages, { ...options, severalFiles });
}
