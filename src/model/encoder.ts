import type { TextRules } from '../text/rules.ts';
import { createTokenizer, type Tokens } from '../text/tokens.ts';
import type { Batch } from './batch.ts';
import { bigramReader, tokenReader } from './channels/ngrams.ts';
import type { ChannelReader, PlacedSentence } from './channels/reader.ts';
import { wordListReader } from './channels/word-list.ts';
import type { Channel, Model } from './model.ts';

export interface EncodedBatch extends Batch {
  /** Where each sentence's own tokens start, after any padding and wrapping. */
  firstTokens: Uint32Array; // [sentences]
}

/** Text to ids, by a model's text rules and channels. */
export interface Encoder {
  tokenize(text: string): Tokens;
  /** The positions that a sentence of this many tokens takes in a batch. */
  positionsOf(tokenCount: number): number;
  /** Each sentence has at least one token. */
  batchOf(sentences: readonly Tokens[]): EncodedBatch;
}

export async function createEncoder(model: Pick<Model, 'text' | 'vocabulary' | 'inputs'>): Promise<Encoder> {
  const readers = await Promise.all(model.inputs.map(readerOf));
  const frame = framer(model.text);

  return {
    tokenize: createTokenizer(model.text, model.vocabulary),

    positionsOf(tokenCount) {
      const { before, after } = frame(tokenCount);
      return before.length + tokenCount + after.length;
    },

    batchOf(sentences) {
      const offsets = new Uint32Array(sentences.length + 1);
      const ranges = new Uint32Array(2 * sentences.length);
      const firstTokens = new Uint32Array(sentences.length);
      const placed = sentences.map((tokens, i): PlacedSentence => {
        const { before, after, decodedBefore, decodedAfter } = frame(tokens.ids.length);
        const first = (firstTokens[i] = offsets[i]! + before.length);
        offsets[i + 1] = first + tokens.ids.length + after.length;
        ranges[2 * i] = first - decodedBefore;
        ranges[2 * i + 1] = decodedBefore + tokens.ids.length + decodedAfter;
        return { tokens, first, before, after };
      });
      const positions = offsets[sentences.length]!;
      return { offsets, ranges, firstTokens, channels: readers.map((read) => read(placed, positions)) };
    },
  };
}

async function readerOf(channel: Channel): Promise<ChannelReader> {
  switch (channel.kind) {
    case 'token':
      return tokenReader;
    case 'bigram':
      return bigramReader(channel.pairs);
    case 'wordList':
      return wordListReader(channel);
    case 'wordBoundary':
      return (await import('./channels/word-boundary.ts')).wordBoundaryReader();
  }
}

/** The ids that a model adds around a sentence, and how many on each side its CRF sees. */
interface Frame {
  before: number[];
  after: number[];
  decodedBefore: number;
  decodedAfter: number;
}

function framer({ wrap, padding }: TextRules): (tokenCount: number) => Frame {
  const before = wrap?.beginId === undefined ? [] : [wrap.beginId];
  const after = wrap?.endId === undefined ? [] : [wrap.endId];
  const [decodedBefore, decodedAfter] = wrap?.crf ? [before.length, after.length] : [0, 0];
  const wrapped: Frame = { before, after, decodedBefore, decodedAfter };

  return (tokenCount) => {
    const missing = (padding?.length ?? 0) - before.length - tokenCount - after.length;
    if (!padding || missing <= 0) return wrapped;
    const pads = new Array<number>(missing).fill(padding.id);
    return padding.side === 'left'
      ? {
          ...wrapped,
          before: [...pads, ...before],
          ...(padding.crf && { decodedBefore: missing + before.length }),
        }
      : {
          ...wrapped,
          after: [...after, ...pads],
          ...(padding.crf && { decodedAfter: missing + after.length }),
        };
  };
}
