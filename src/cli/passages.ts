import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Passage } from '../document/passage.ts';
import { messageOf, type Problem } from '../errors.ts';
import { encodingName } from '../formats/read/decode.ts';
import {
  INPUT_FORMATS,
  type InputFormat,
  OFFSETS,
  type ReadOptions,
  readPassages,
} from '../formats/read/index.ts';
import { sourceOf, STANDARD_INPUT } from './input.ts';
import { withRemedy } from './remedies/index.ts';
import { warn } from './terminal.ts';

/** The flags that say how to read a file. Most bear the name of their option. */
export interface InputFlags extends Omit<ReadOptions, 'format' | 'columns'> {
  input?: InputFormat;
  column?: string | string[];
  joinLines?: boolean;
}

/** Adds the flags that the command does not have yet. */
export function withInputOptions(command: Command): Command {
  const options = [
    new Option('--input <name>', 'how to read the input, whatever it looks like').choices(INPUT_FORMATS),
    new Option('--encoding <name>', "the input's encoding, if not UTF-8: gb18030, big5, …").argParser(
      parseEncoding,
    ),
    new Option(
      '--column <name|number>',
      "a table's column of text, or a JSON key; repeat it for several",
    ).argParser((column, earlier: string[] = []) => [...earlier, column]),
    new Option('--label-column <name|number>', 'the column or JSON key of the labels, if there are several'),
    new Option('--sheet <name|number>', "a workbook's sheet"),
    new Option('--header <row>', 'the row that heads a table, or 0 for none').argParser(parseRow),
    new Option('--offsets <unit>', 'how spans that do not quote their text count it').choices(OFFSETS),
    new Option('--keep-lines', "keep a PDF's lines as they are printed"),
    new Option('--keep-hidden', 'read the text that a Word file or a web page hides'),
  ];
  for (const option of options)
    if (!command.options.some(({ long }) => long === option.long)) command.addOption(option);
  return command;
}

export function parseEncoding(label: string): string {
  try {
    return encodingName(label);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

function parseRow(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a row's number, or 0.");
}

export function readOptionsOf({ input, column, ...sameNames }: InputFlags): ReadOptions {
  return { ...sameNames, format: input, columns: column === undefined ? undefined : [column].flat() };
}

/** Prints one of the reader's notices, with the flag that takes it back. */
export function printNotice(notice: Problem): void {
  warn(withRemedy(notice));
}

/** The passages of a file. A filter must treat every line alike, so nothing is inferred about standard input. */
export function readPath(
  path: string,
  flags: InputFlags,
  onBytes?: (count: number) => void,
): AsyncGenerator<Passage[]> {
  const options = readOptionsOf(flags);
  if (path === STANDARD_INPUT) {
    options.standalone = !flags.joinLines;
    if (!options.columns) options.format ??= 'text';
  }
  return readPassages(sourceOf(path, onBytes), options, (notice) => {
    if (!(flags.joinLines && notice.code === 'formats.looksWrapped')) printNotice(notice);
  });
}
