import { afterAll, expect, test } from 'vitest';
import { initialState } from '../../src/backends/training/parameters.ts';
import { createReferenceTrainer } from '../../src/backends/reference/training/trainer.ts';
import { BACKENDS } from '../support/backends.ts';
import { openWatched } from '../support/gpu.ts';
import { randomModel } from '../support/models.ts';
import { randomStep, SMALL_CASES } from './cases.ts';
import { describeTrainer, expectClose } from './suite.ts';

const backend = await BACKENDS.webgpu();
afterAll(() => backend.dispose());

describeTrainer('WebGPU', (model, state) => backend.train(model, state));

const [classic, settings] = SMALL_CASES['whole labels'];

async function expectReferenceStep(model, step) {
  const [actual, expected] = await Promise.all(
    [backend.train, createReferenceTrainer].map(async (create) => {
      const trainer = await create(model, initialState(model));
      await trainer.step(step);
      return trainer.read().finally(() => trainer.dispose());
    }),
  );
  expectClose(actual.firstMoments, expected.firstMoments, 'gradients');
}

test('carries gradients through a sentence that takes several submits', () =>
  expectReferenceStep(classic, randomStep(classic, { lengths: [16_500, 2], reduction: 'token_mean' })));

test('counts the transitions of more sentences than it has lanes', () =>
  expectReferenceStep(
    classic,
    randomStep(classic, { lengths: Array.from({ length: 150 }, (_, i) => 1 + (i % 4)) }),
  ));

test('takes a batch that matches no listed word', () => {
  const [model, settings] = SMALL_CASES['bags, stacked layers and dropout'];
  const step = randomStep(model, settings);
  step.batch.channels[2] = { ids: new Uint32Array(), offsets: step.batch.channels[2].offsets.fill(0) };
  return expectReferenceStep(model, step);
});

test('reports a loss that is not finite once the weights have diverged', async () => {
  const state = initialState(classic);
  const trainer = await backend.train(classic, { ...state, weights: state.weights.fill(NaN) });
  const { losses } = await trainer.step(randomStep(classic, settings));
  expect(losses.some(Number.isFinite)).toBe(false);
});

test('refuses other cells by name', () => {
  const model = randomModel({ cell: 'gru' });
  return expect(backend.train(model, initialState(model))).rejects.toThrow('"gru"');
});

test('reuses its buffers, rejects once the device is lost, and leaves none behind', async () => {
  const { backend, device, alive } = await openWatched();
  const trainer = await backend.train(classic, initialState(classic));
  const step = (number) => trainer.step(randomStep(classic, { ...settings, number }));
  await step(1);
  const count = alive.size;
  for (let number = 2; number < 10; number++) await step(number);
  expect(alive.size).toBe(count);

  const pending = step(10);
  device.destroy();
  await expect(pending).rejects.toThrow('device was lost');
  await expect(trainer.read()).rejects.toThrow('device was lost');
  trainer.dispose();
  expect(alive.size).toBe(0);
});
