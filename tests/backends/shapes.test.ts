import { expect, test, vi } from 'vitest';
import { SHAPE_NAMES } from '../../src/backends/webgpu/shapes.ts';
import { openWatched } from '../support/gpu.ts';
import { randomBatch, randomModel } from '../support/models.ts';
import { expectAgreement, storedAsInt8 } from './agreement.ts';

test.each(['lstm', 'gru'] as const)(
  'spreads a long %s job over several submits, each going on from the last',
  async (cell) => {
    const { backend, device } = await openWatched();
    const model = randomModel({ cell, units: [2], tags: 2, embedding: 1 });
    const network = await backend.load(model);
    const long = randomBatch(model, [16_500, 3]);
    const submit = vi.spyOn(device.queue, 'submit');
    network.emit(long);
    expect(submit.mock.calls.length).toBeGreaterThan(1);
    await expectAgreement(network, model, long);
  },
);

test.each(SHAPE_NAMES)('agrees with the reference in the shape %s', async (shape) => {
  const { backend } = await openWatched();
  const models = [
    randomModel({ units: [40] }),
    storedAsInt8(randomModel({ cell: 'gruResetBefore', units: [13] })),
  ];
  for (const model of models) {
    const network = await backend.load(model, [{ sentences: 1, shape }]);
    await expectAgreement(network, model, randomBatch(model, [5, 1, 17, 2, 9, 9, 3, 1, 4, 12]));
  }
});
