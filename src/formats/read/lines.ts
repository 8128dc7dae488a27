import { messageOf } from '../../errors.ts';
import { FileError } from '../errors.ts';

/** Windows programs that convert line ends twice write CR CR LF. */
export const LINE_BREAK = /\r{0,2}\n|\r/;

/** Takes a file a line at a time, so that one of any size can stream through. */
export interface LineParser<Item> {
  /** The items that this line completes. Throws, with the cause alone, on a line that it cannot read. */
  push(line: string): Item[];
  /** Whether an item has begun and needs more lines. */
  isOpen?(): boolean;
  end?(): Item[];
}

/** With the line that it starts on, from 1. */
export type Numbered<Item> = Item & { line: number };

/** Feeds lines to a parser, and numbers its items and errors. The call without lines ends the file. */
export function feed<Item>(parser: LineParser<Item>, name: string): (lines?: string[]) => Numbered<Item>[] {
  let current = 0;
  let first = 0;
  const numbered = (items: Item[]) => items.map((item) => ({ ...item, line: first }));
  return (lines) => {
    try {
      if (!lines) {
        current = first;
        return numbered(parser.end?.() ?? []);
      }
      return lines.flatMap((line) => {
        current++;
        if (!parser.isOpen?.()) first = current;
        return numbered(parser.push(line));
      });
    } catch (error) {
      throw new FileError('malformed', `${name}, line ${current}: ${messageOf(error)}`);
    }
  };
}

export function parseLines<Item>(lines: string[], parser: LineParser<Item>, name: string): Numbered<Item>[] {
  const parse = feed(parser, name);
  return parse(lines).concat(parse());
}

/** The start of a file, from which its layout is told. */
export function sampleOf(lines: readonly string[]): string[] {
  return lines.slice(0, 2000).filter((line) => line.trim());
}

/** Cuts text that arrives in pieces into lines. The call without text gives an unended last line. */
export function createLineSplitter(): (text?: string) => string[] {
  let unended = '';
  let returns = ''; // held back, since a line feed may follow
  return (text) => {
    if (text === undefined) return unended || returns ? (unended + returns.slice(1)).split('\r') : [];
    const piece = returns + text;
    const end = piece.length - (piece.endsWith('\r\r') ? 2 : piece.endsWith('\r') ? 1 : 0);
    returns = piece.slice(end);
    const lines = piece.slice(0, end).split(LINE_BREAK);
    lines[0] = unended + lines[0];
    unended = lines.pop()!;
    return lines;
  };
}
