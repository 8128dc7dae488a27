import type { Model } from '../../../model/model.ts';
import { probeBatch, probeNumbers, withSmallVocabulary } from '../../probe.ts';
import { problems } from '../../problems.ts';
import { layoutOf, viewOf } from '../../training/parameters.ts';
import {
  type Step,
  type StepResult,
  type Trainer,
  type TrainerState,
  UNHELD,
} from '../../training/trainer.ts';
import { createWasmTrainer } from '../../wasm/training/index.ts';
import { CHECK_LENGTHS } from '../network-check.ts';

const TOLERANCE = 2e-3;
/** What storing a number in f32 may cost, as a share of it. */
const ROUNDING = 2e-7;

export type TrainerSource = (model: Model, state: TrainerState) => Promise<Trainer>;

/**
 * Takes one step on the CPU, and gives a function that throws unless another trainer's is the same.
 * The weights are made up, since a trained model's saturated gates would hide a wrong gradient.
 */
export async function prepareTrainerCheck(full: Model): Promise<(create: TrainerSource) => Promise<void>> {
  const model = withSmallVocabulary(full);
  const [before, step] = [probeState(model), probeStep(model)];
  async function takeStep(create: TrainerSource): Promise<StepResult & TrainerState> {
    const trainer = await create(model, before);
    try {
      return { ...(await trainer.step(step)), ...(await trainer.read()) };
    } finally {
      trainer.dispose();
    }
  }
  const expected = await takeStep(createWasmTrainer);

  return async (create) => {
    const actual = await takeStep(create);
    const compare = (output: string, ...vectors: Parameters<typeof isSameChange>): void => {
      if (!isSameChange(...vectors)) throw problems.error('selfCheckFailed', { output });
    };
    compare('losses', actual.losses, expected.losses);
    compare('gradientNorm', [actual.gradientNorm], [expected.gradientNorm]);
    for (const part of ['firstMoments', 'secondMoments', 'weights'] as const) {
      for (const slot of layoutOf(model).slots) {
        const of = (state: TrainerState): Float32Array => viewOf(state[part], slot);
        compare(`${slot.name} ${part}`, of(actual), of(expected), of(before));
      }
    }
  };
}

/** Whether two vectors lie close together, for how far they have come. */
function isSameChange(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  before?: ArrayLike<number>,
): boolean {
  let [error, change, size] = [0, 0, 0]; // squared lengths
  for (let i = 0; i < expected.length; i++) {
    error += (actual[i]! - expected[i]!) ** 2;
    change += (expected[i]! - (before?.[i] ?? 0)) ** 2;
    size += expected[i]! ** 2;
  }
  return Math.sqrt(error) <= TOLERANCE * Math.sqrt(change) + ROUNDING * Math.sqrt(size) + 1e-7;
}

/** From the middle of a run: Adam's first step would follow the sign of every rounding error. */
function probeState(model: Model): TrainerState {
  const { size, slots } = layoutOf(model);
  const vector = (): Float32Array => new Float32Array(size);
  const state = { weights: vector(), firstMoments: vector(), secondMoments: vector() };
  for (const slot of slots) {
    const bound = slot.group === 'embedding' ? 1 : 2 / Math.sqrt(slot.cols);
    probeNumbers(slot.rows * slot.cols, slot.offset).forEach((share, index) => {
      state.weights[slot.offset + index] = (2 * share - 1) * bound;
      state.firstMoments[slot.offset + index] = 1e-5 * share;
      state.secondMoments[slot.offset + index] = 1e-4 * (1 + share);
    });
  }
  return state;
}

/** With whole and partial labels, held marginals, dropout and clipping, so that every kernel runs. */
function probeStep(model: Model): Step {
  const batch = probeBatch(model, CHECK_LENGTHS);
  const tags = model.tags.length;
  const shares = probeNumbers(batch.offsets.at(-1)! * tags, 1); // [positions, tags]
  const isOpen = (cell: number): boolean => Math.floor(cell / tags) % 3 === 0;
  const isLabel = (cell: number): boolean => cell % tags === Math.floor(cell / tags) % tags;
  return {
    batch,
    bias: shares.map((_, cell) => (isOpen(cell) || isLabel(cell) ? 0 : -Infinity)),
    hold: { marginals: shares.map((share, cell) => (isOpen(cell) ? (2 * share) / tags : UNHELD)), weight: 1 },
    reduction: 'mean',
    number: 5,
    seed: 1,
    dropout: 0.1,
    clip: 0.25,
    rates: { embedding: 0.4, recurrent: 0.3, dense: 0.2, crf: 0.1 },
  };
}
