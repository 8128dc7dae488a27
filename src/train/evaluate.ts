import { type Backend, IMPOSSIBLE } from '../backends/backend.ts';
import type { Span } from '../crf/spans.ts';
import type { Model } from '../model/model.ts';
import { Scorer } from '../scoring/score.ts';
import type { Example, Labeller } from './data/examples.ts';
import type { Evaluation } from './run.ts';

/** What a model makes of an example, without dropout. */
export interface Prediction {
  example: Example;
  /** In tokens. */
  found: Span[];
  /** Undefined if the model forbids the labels. */
  loss: number | undefined;
  /** −log of the best path's probability. */
  doubt: number;
}

/** One for each example, in order. Each example has at least one token. */
export async function predict(
  backend: Backend,
  model: Model,
  labeller: Labeller,
  examples: readonly Example[],
): Promise<Prediction[]> {
  const network = await backend.load(model);
  const predictions = new Map<Example, Prediction>();

  async function add(group: Example[]): Promise<void> {
    const { batch, bias } = labeller.batchOf(group);
    const emissions = network.emit(batch);
    const [free, allowed] = await Promise.all([
      network.decode(emissions, ['path', 'score', 'logZ']),
      network.decode(emissions, ['logZ'], { bias }),
    ]).finally(() => emissions.dispose());
    group.forEach((example, i) => {
      const first = batch.firstTokens[i]!;
      predictions.set(example, {
        example,
        found: labeller.spansOf(free.path.subarray(first, first + example.tokens.ids.length)),
        loss: allowed.logZ[i]! <= IMPOSSIBLE / 2 ? undefined : Math.max(0, free.logZ[i]! - allowed.logZ[i]!),
        doubt: Math.max(0, free.logZ[i]! - free.score[i]!),
      });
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
    if (group.length > 0) await add(group);
  } finally {
    network.dispose();
  }
  return examples.map((example) => predictions.get(example)!);
}

/** The loss and the span scores. A found span counts only where the labels can judge it. */
export function evaluate(labeller: Labeller, predictions: readonly Prediction[]): Evaluation {
  const scorer = new Scorer();
  let [total, tokens] = [0, 0];
  for (const { example, found, loss } of predictions) {
    const gold = example.spans.filter((span): span is Span => span.type !== null);
    scorer.add(
      gold,
      found.filter((span) => labeller.canJudge(example, span)),
    );
    if (loss === undefined) continue;
    total += loss;
    tokens += example.tokens.ids.length;
  }
  const { precision, recall, f1 } = scorer.scores();
  return { loss: total / (tokens || 1), precision, recall, f1 };
}
