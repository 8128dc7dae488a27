import { type InputFormat, inputFormat } from '../formats/read/formats.ts';
import { labelledParser } from '../formats/labelled/index.ts';
import { csvParser } from '../formats/read/csv.ts';
import { describeSkipped } from '../formats/read/extract.ts';
import { feed, type LineParser, type Numbered, sampleOf } from '../formats/read/lines.ts';
import { createLineJoiner } from '../formats/read/paragraphs.ts';
import { looksWrapped } from '../text/sentences.ts';
import { type LineOptions, nameOf, readLines, STANDARD_INPUT } from './input.ts';
import { warn } from './terminal.ts';

/** How many lines a table's layout is told from, unless the file is shorter. */
export const SAMPLE_LINES = 200;

/** Parses batches of lines, with a parser that is chosen once `sampleLines` have come. */
export async function* parseBatches<Item>(
  batches: AsyncIterable<string[]>,
  name: string,
  sampleLines: number,
  parserFor: (sample: string[]) => LineParser<Item>,
): AsyncGenerator<Numbered<Item>[]> {
  let parse: ReturnType<typeof feed<Item>> | undefined;
  let waiting: string[] = [];
  for await (const lines of batches) {
    waiting = waiting.concat(lines);
    if (!parse && waiting.length < sampleLines) continue;
    parse ??= feed(parserFor(sampleOf(waiting)), name);
    yield parse(waiting);
    waiting = [];
  }
  parse ??= feed(parserFor(sampleOf(waiting)), name);
  yield parse(waiting).concat(parse());
}

export interface PassageOptions extends LineOptions {
  input?: InputFormat;
  column?: string;
  joinLines?: boolean;
  separator?: string;
}

/** What there is to tag in a file: its lines, its cells of one column, or the texts of its labelled records. */
export async function* readPassages(
  path: string,
  options: PassageOptions,
): AsyncGenerator<Numbered<{ text: string }>[]> {
  const name = nameOf(path);
  const { column, joinLines, separator } = options;
  // A filter must treat every line alike, so nothing is inferred about standard input.
  let format = options.input ?? (column !== undefined ? 'csv' : path === STANDARD_INPUT ? 'text' : undefined);

  const lines = readLines(path, {
    ...options,
    onDocument({ text, skipped }) {
      format = 'text';
      if (Object.keys(skipped).length > 0) warn(`${name}: skipped ${describeSkipped(skipped)}`);
      if (!joinLines && looksWrapped(text))
        warn(`${name}: lines look wrapped; --join-lines finds names across them`);
    },
  });
  const sampleLines = format === 'text' || format === 'jsonl' ? 1 : SAMPLE_LINES;
  const batches = parseBatches<{ text: string }>(lines, name, sampleLines, (sample) => {
    if (!format) {
      format = inputFormat(sample, name);
      if (format !== inputFormat([], name))
        warn(`${name}: read as ${format}; --input text reads it line by line`);
    }
    if (format === 'text') return { push: (text) => [{ text }] };
    if (format === 'csv') return csvParser(sample, name, column);
    return labelledParser(sample, name, { separator, textOnly: true }, format);
  });

  const join = createLineJoiner();
  for await (const passages of batches) yield joinLines && format === 'text' ? join(passages) : passages;
  yield join();
}
