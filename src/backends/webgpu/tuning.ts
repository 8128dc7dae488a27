import type { Model } from '../../model/model.ts';
import type { Network, Undisturbed } from '../backend.ts';
import { probeBatch, timeNetwork, withSmallVocabulary } from '../probe.ts';
import type { Gpu } from './gpu.ts';
import { loadNetwork } from './network.ts';
import { candidateShapes, type ShapeName, type Tiling } from './shapes.ts';

const SENTENCE_LENGTH = 32;
/** Batches of 1 sentence are timed, then of this many times more, and so on. */
const GROWTH = 8;
/** A batch that takes this long already fills the device. */
const FULL_MS = 40;
/** Shorter times would mostly measure the wait for a read-back. */
const SAMPLE_MS = 10;
const MOST_EMITS = 16;
const ROUNDS = 3;

/** Times each candidate shape on batches of several sizes, and gives the winners. */
export async function tune(gpu: Gpu, full: Model, undisturbed: Undisturbed): Promise<Tiling> {
  const model = withSmallVocabulary(full);
  const candidates: { shape: ShapeName; network: Network }[] = [];
  try {
    const failures: unknown[] = [];
    for (const shape of candidateShapes(gpu)) {
      // A shape that this driver cannot compile, or gets wrong, is only out of the race.
      await loadNetwork(gpu, model, [{ sentences: 1, shape }]).then(
        (network) => candidates.push({ shape, network }),
        (error: unknown) => failures.push(error),
      );
      await undisturbed(async () => {});
    }
    if (candidates.length === 0) throw failures[0];

    const networks = candidates.map(({ network }) => network);
    const tiling: Tiling[number][] = [];
    for (
      let count = 1;
      count === 1 || count * SENTENCE_LENGTH <= networks[0]!.batchPositions;
      count *= GROWTH
    ) {
      const { winner, milliseconds } = await race(networks, model, count, undisturbed);
      const { shape } = candidates[winner]!;
      // A winner takes over halfway from the size before.
      if (shape !== tiling.at(-1)?.shape)
        tiling.push({ sentences: Math.ceil(count / Math.sqrt(GROWTH)), shape });
      if (count > 1 && milliseconds > FULL_MS) break;
    }
    return tiling;
  } finally {
    for (const { network } of candidates) network.dispose();
  }
}

/** The networks take turns, so that a change in the machine's load reaches all alike. Each one's best time counts. */
async function race(
  networks: Network[],
  model: Model,
  sentences: number,
  undisturbed: Undisturbed,
): Promise<{ winner: number; milliseconds: number }> {
  const batch = probeBatch(model, Array<number>(sentences).fill(SENTENCE_LENGTH));
  const trial = await undisturbed(() => timeNetwork(networks[0]!, batch));
  const emits = Math.min(MOST_EMITS, Math.ceil(SAMPLE_MS / trial));
  const best = networks.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, network] of networks.entries())
      best[index] = Math.min(best[index]!, await undisturbed(() => timeNetwork(network, batch, emits)));
  }
  const fastest = Math.min(...best);
  return { winner: best.indexOf(fastest), milliseconds: fastest / emits };
}
