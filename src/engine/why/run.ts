import type { Crf } from '../../crf/crf.ts';
import { crfWeightsOf } from '../../model/crf-weights.ts';
import type { EncodedBatch } from '../../model/encoder.ts';
import type { Range } from '../../text/ranges.ts';
import type { Context } from '../context.ts';
import { unfloor } from '../tag.ts';
import type { ChainScores } from './reading.ts';

/** One copy of the sentence, as the backend scored it. Positions count from the first that the CRF sees. */
export interface ScoredCopy extends ChainScores {
  positions: number;
  /** The sentence's own tokens, without any padding. */
  own: Range;
}

/** What a sentence is decoded under. */
export interface Decoding {
  crf: Crf;
  /** Added to the emissions. */
  bias: Float32Array; // [tokens, tags]
}

/** Runs a batch of copies of one sentence. Their emissions include the bias. */
export async function scoreCopies(
  { model, runner }: Context,
  batch: EncodedBatch,
  decoding: Decoding,
): Promise<ScoredCopy[]> {
  const tagCount = model.tags.length;
  const bias = new Float32Array(batch.offsets.at(-1)! * tagCount); // [positions, tags]
  for (const first of batch.firstTokens) bias.set(decoding.bias, first * tagCount);
  const { emissions, forward, backward } = await runner.run(batch, ['emissions', 'forward', 'backward'], {
    bias,
    crf: crfWeightsOf(decoding.crf),
  });

  return Array.from(batch.firstTokens, (firstToken, copy) => {
    const first = batch.ranges[2 * copy]!;
    const rowOf = (table: ArrayLike<number>, position: number): number[] =>
      model.tags.map((_, tag) => unfloor(table[(first + position) * tagCount + tag]!));
    return {
      positions: batch.ranges[2 * copy + 1]!,
      own: { start: firstToken - first, end: firstToken - first + decoding.bias.length / tagCount },
      emissions(position) {
        const added = rowOf(bias, position);
        return rowOf(emissions, position).map((score, tag) => score + added[tag]!);
      },
      forward: (position) => rowOf(forward.values, position),
      backward: (position) => rowOf(backward.values, position),
    };
  });
}
