import type { Passage } from '../../document/passage.ts';
import { problems } from '../problems.ts';
import { subtitleParser } from './documents/subtitles.ts';
import { conllParser } from './labels/conll.ts';
import { inlineParser } from './labels/inline.ts';
import { jsonParser } from './labels/json.ts';
import { holdsOnlyLabels } from './labels/pairs.ts';
import { tagLineParser } from './labels/tag-lines.ts';
import { wordsParser, wordTagParser } from './labels/words.ts';
import type { InputFormat, ReadContext } from './options.ts';
import { formatOfName, formatOfSample, isNamedAsTsv } from './recognise.ts';
import { csvParser } from './table/csv.ts';
import { type Line, type LineParser, linesOf, parseAll, withWholeLines } from './text-lines.ts';

/** A file's format and layout are told from this many lines, or from fewer that pass this length. */
const SAMPLE_LINES = 500;
const SAMPLE_LENGTH = 200_000;
/** These need no sample, so a slow pipe's lines are passed on as they come. */
const WITHOUT_LAYOUT: (InputFormat | undefined)[] = ['text', 'jsonl'];

/** The passages of a file that is made of lines, whatever its format. */
export async function* readTextFile(
  batches: AsyncIterable<Line[]>,
  context: ReadContext,
): AsyncGenerator<Passage[]> {
  const stated = context.options.format ?? formatOfName(context.file);
  const sample: Line[] = [];
  let sampleLength = 0;
  let parser: LineParser | undefined;
  let waiting: Line[] = [];
  const isSampled = () =>
    WITHOUT_LAYOUT.includes(stated) || sample.length >= SAMPLE_LINES || sampleLength >= SAMPLE_LENGTH;

  for await (const lines of batches) {
    waiting = waiting.concat(lines);
    for (const line of lines) {
      if (isSampled()) break;
      sample.push(line);
      sampleLength += line.text.length;
    }
    if (!isSampled()) continue;
    parser ??= await parserFor(stated, sample, context);
    yield waiting.flatMap((line) => parser!.push(line));
    waiting = [];
  }
  parser ??= await parserFor(stated, sample, context);
  yield waiting.flatMap((line) => parser.push(line)).concat(parser.end?.() ?? []);
}

async function parserFor(
  stated: InputFormat | undefined,
  lines: Line[],
  context: ReadContext,
): Promise<LineParser> {
  const { file, options } = context;
  const sample = textsOf(lines);
  const isRequired = options.labels === 'required';
  if (isRequired && !stated && holdsOnlyLabels(sample)) throw problems.error('needsText', {}, { file });

  const format = stated ?? formatOfSample(sample, file, options) ?? 'text';
  if (isRequired && ['text', 'html', 'subtitles'].includes(format))
    throw problems.error('noLabels', {}, { file });
  const isPlainlySo =
    format === 'text' ||
    (format === 'csv' && isNamedAsTsv(file)) ||
    (format === 'jsonl' && isRequired) ||
    options.columns;
  if (!options.format && (format === 'html' || format === 'subtitles' || !(stated || isPlainlySo))) {
    context.notify(problems.notice('readAs', { format }, { file }));
  }

  if (format === 'html') return (await import('./documents/html.ts')).htmlParser(context);
  return lineParser(format, lines, context);
}

/** The texts of a labelled file that is already in memory, or nothing if it shows no sign of labels. */
export function labelledTextsIn(text: string, file: string): string[] | undefined {
  const lines = linesOf(text);
  const sample = lines.slice(0, SAMPLE_LINES);
  const format = formatOfSample(textsOf(sample), file, {});
  if (!format || format === 'html' || format === 'subtitles') return undefined;
  const parser = lineParser(format, sample, { file, options: { labels: 'ignored' }, notify() {} });
  return parseAll(lines, parser).map((passage) => passage.text);
}

const textsOf = (lines: Line[]) => lines.map(({ text }) => text).filter((text) => text.trim());

function lineParser(format: Exclude<InputFormat, 'html'>, lines: Line[], context: ReadContext): LineParser {
  if (format === 'text') return plainTextParser(context);
  if (format === 'jsonl') return jsonParser(context);
  const sample = textsOf(lines);
  const parsers = {
    csv: () => csvParser(lines, context),
    subtitles: () => subtitleParser(sample, context),
    conll: () => conllParser(sample, context),
    'word-tag': () => wordTagParser(context),
    'tag-lines': () => tagLineParser(context),
    inline: () => inlineParser(sample, context),
    words: () => wordsParser(context),
  };
  return withWholeLines(parsers[format](), context.file);
}

function plainTextParser({ file, options: { standalone = false } }: ReadContext): LineParser {
  return {
    push: ({ text, end, number, continues }) => [
      { text, lineEnd: end, ...(continues && { continues }), origin: { file, line: number }, standalone },
    ],
  };
}
