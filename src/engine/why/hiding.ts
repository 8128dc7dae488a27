import type { Bags } from '../../backends/backend.ts';
import { type ListedWord, listedWords, rowsAt } from '../../model/channels/word-list.ts';
import type { EncodedBatch, Encoder } from '../../model/encoder.ts';
import type { Channel, Model } from '../../model/model.ts';
import type { Tokens } from '../../text/tokens.ts';
import type { InputEffect } from './types.ts';

/** One input of the network, over tokens `start` to `end`, and how a channel looks without it. */
export interface HideableInput {
  kind: InputEffect['kind'];
  start: number;
  end: number;
  channel: number;
  /** The channel's bag at each token that changes. */
  bags: Map<number, number[]>;
  /** A listed word's groups. */
  groups?: number[];
}

const UNLISTED_BIGRAM = 0;

/**
 * Every known token, listed bigram and listed word of a sentence. Each is hidden from its own channel
 * alone, by giving the network what it gets for one that it does not know.
 */
export function hideableInputs(model: Model, encoder: Encoder, tokens: Tokens): HideableInput[] {
  const batch = encoder.batchOf([tokens]);
  return model.inputs.flatMap((input: Channel, channel): HideableInput[] => {
    if (input.kind === 'wordBoundary') return [];
    if (input.kind === 'wordList') {
      const words = listedWords(input, tokens.ids);
      return words.map((word) => ({ kind: 'word', ...word, channel, bags: bagsWithout(word, words) }));
    }
    const [length, hiddenId] = input.kind === 'bigram' ? [2, UNLISTED_BIGRAM] : [1, model.text.unknownId];
    const ids = batch.channels[channel]!.ids.subarray(batch.firstTokens[0]);
    return tokens.ids.flatMap((_, start) =>
      ids[start] === hiddenId
        ? []
        : {
            kind: input.kind === 'bigram' ? 'bigram' : 'token',
            start,
            end: start + length,
            channel,
            bags: new Map([[start, [hiddenId]]]),
          },
    );
  });
}

function bagsWithout(hidden: ListedWord, words: readonly ListedWord[]): Map<number, number[]> {
  const others = words.filter((word) => word !== hidden);
  const bags = new Map<number, number[]>();
  for (let t = hidden.start; t < hidden.end; t++) bags.set(t, rowsAt(t, others));
  return bags;
}

/** A copy of the sentence for each of `hidden`, without that input. An undefined one leaves its copy whole. */
export function batchHiding(
  encoder: Encoder,
  tokens: Tokens,
  hidden: readonly (HideableInput | undefined)[],
): EncodedBatch {
  const batch = encoder.batchOf(hidden.map(() => tokens));
  const channels = batch.channels.map((bags, channel) => {
    const changes = new Map<number, number[]>(); // by position in the batch
    hidden.forEach((input, copy) => {
      if (input?.channel !== channel) return;
      for (const [token, bag] of input.bags) changes.set(batch.firstTokens[copy]! + token, bag);
    });
    return withBags(bags, changes);
  });
  return { ...batch, channels };
}

function withBags({ ids, offsets }: Bags, changes: ReadonlyMap<number, number[]>): Bags {
  if (!offsets) return { ids: ids.map((id, position) => changes.get(position)?.[0] ?? id) };
  const changed: number[] = [];
  const ends = offsets.map((end, next) => {
    if (next > 0) changed.push(...(changes.get(next - 1) ?? ids.subarray(offsets[next - 1], end)));
    return changed.length;
  });
  return { ids: Uint32Array.from(changed), offsets: ends };
}
