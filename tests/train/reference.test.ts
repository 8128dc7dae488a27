import { describe, expect, it } from 'vitest';
import { dropoutAt, dropoutFactor } from '../../src/backends/training/dropout.ts';
import { flatWeights } from '../../src/backends/training/parameters.ts';
import { lossAndGradients } from '../../src/backends/reference/training/loss.ts';
import { createReferenceTrainer } from '../../src/backends/reference/training/trainer.ts';
import { lossScale } from '../../src/backends/training/trainer.ts';
import { randomStep, SMALL_CASES } from './cases.ts';
import { describeTrainer, expectClose } from './suite.ts';

describeTrainer('reference', createReferenceTrainer);

describe('the reference gradient', () => {
  it.each(Object.entries(SMALL_CASES))('matches finite differences with %s', (_, [model, settings]) => {
    const step = randomStep(model, settings);
    const weights = Float64Array.from(flatWeights(model));
    const objective = (index, change) => {
      const { losses } = lossAndGradients(model, weights.with(index, weights[index] + change), step);
      return lossScale(step) * losses.reduce((sum, loss) => sum + loss);
    };
    const slopes = weights.map((_, index) => (objective(index, 1e-6) - objective(index, -1e-6)) / 2e-6);
    expectClose(lossAndGradients(model, weights, step).gradients, slopes);
  });

  it('is zero when the labels allow every path', () => {
    const [model, settings] = SMALL_CASES['whole labels'];
    const step = randomStep(model, settings);
    step.bias.fill(0);
    const { losses, gradients } = lossAndGradients(model, Float64Array.from(flatWeights(model)), step);
    expect(Math.max(...[...losses, ...gradients].map(Math.abs))).toBeLessThan(1e-12);
  });
});

describe('dropout', () => {
  const factors = (number, site) => {
    const rule = dropoutAt({ seed: 1, number, dropout: 0.25 }, site);
    return Array.from({ length: 20_000 }, (_, index) => dropoutFactor(rule, index));
  };
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

  it('drops its share and keeps the mean', () => {
    expect(mean(factors(1, 0).map((factor) => +(factor === 0)))).toBeCloseTo(0.25, 1.7);
    expect(mean(factors(1, 0))).toBeCloseTo(1, 1.5);
  });

  it('is independent between steps and between sites', () => {
    for (const other of [factors(2, 0), factors(1, 1)]) {
      expect(mean(factors(1, 0).map((factor, index) => factor * other[index]))).toBeCloseTo(1, 1.3);
    }
  });
});
