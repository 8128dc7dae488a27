import type { Origin, Passage } from '../../document/passage.ts';
import type { OpenFile } from './bytes.ts';
import { createDecoder } from './decode.ts';
import { checkRecordLength } from './limits.ts';

/** A line, or a piece of an over-long one. */
export interface Line {
  text: string;
  /** The line end, as found. */
  end: string;
  /** From 1. */
  number: number;
  continues?: true;
}

/** Takes a file a line at a time, so that one of any size can stream through. */
export interface LineParser<Item = Passage> {
  /** The items that this line completes. */
  push(line: Line): Item[];
  end?(): Item[];
}

export const MAX_PIECE_LENGTH = 1 << 16;
/** Windows programs that convert line ends twice write CR CR LF. */
const LINE_ENDS = /\r{0,2}\n|\r/g;
const UP_TO_SENTENCE_END = /^.*[。！？!?][”’」』）]*(?=[^”’」』）])/s;

/** The pieces of a text. All but the last are over half the greatest length, and end a sentence if they can. */
function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  while (text.length - from > MAX_PIECE_LENGTH) {
    const [half, limit] = [from + MAX_PIECE_LENGTH / 2, from + MAX_PIECE_LENGTH];
    const sentences = UP_TO_SENTENCE_END.exec(text.slice(half, limit))?.[0];
    const to = sentences ? half + sentences.length : limit - Number(text.codePointAt(limit - 1)! > 0xffff);
    pieces.push(text.slice(from, to));
    from = to;
  }
  pieces.push(text.slice(from));
  return pieces;
}

/** Cuts text that arrives in chunks into lines, the same however it arrives. The call without text ends it. */
export function createLineSplitter(): (text?: string) => Line[] {
  let unended = '';
  let returns = ''; // held back, since a line feed may follow
  let number = 1;
  return (chunk) => {
    const arrived = returns + (chunk ?? '');
    returns = chunk === undefined ? '' : /\r{0,2}$/.exec(arrived.slice(-2))![0];
    const text = arrived.slice(0, arrived.length - returns.length);
    const lines: Line[] = [];
    function extend(more: string): void {
      unended += more;
      if (unended.length <= MAX_PIECE_LENGTH) return;
      const pieces = piecesOf(unended);
      unended = pieces.pop()!;
      for (const piece of pieces) lines.push({ text: piece, end: '', number, continues: true });
    }
    let from = 0;
    for (const { 0: end, index } of text.matchAll(LINE_ENDS)) {
      extend(text.slice(from, index));
      lines.push({ text: unended, end, number: number++ });
      [unended, from] = ['', index + end.length];
    }
    extend(text.slice(from));
    if (chunk === undefined && unended) lines.push({ text: unended, end: '', number });
    return lines;
  };
}

export function linesOf(text: string): Line[] {
  const split = createLineSplitter();
  return split(text).concat(split());
}

/** A text file's lines, in batches of whatever has arrived: large from a file, one line from a slow pipe. */
export async function* readLines(
  { head, chunks }: OpenFile,
  file: string,
  encoding?: string,
): AsyncGenerator<Line[]> {
  const split = createLineSplitter();
  let decode: ReturnType<typeof createDecoder> | undefined;
  for await (const chunk of chunks) yield split((decode ??= createDecoder(head, file, encoding))(chunk));
  yield split(decode?.() ?? '').concat(split());
}

/** The same parser, given over-long lines whole. */
export function withWholeLines<Item>(parser: LineParser<Item>, file: string): LineParser<Item> {
  let start = '';
  return {
    push(line) {
      const text = start + line.text;
      checkRecordLength(text.length, { file, line: line.number });
      start = line.continues ? text : '';
      return line.continues ? [] : parser.push({ ...line, text });
    },
    end: () => parser.end?.() ?? [],
  };
}

export function parseAll<Item>(lines: readonly Line[], parser: LineParser<Item>): Item[] {
  return lines.flatMap((line) => parser.push(line)).concat(parser.end?.() ?? []);
}

/** A document's paragraph, in pieces if it is over-long. */
export function paragraphPassages(text: string, origin: Origin): Passage[] {
  return piecesOf(text).map((piece, i, { length }) =>
    i < length - 1
      ? { text: piece, lineEnd: '', continues: true, origin, standalone: false }
      : { text: piece, lineEnd: '\n', origin, standalone: false },
  );
}
