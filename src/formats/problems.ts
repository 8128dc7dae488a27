import { defineProblems, type Wordings } from '../errors.ts';
import { numbered, numberedColumns, quote, quoteAll } from './quote.ts';

const counted = (count: number, one: string, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

const FORMAT_NAMES = {
  text: 'plain text',
  csv: 'a table',
  html: 'HTML',
  subtitles: 'subtitles',
  jsonl: 'JSON records',
  conll: 'CoNLL columns',
  'word-tag': 'word/tag text',
  'tag-lines': 'lines of text, each with a line of tags',
  inline: 'text with its names marked inline',
  words: 'words between spaces',
};

const PART_NAMES = {
  images: ['image'],
  charts: ['chart'],
  equations: ['equation'],
  objects: ['embedded object'],
  comments: ['comment'],
  deletions: ['tracked deletion'],
  scannedPages: ['page with no text layer', 'pages with no text layer'],
} satisfies Record<string, [one: string, many?: string]>;

export type SkippedPart = keyof typeof PART_NAMES;

const OFFSET_NAMES = {
  'code-points': 'code points, with the end exclusive',
  inclusive: 'code points, with the end inclusive',
  'utf-16': 'UTF-16 units',
  'utf-16-inclusive': 'UTF-16 units, with the end inclusive',
  'utf-8': 'UTF-8 bytes',
  tokens: 'tokens',
  'tokens-inclusive': 'tokens, with the end inclusive',
};

export type OffsetConvention = keyof typeof OFFSET_NAMES;
type Format = { format: keyof typeof FORMAT_NAMES };
type Found = { found: string };
type Count = { count: number };
export interface Columns {
  headings: string[];
  /** Each column's first cell below the header that holds anything. */
  examples: string[];
  sheets?: string[];
}

export const FILE_WORDINGS = {
  // Bytes
  unknownEncoding: ({ encoding }: { encoding: string }) =>
    `${quote(encoding)} is not an encoding. Expected a name such as utf-8, gb18030, big5 or utf-16le`,
  notUtf8: () => 'this is not UTF-8 text, and it has no byte order mark to say what it is',
  badBytes: ({ encoding }: { encoding: string }) => `this line holds bytes that are not valid in ${encoding}`,
  cutCharacter: ({ encoding }: { encoding: string }) =>
    `the file ends in the middle of a ${encoding} character, so it was cut short`,
  nul: () => 'this line holds a NUL character, which has no place in text. The file may be damaged',
  damagedGzip: () => 'this gzip file is damaged or cut short',
  tooManyBytes: ({ megabytes }: { megabytes: number }) =>
    `unpacked, this file passes the limit of ${megabytes} MB`,
  tooMuchText: ({ characters, lines }: { characters: number; lines: number }) =>
    `this file passes the limit of ${characters / 1e6} million characters or ${lines / 1e6} million lines`,
  recordTooLong: ({ characters }: { characters: number }) =>
    `one record passes the limit of ${characters / 1e6} million characters`,

  // Kinds of file
  scan: () =>
    'there is no text layer: this is a scan or a picture. Run OCR on it first, for example with OCRmyPDF or WPS',
  password: () => 'this file has a password. Save a copy without one',
  passwordOrOld: () =>
    'this file has a password, or is in the old Office format and was renamed. Save a copy as .docx or .xlsx, without a password',
  otherDocument: () => 'this format cannot be read. Open it in Word or WPS, and save it as .docx or PDF',
  otherSpreadsheet: () => 'this format cannot be read. Open it in Excel or WPS, and save it as .xlsx or CSV',
  archive: () => 'this is an archive. Unpack it, and open the files inside',
  dataset: ({ kind }: { kind: string }) =>
    `this is ${kind} data, which cannot be read. Save it as JSON lines, as to_json() does in pandas and Hugging Face Datasets`,
  docBin: () => "this is spaCy's binary format, which cannot be read. Save each Doc's to_json() on a line",
  damaged: ({ kind, cause }: { kind: string; cause: string }) =>
    `this is not a readable ${kind} file (${cause})`,
  readAs: ({ format }: Format) => `read as ${FORMAT_NAMES[format]}`,
  notInFormat: ({ format }: Format) => `this cannot be read as ${FORMAT_NAMES[format]}`,

  // Documents
  skipped: ({ parts }: { parts: Partial<Record<SkippedPart, number>> }) =>
    `skipped ${Object.entries(parts)
      .map(([part, count]) => counted(count, ...(PART_NAMES[part as SkippedPart] as [string])))
      .join(', ')}`,
  hiddenText: ({ count }: Count) => `left out ${counted(count, 'character')} of hidden text`,
  joinedLines: ({ count }: Count) => `joined ${counted(count, 'wrapped line')}`,
  looksWrapped: () => 'the lines look wrapped, so a name may be cut in two',
  lookAlikes: ({ count, from, to }: Count & { from: string; to: string }) =>
    `mended ${counted(count, 'look-alike character')}, such as ${from} for ${to}`,
  unknownGlyphs: ({ count }: Count) =>
    `its fonts give no character for ${counted(count, 'glyph')}, so names may be missed. Run OCR on it to read them`,
  xfaForm: () => 'this is an XFA form, whose answers cannot be read. Print it to PDF, and open that',

  // Tables
  chooseColumn: (columns: Columns) =>
    `there are several columns, and any could be the text: ${numberedColumns(columns)}`,
  noSuchColumn: ({ column, count, ...columns }: Columns & Count & { column: string }) =>
    `there are ${count || 'no'} columns called ${quote(column)}. The columns are ${numberedColumns(columns)}`,
  noSuchSheet: ({ sheet, sheets }: { sheet: string; sheets: string[] }) =>
    `there is no sheet called ${quote(sheet)}. The sheets are ${numbered(sheets)}`,
  noSuchHeader: ({ row }: { row: number }) => `row ${row} is empty or too far down to be the header`,
  readSheet: ({ sheet, sheets }: { sheet: string; sheets: string[] }) =>
    `read the sheet ${quote(sheet)}, out of ${quoteAll(sheets)}`,
  readColumn: ({ heading, headings }: Columns & { heading: string }) =>
    `read the column ${quote(heading)}, out of ${headings.length}`,
  header: ({ row, headings }: { row: number; headings: string[] }) =>
    `passed over row ${row} as the header: ${quoteAll(headings)}`,
  noHeader: ({ row, found }: Found & { row: number }) =>
    `found no header, so row ${row} (${quote(found)}) is read as data`,
  titles: ({ rows, found }: Found & { rows: number[] }) =>
    `passed over ${rows.length === 1 ? 'row' : 'rows'} ${rows.join(', ')} above the header: ${quote(found)}`,
  hiddenRows: ({ count }: Count) => `read ${counted(count, 'row')} that the sheet hides`,
  tooManyCells: ({
    row,
    count,
    expected,
    separator,
  }: Count & { row: number; expected: number; separator: string }) =>
    `row ${row} has ${count} cells, and the others have ${expected}. Put text that holds ${quote(separator)} in quotation marks`,
  unclosedQuote: ({ row }: { row: number }) => `a quotation mark in row ${row} is not closed`,
  strayQuote: ({ row }: { row: number }) =>
    `the quotation mark that opens a cell of row ${row} is read as text`,
  mergedLines: ({ row, lastLine }: { row: number; lastLine: number }) =>
    `quotation marks make one row (row ${row}) of the lines from here to ${lastLine}, though each looks like a row of its own`,

  // Labels
  noLabels: () =>
    'there are no labels here. Expected JSON spans, CoNLL columns, a column of tags, inline marks, word/tag text or words between spaces',
  unknownKeys: ({ keys }: { keys: string[] }) =>
    `found no spans under ${quoteAll(keys)}. A span has a type, with its start and end or its text, as in {"start": 0, "end": 2, "type": "PER"}`,
  numberedTags: ({ key }: { key: string }) =>
    `${quote(key)} holds numbers, and the file does not say which tags they stand for. Write the tags as strings, such as "B-PER"`,
  needsText: () => 'this file holds only labels. Give it together with the file that holds their text',
  unequalLines: ({ lines, tagLines, tagFile }: { lines: number; tagLines: number; tagFile: string }) =>
    `there are ${counted(lines, 'line')} of text, but ${counted(tagLines, 'line')} of tags in ${tagFile}`,
  tagCount: ({ tags, tokens }: { tags: number; tokens: number }) =>
    `there are ${counted(tags, 'tag')} for ${counted(tokens, 'token')}`,
  expectedTags: ({ found }: Found) => `expected a line of tags such as O and B-PER, got ${quote(found)}`,
  expectedTag: ({ found, column }: Found & { column: number }) =>
    `expected a tag such as O or B-PER in column ${column}, got ${quote(found)}`,
  expectedColumns: ({ found, count }: Found & Count) => `expected ${count} columns, got ${quote(found)}`,
  expectedWordTag: ({ found }: Found) => `expected word/tag, got ${quote(found)}`,
  expectedAnnotation: ({ found }: Found) => `expected one of brat's annotations, got ${quote(found)}`,
  unclosedMark: ({ found }: Found) => `a mark is unclosed or lies inside another: ${quote(found)}`,
  tooManyTags: ({ count }: Count) => `there are more than ${count} different tags`,
  sentenceTokens: ({ found }: Found) =>
    `these tokens are whole sentences, such as ${quote(found)}, so the tags do not say where the names are. Export the labels as JSON`,
  expectedRecord: ({ found }: Found) => `expected a JSON object, got ${quote(found)}`,
  badJson: ({ cause }: { cause: string }) => `this is not valid JSON (${cause})`,
  unclosedJson: () => 'the JSON record that starts here is not closed',
  noText: ({ keys }: { keys: string[] }) =>
    `expected a record with a "text" string, got the keys ${quoteAll(keys)}`,
  chooseKey: ({ keys }: { keys: string[] }) => `several keys could hold the text: ${quoteAll(keys)}`,
  spanOutside: ({ start, end, length }: { start: number; end: number; length: number }) =>
    `the span ${start}..${end} is empty or outside a text of ${length} code points`,
  spanMismatch: ({ start, end, found, name }: Found & { start: number; end: number; name: string }) =>
    `the span ${start}..${end} covers ${quote(found)}, not ${quote(name)}, and no way of counting fits all the record's spans`,
  nameNotInText: ({ name }: { name: string }) => `the name ${quote(name)} is not in its text`,
  readKey: ({ key }: { key: string }) => `read the text from ${quote(key)}`,
  readLabelColumn: ({ column, others }: { column: string; others: string[] }) =>
    `took the labels from column ${quote(column)}, and passed over those in ${quoteAll(others)}`,
  noLabelsIn: ({ column }: { column: string }) => `there are no labels under ${quote(column)}`,
  earlierAnnotations: ({ count }: Count) =>
    `took the latest of several annotations in ${counted(count, 'task')}, the first of them here`,
  severalLabelKeys: ({ keys }: { keys: string[] }) => `took the spans of all of ${quoteAll(keys)}`,
  offsets: ({ convention }: { convention: OffsetConvention }) =>
    `the spans fit their text only as ${OFFSET_NAMES[convention]}, and are read so`,
  unsureOffsets: ({ asCodePoints, asUtf16 }: { asCodePoints: string; asUtf16: string }) =>
    `a span is read as ${quote(asCodePoints)}, counting code points. If the file counts UTF-16 units, it is ${quote(asUtf16)}`,
  unsureEnds: ({ asExclusive, asInclusive }: { asExclusive: string; asInclusive: string }) =>
    `many spans are one character long, such as ${quote(asExclusive)}. If the file's ends are inclusive, that one is ${quote(asInclusive)}`,
  locatedNames: () => 'names without offsets are labelled wherever they occur in their text',
  unlabelledTasks: ({ count }: Count) =>
    `left out ${counted(count, 'task')} that nobody labelled, the first of them here`,
  predictions: () => "took a model's predictions as the labels, since there are no annotations",
  withoutLabels: ({ count }: Count) =>
    `${counted(count, 'record')} with no key for labels, the first of them here, counted as holding no entities`,
  brokenSpans: ({ count }: Count) =>
    `left out ${counted(count, 'discontinuous span')}, the first of them here`,
  passedOver: ({ count, found }: Count & Found) =>
    `passed over ${counted(count, 'line')} such as ${quote(found)}`,
} satisfies Wordings;

/** Why a file cannot be read, and what the reader left out or took another way. */
export const problems = defineProblems('formats', FILE_WORDINGS);
