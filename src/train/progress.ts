import type { Evaluation, Progress, Run } from './run.ts';
import { totalSteps } from './run.ts';
import type { Step, StepResult } from '../backends/training/trainer.ts';

const CURVE_POINTS = 200;
const FEWEST_STEPS_A_POINT = 4;

/** The loss has grown far past where it began, or is no longer a number. */
export class Divergence extends Error {}

/** The progress after one more step. Throws a Divergence if that step shows one. */
export function afterStep(run: Run, { batch, number }: Step, { losses, gradientNorm }: StepResult): Progress {
  const { curve, pending, trend } = run.progress;
  const loss = losses.reduce((sum, value) => sum + value, 0);
  const tokens = batch.ranges.reduce((sum, value, index) => (index % 2 ? sum + value : sum), 0);
  const first = trend?.first ?? loss / tokens;
  const recent = 0.9 * (trend?.recent ?? first) + (0.1 * loss) / tokens;
  // Guessing at random loses log(tags) a token.
  const ceiling = 3 * Math.max(first, Math.log(run.model.tags.length), 1);
  if (!(recent <= ceiling && Number.isFinite(loss + gradientNorm))) throw new Divergence();

  const sums = { loss: pending.loss + loss, tokens: pending.tokens + tokens };
  const total = totalSteps(run);
  const isPoint =
    number % Math.max(FEWEST_STEPS_A_POINT, Math.ceil(total / CURVE_POINTS)) === 0 || number === total;
  return {
    ...run.progress,
    step: number,
    trend: { first, recent },
    curve: isPoint ? [...curve, { step: number, loss: Math.max(0, sums.loss / sums.tokens) }] : curve,
    pending: isPoint ? { loss: 0, tokens: 0 } : sums,
  };
}

/** The run with an epoch's score added. The best has the highest F1, and then the lowest loss. */
export function afterEpoch(run: Run, score: Evaluation): Run {
  if (!Number.isFinite(score.loss)) throw new Divergence();
  const { epochs, bestEpoch, step } = run.progress;
  const best = epochs[bestEpoch ?? -1];
  const isBest = !best || (score.f1 - best.f1 || best.loss - score.loss) > 0;
  return {
    ...run,
    progress: {
      ...run.progress,
      epochs: [...epochs, { ...score, step }],
      bestEpoch: isBest ? epochs.length : bestEpoch,
    },
    bestWeights: isBest ? run.state.weights : run.bestWeights,
  };
}
