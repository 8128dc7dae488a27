import type { Sentence } from '../engine/types.ts';
import { codePointLength } from '../text/offsets.ts';
import { type Range, shifted, touching } from '../text/ranges.ts';
import { isOpenLine, type SplitOptions } from '../text/sentences.ts';
import type { Passage } from './passage.ts';
import { cutPieces, LOOKAHEAD, type Piece, type Review, sentenceOf } from './pieces.ts';

/** A stretch of a stream of passages, ready to tag. Offsets count from the start of the stream. */
export interface Chunk<P> {
  /** Those that begin here, each with its line end. */
  passages: (Range & { passage: P })[];
  pieces: { piece: Piece; sentence: Sentence; document: number }[];
  /** No later piece starts before this. */
  end: number;
  endsDocument: boolean;
}

/** Enough to fill batches of similar lengths, and little enough to keep memory flat. */
const CHUNK_CHARACTERS = 1 << 16;

/** Cuts passages into the pieces of their whole text, however they arrive. Each batch ends a chunk. */
export async function* chunksOf<P extends Passage>(
  batches: AsyncIterable<readonly P[]> | Iterable<readonly P[]>,
  options: SplitOptions,
): AsyncGenerator<Chunk<P>> {
  const uncut = new UncutText(options);
  let chunk: Chunk<P> = { passages: [], pieces: [], end: 0, endsDocument: false };
  let document = 0;
  let openFile: string | undefined; // of the document that may go on
  let size = 0;

  function close(end: number, endsDocument: boolean): Chunk<P> {
    const closed = { ...chunk, end, endsDocument };
    [chunk, size] = [{ ...chunk, passages: [], pieces: [] }, 0];
    return closed;
  }

  function* cut(isWhole: boolean): Generator<Chunk<P>> {
    for (const { piece, sentence } of uncut.take(isWhole)) {
      chunk.pieces.push({ piece, sentence, document });
      if ((size += piece.text.length) >= CHUNK_CHARACTERS) yield close(piece.end, false);
    }
  }

  let goesOn = false;
  function* add(batch: readonly P[]): Generator<Chunk<P>> {
    for (const passage of batch) {
      const { text, standalone, continues = false, origin } = passage;
      if (!goesOn && (standalone || origin.file !== openFile)) {
        yield* cut(true);
        document++;
      }
      chunk.passages.push({ passage, ...uncut.add(passage) });
      [goesOn, openFile] = [continues, standalone && !continues ? undefined : origin.file];
      const wraps =
        options.joinLines && !standalone && (options.split === false ? isOpenLine(text) : text !== '');
      if (!continues && !wraps) yield* cut(true);
    }
    yield* cut(false);
    yield close(uncut.start, openFile === undefined);
  }

  // What was read before an error is still tagged.
  let failure: { error: unknown } | undefined;
  try {
    for await (const batch of batches) yield* add(batch);
  } catch (error) {
    failure = { error };
  }
  yield* cut(true);
  yield close(uncut.start, true);
  if (failure) throw failure.error;
}

/** The end of a stream, where the next passage may still move the cuts. */
class UncutText {
  start = 0;
  private end = 0;
  private text = '';
  /** Reaches back over the previous piece, whose end is the next one's margin. */
  private review: Required<Review> = { corrections: [], checked: [] };
  private previous: Piece | undefined;

  constructor(private readonly options: SplitOptions) {}

  add({ text, lineEnd, continues, corrections, checked }: Passage): Range {
    const start = this.end;
    const added = text + (continues ? '' : lineEnd || '\n');
    this.text += added;
    this.end += codePointLength(added);
    if (corrections || checked) {
      this.review = {
        corrections: this.review.corrections.concat(corrections?.map((item) => shifted(item, start)) ?? []),
        checked: this.review.checked.concat(checked?.map((item) => shifted(item, start)) ?? []),
      };
    }
    return { start, end: this.end };
  }

  /** Gives up the pieces that no later text can change, or all of them if the text `isWhole`. */
  *take(isWhole: boolean): Generator<{ piece: Piece; sentence: Sentence }> {
    if (this.text === '') return;
    const { start: origin, text, review } = this;
    const corrections = review.corrections.map((correction) => shifted(correction, -origin));
    let piece: Piece | undefined;
    for (const found of cutPieces(text, this.options, corrections)) {
      const next = shifted(found, origin);
      if (piece && !isWhole && piece.index + LOOKAHEAD > text.length) break;
      if (piece) yield this.release(piece, next);
      piece = next;
    }
    if (piece && isWhole) yield this.release(piece, undefined);

    if (isWhole) [this.text, this.start] = ['', this.end];
    else if (piece) [this.text, this.start] = [text.slice(piece.index), piece.start];
    const kept = { start: isWhole ? this.end : (this.previous?.start ?? 0), end: this.end };
    this.review = {
      corrections: touching(review.corrections, kept),
      checked: touching(review.checked, kept),
    };
  }

  private release(piece: Piece, next: Piece | undefined): { piece: Piece; sentence: Sentence } {
    const sentence = sentenceOf(piece, this.previous, next, this.review);
    this.previous = piece;
    return { piece, sentence };
  }
}
