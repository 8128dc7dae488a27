import type { StepResult } from '../backends/training/trainer.ts';
import { type Evaluation, type Progress, type Run, totalSteps } from './run.ts';
import type { PlannedStep } from './steps.ts';

const CURVE_POINTS = 200;
const FEWEST_STEPS_A_POINT = 4;

/** WGSL leaves the result of an overflow open, so a run is stopped while its squared gradients still fit in f32. */
const LARGEST_GRADIENT_NORM = 1e12;
/** A sentence's loss is never negative, but for rounding, which grows with its scores. */
const LOWEST_LOSS = -1;

/** The loss has grown far past where it began, or can no longer be trusted. */
export class Divergence extends Error {}

/** The progress after one more step. Throws a Divergence if that step shows one. */
export function afterStep(
  run: Run,
  { labelledTokens: tokens, number }: PlannedStep,
  { losses, gradientNorm }: StepResult,
): Progress {
  const { curve, pending, trend } = run.progress;
  const loss = losses.reduce((sum, value) => sum + value, 0);
  const first = trend?.first ?? loss / tokens;
  const recent = 0.9 * (trend?.recent ?? first) + (0.1 * loss) / tokens;
  // Guessing at random loses log(tags) a token.
  const ceiling = 3 * Math.max(first, Math.log(run.model.tags.length), 1);
  const isSound =
    recent <= ceiling && losses.every((each) => each >= LOWEST_LOSS) && gradientNorm <= LARGEST_GRADIENT_NORM;
  if (!isSound) throw new Divergence();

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

/** The run with an epoch's score added. The best has the highest dev F1 and then the lowest loss, or is the last if there is no dev set. */
export function afterEpoch(run: Run, score: Evaluation): Run {
  if (!Number.isFinite(score.loss)) throw new Divergence();
  const { epochs, bestEpoch, step } = run.progress;
  const best = epochs[bestEpoch ?? -1];
  const isBest =
    !best || run.sentences.dev.length === 0 || (score.f1 - best.f1 || best.loss - score.loss) > 0;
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
