// Made-up work for a backend: to check it, to tune it and to time it.
import type { Model } from '../model/model.ts';
import type { Batch, DecodeOptions, Network, Output, Outputs } from './backend.ts';
import { hash } from './training/dropout.ts';

/** What tagging reads back. */
export const TAGGING_OUTPUTS = ['path', 'score', 'forward', 'marginals'] as const;

/** Numbers in [0, 1), the same for the same seed. */
export function probeNumbers(length: number, seed: number): Float32Array {
  const key = hash(seed + 1);
  return new Float32Array(length).map((_, index) => (hash(key + index) >>> 8) / 2 ** 24);
}

/** Sentences of these lengths, with ids drawn evenly from each channel. A word list's bags hold up to 3. */
export function probeBatch(model: Model, lengths: readonly number[]): Batch {
  const offsets = runningTotals(lengths);
  const positions = offsets.at(-1)!;
  const integers = (length: number, below: number, seed: number): Uint32Array =>
    Uint32Array.from(probeNumbers(length, seed), (share) => share * below);
  return {
    offsets,
    ranges: Uint32Array.from(lengths.flatMap((length, sentence) => [offsets[sentence]!, length])),
    channels: model.inputs.map(({ kind, embedding: { rows } }, channel) => {
      if (kind !== 'wordList') return { ids: integers(positions, rows, channel) };
      const bags = runningTotals(integers(positions, 4, -channel - 1));
      return { ids: integers(bags.at(-1)!, rows, channel), offsets: bags };
    }),
  };
}

function runningTotals(sizes: Iterable<number>): Uint32Array {
  let total = 0;
  return Uint32Array.from([0, ...sizes], (size) => (total += size));
}

/** The same kernels run this model, and it loads in a fraction of the time. */
export function withSmallVocabulary(model: Model): Model {
  const inputs = model.inputs.map((channel) => {
    const { cols, data } = channel.embedding;
    const rows = Math.min(channel.embedding.rows, 16);
    return { ...channel, embedding: { rows, cols, data: data.subarray(0, rows * cols) } };
  });
  return { ...model, inputs };
}

/** From ids to outputs, read back. */
export async function runNetwork<Wanted extends Output>(
  network: Network,
  batch: Batch,
  wanted: readonly Wanted[],
  options?: DecodeOptions,
): Promise<Pick<Outputs, Wanted>> {
  const emissions = network.emit(batch);
  return network.decode(emissions, wanted, options).finally(() => emissions.dispose());
}

/** How long tagging a batch takes, in milliseconds. `emits` repeats the network, to outlast the wait for a read-back. */
export async function timeNetwork(network: Network, batch: Batch, emits = 1): Promise<number> {
  const start = performance.now();
  for (let repeat = 1; repeat < emits; repeat++) network.emit(batch).dispose();
  await runNetwork(network, batch, TAGGING_OUTPUTS);
  return performance.now() - start;
}
