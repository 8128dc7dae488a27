import { expect, it } from 'vitest';
import { createWasmBackend } from '../../src/backends/wasm/index.ts';
import { STANDARD_SHAPE, syntheticModel } from '../../src/benchmark/synthetic.ts';
import { enableRelaxedSimd } from '../../src/cli/platform.ts';
import { randomBatch } from '../support/models.ts';
import { expectAgreement } from './agreement.ts';

// In a file of its own, since the flag holds for the whole process.
it("gives the command line a fused multiply-add, and the reference's numbers", async () => {
  enableRelaxedSimd();
  const backend = await createWasmBackend();
  const isLeftOff = process.version.startsWith('v20.') && process.arch !== 'x64';
  expect(backend.device).toBe(isLeftOff ? 'CPU, SIMD' : 'CPU, relaxed SIMD');
  const model = syntheticModel(STANDARD_SHAPE);
  await expectAgreement(await backend.load(model), model, randomBatch(model, [4, 2]));
});
