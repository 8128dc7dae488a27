import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { initialState, layoutOf, viewOf, withWeights } from '../../src/backends/training/parameters.ts';
import { createReferenceTrainer } from '../../src/backends/reference/training/trainer.ts';
import { ADAM } from '../../src/backends/training/trainer.ts';
import { LARGER_CASES, offsetsOf, randomStep, rates, shapedModel, SMALL_CASES } from './cases.ts';

const pytorch = JSON.parse(readFileSync('tests/fixtures/train/pytorch.json', 'utf8'));

/** To 1e-4: absolutely, or relative to the largest expected value if that is over 1. */
export function expectClose(actual, expected, label) {
  expect(actual.length, label).toBe(expected.length);
  const size = expected.reduce((largest, value) => Math.max(largest, Math.abs(value)), 1);
  const error = expected.reduce((largest, value, i) => Math.max(largest, Math.abs(value - actual[i])), 0);
  expect(error / size, label).toBeLessThan(1e-4);
}

function expectTensors(model, actual, expected) {
  for (const slot of layoutOf(model).slots) {
    expectClose(viewOf(actual, slot), expected[slot.name] ?? viewOf(expected, slot), slot.name);
  }
}

function pytorchStep({ ids, tags, reduction }, index) {
  const offsets = offsetsOf(ids.map((row) => row.length));
  const ranges = Uint32Array.from(ids.flatMap((row, s) => [offsets[s], row.length]));
  return {
    batch: { offsets, ranges, channels: [{ ids: Uint32Array.from(ids.flat()) }] },
    bias: Float32Array.from(
      tags.flat().flatMap((gold) => [0, 1, 2, 3].map((tag) => (tag === gold ? 0 : -Infinity))),
    ),
    reduction,
    number: index + 1,
    seed: 0,
    dropout: 0,
    clip: pytorch.clip,
    rates: rates(pytorch.rate),
  };
}

function pytorchModel() {
  const layer = [3, 2];
  const model = shapedModel({
    channels: [['token', 12, 5]],
    layers: [layer, layer],
    dense: [[5, 'tanh'], [4]],
  });
  const { slots, size } = layoutOf(model);
  const weights = new Float32Array(size);
  for (const { name, offset } of slots) weights.set(pytorch.start[name], offset);
  return withWeights(model, weights);
}

