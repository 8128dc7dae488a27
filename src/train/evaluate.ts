import { type Backend, IMPOSSIBLE } from '../backends/backend.ts';
import { Scorer } from '../scoring/score.ts';
import type { Model } from '../model/model.ts';
import type { Example, Labeller } from './data/examples.ts';
import type { Evaluation } from './run.ts';

/** The loss and the span scores of a model as it predicts, without dropout. */
export async function evaluate(
  backend: Backend,
  model: Model,
  labeller: Labeller,
  examples: readonly Example[],
): Promise<Evaluation> {
  const network = await backend.load(model);
  const scorer = new Scorer();
  let [loss, tokens] = [0, 0];

  async function add(group: Example[]): Promise<void> {
    const { batch, mask } = labeller.batchOf(group);
    const emissions = network.emit(batch);
    const [free, held] = await Promise.all([
      network.decode(emissions, ['path', 'logZ']),
      network.decode(emissions, ['logZ'], { mask }),
    ]).finally(() => emissions.dispose());
    group.forEach((example, i) => {
      const [first, { length }] = [batch.firstTokens[i]!, example.tokens.ids];
      const { gold, predicted } = labeller.compare(example, free.path.subarray(first, first + length));
      scorer.add(gold, predicted);
      if (held.logZ[i]! <= IMPOSSIBLE / 2) return;
      loss += Math.max(0, free.logZ[i]! - held.logZ[i]!);
      tokens += length;
    });
  }

  try {
    let [group, positions] = [[] as Example[], 0];
    for (const example of examples.toSorted((a, b) => a.tokens.ids.length - b.tokens.ids.length)) {
      if (group.length > 0 && positions + labeller.positionsOf(example) > network.batchPositions) {
        await add(group);
        [group, positions] = [[], 0];
      }
      group.push(example);
      positions += labeller.positionsOf(example);
    }
    await add(group);
  } finally {
    network.dispose();
  }
  const { precision, recall, f1 } = scorer.scores();
  return { loss: loss / (tokens || 1), precision, recall, f1 };
}
