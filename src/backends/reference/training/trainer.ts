import type { Model } from '../../../model/model.ts';
import { layoutOf } from '../../training/parameters.ts';
import { usedRows } from '../../training/rows.ts';
import { ADAM, adamCorrections, type Trainer, type TrainerState } from '../../training/trainer.ts';
import { lossAndGradients } from './loss.ts';

/** The oracle for the other trainers: it computes in f64, and keeps its state in f32 as they do. */
export function createReferenceTrainer(model: Model, start: TrainerState): Trainer {
  const layout = layoutOf(model);
  const state = structuredClone(start);
  const { weights, firstMoments: m, secondMoments: v } = state;
  return {
    async step(step) {
      const { losses, gradients } = lossAndGradients(model, Float64Array.from(weights), step);
      const gradientNorm = Math.sqrt(gradients.reduce((sum, g) => sum + g * g, 0));
      const clipping = Math.min(1, step.clip / (gradientNorm + 1e-6));
      const { first, second } = adamCorrections(step);
      const update = (offset: number, length: number, rate: number): void => {
        for (let i = offset; i < offset + length; i++) {
          const g = gradients[i]! * clipping;
          m[i] = ADAM.beta1 * m[i]! + (1 - ADAM.beta1) * g;
          v[i] = ADAM.beta2 * v[i]! + (1 - ADAM.beta2) * g * g;
          weights[i]! -= (rate * m[i]! * first) / (Math.sqrt(v[i]! * second) + ADAM.epsilon);
        }
      };
      layout.embeddings.forEach(({ offset, cols }, channel) => {
        const { rows } = usedRows(step.batch.channels[channel]!);
        for (const row of rows) update(offset + row * cols, cols, step.rates.embedding);
      });
      for (const { group, offset, rows, cols } of layout.slots) {
        if (group !== 'embedding') update(offset, rows * cols, step.rates[group]);
      }
      return { losses, gradientNorm };
    },
    read: async () => structuredClone(state),
    dispose() {},
  };
}