/** What every trainer must do. Each backend's test file passes `(model, state) => backend.train(model, state)`. */
export function describeTrainer(name, create) {
  /** Calls every step without waiting for the one before. */
  async function run(model, steps, state = initialState(model), factory = create) {
    const trainer = await factory(model, state);
    try {
      const results = Promise.all(steps.map((step) => trainer.step(step)));
      return { state: await trainer.read(), results: await results };
    } finally {
      trainer.dispose();
    }
  }

  /** One unclipped step from zero moments leaves the gradient in Adam's first moment. */
  async function gradientsOf(model, step, factory) {
    const { state, results } = await run(model, [{ ...step, clip: 1e9 }], initialState(model), factory);
    return { ...results[0], gradients: state.firstMoments.map((m) => m / (1 - ADAM.beta1)) };
  }

  const [stacked, settings] = SMALL_CASES['bags, stacked layers and dropout'];
  const steps = [[4, 6, 2], [3], [9, 9, 8, 1, 5], [2, 2]].map((lengths, index) =>
    randomStep(stacked, { ...settings, lengths, number: index + 1, clip: 1 }),
  );

  describe(`the ${name} trainer`, () => {
    if (create !== createReferenceTrainer) {
      it.each(Object.entries({ ...SMALL_CASES, ...LARGER_CASES }))(
        "has the reference's losses and gradients with %s",
        async (_, [model, settings]) => {
          const step = randomStep(model, settings);
          const expected = await gradientsOf(model, step, createReferenceTrainer);
          const actual = await gradientsOf(model, step);
          expectClose(actual.losses, expected.losses, 'losses');
          expectTensors(model, actual.gradients, expected.gradients);
          expectClose([actual.gradientNorm], [expected.gradientNorm], 'norm');
        },
      );

      it('follows the reference through clipped steps of different sizes', async () => {
        const expected = await run(stacked, steps, initialState(stacked), createReferenceTrainer);
        const { state } = await run(stacked, steps);
        for (const part in state) expectTensors(stacked, state[part], expected.state[part]);
      });
    }

    it("has PyTorch's losses and gradients", async () => {
      const model = pytorchModel();
      const { losses, gradients } = await gradientsOf(model, pytorchStep(pytorch.steps[0], 0));
      expectClose(losses, pytorch.steps[0].losses, 'losses');
      expectTensors(model, gradients, pytorch.steps[0].gradients);
    });

    it("has PyTorch's weights after clipped Adam steps with each reduction", async () => {
      const model = pytorchModel();
      const { state, results } = await run(model, pytorch.steps.map(pytorchStep));
      results.forEach(({ losses, gradientNorm }, index) => {
        expectClose(losses, pytorch.steps[index].losses, 'losses');
        expectClose([gradientNorm], [pytorch.steps[index].gradientNorm], 'norm');
      });
      expectTensors(model, state.weights, pytorch.end);
    });

    it('pulls toward certain marginals as toward labels, and leaves the CRF alone', async () => {
      const [model, settings] = SMALL_CASES['whole labels'];
      const labelled = randomStep(model, settings);
      const hold = { marginals: labelled.bias.map((score) => Math.exp(score)), weight: 1 };
      const held = await gradientsOf(model, { ...labelled, bias: labelled.bias.map(() => 0), hold });
      const { gradients } = await gradientsOf(model, labelled);
      expectTensors(model, held.gradients, gradients.fill(0, layoutOf(model).crf.transitions.offset));
    });

    it('repeats a run bit for bit, and drops other values with another seed', async () => {
      const first = await run(stacked, steps);
      expect(await run(stacked, steps)).toEqual(first);
      const other = await run(stacked, [{ ...steps[0], seed: 8 }]);
      expect(other.results[0].losses).not.toEqual(first.results[0].losses);
    });

    it('resumes from a state as if it had never stopped', async () => {
      const halfway = await run(stacked, steps.slice(0, 2));
      const saved = structuredClone(halfway.state);
      const resumed = await run(stacked, steps.slice(2), halfway.state);
      expect(resumed.state).toEqual((await run(stacked, steps)).state);
      expect(halfway.state).toEqual(saved);
    });

    it('leaves alone the embedding rows that a batch does not name', async () => {
      const before = (await run(stacked, steps.slice(0, 1))).state;
      const after = (await run(stacked, steps.slice(0, 2))).state;
      const { offset, rows, cols } = layoutOf(stacked).embeddings[1];
      const named = steps[1].batch.channels[1].ids;
      for (let row = 0; row < rows; row++) {
        const at = offset + row * cols;
        const changed = Object.keys(after).some((part) => after[part][at] !== before[part][at]);
        expect(changed && !named.includes(row), `row ${row}`).toBe(false);
      }
    });

    it.each(['embedding', 'recurrent', 'dense', 'crf'])(
      'moves the %s group by its own rate',
      async (group) => {
        const { state } = await run(stacked, [{ ...steps[0], rates: { ...rates(0), [group]: 0.1 } }]);
        const { weights } = initialState(stacked);
        const moved = layoutOf(stacked).slots.filter((slot) =>
          viewOf(state.weights, slot).some((weight, index) => weight !== weights[slot.offset + index]),
        );
        expect(new Set(moved.map((slot) => slot.group))).toEqual(new Set([group]));
      },
    );

    it('keeps forbidden steps forbidden', async () => {
      const [model, settings] = SMALL_CASES['forbidden steps'];
      const { state } = await run(
        model,
        [1, 2].map((number) => randomStep(model, { ...settings, number })),
      );
      const forbidden = ({ crf }) =>
        [crf.transitions.data, crf.start, crf.end].map((s) => [...s].map(isFinite));
      expect(forbidden(withWeights(model, state.weights))).toEqual(forbidden(model));
      expect(Object.values(state).every((vector) => vector.every(Number.isFinite))).toBe(true);
    });
  });
}
