import type { Bags } from '../batch.ts';
import type { Tokens } from '../../text/tokens.ts';

/** A sentence in a batch: its tokens start at position `first`, between the ids that the model adds. */
export interface PlacedSentence {
  tokens: Tokens;
  first: number;
  before: readonly number[];
  after: readonly number[];
}

/** Computes one input channel for a batch of `positions` positions. */
export type ChannelReader = (placed: readonly PlacedSentence[], positions: number) => Bags;
