import { afterAll, expect, test } from 'vitest';
import type { Backend } from '../../src/backends/backend.ts';
import { runNetwork } from '../../src/backends/probe.ts';
import { initialState } from '../../src/backends/training/parameters.ts';
import { createWebGpuBackend } from '../../src/backends/webgpu/index.ts';
import { SHAPE_NAMES } from '../../src/backends/webgpu/shapes.ts';
import { Runner } from '../../src/engine/runner.ts';
import { BACKENDS } from '../support/backends.ts';
import { randomBatch, randomModel } from '../support/models.ts';
import { storedAsInt8 } from './agreement.ts';
import { asHardware, faultyDriver } from './drivers.ts';

const driver = await faultyDriver();
afterAll(driver.dispose);

const START_OF_MAIN = /fn main\([^{]*\{/;
/** Each applies to the shaders whose text it changes. */
const FAULTS: Record<string, (code: string) => string> = {
  'does nothing': (code) => code.replace(START_OF_MAIN, '$& if (FLAT > 0) { return; }'),
  'skips a resumed slice': (code) => {
    const [, slice] = /\b(steps|rows|sweep)\.first\b/.exec(code) ?? [];
    return slice ? code.replace(START_OF_MAIN, `$& if (${slice}.first > 0) { return; }`) : code;
  },
  'resumes from no state': (code) => code.replace('steps.first == 0 ||', 'true ||'),
  "leaves out a tile's last sentence": (code) =>
    /const TILE = [48]u/.test(code) ? code.replaceAll('s < TILE;', 's < TILE - 1;') : code,
  "leaves out a team's sums": (code) =>
    /const SPLIT = [248]u/.test(code) ? code.replace('var plane = 1u', 'var plane = 5u') : code,
  'follows no back-pointer': (code) => code.replace(/tag = backPointers\[.*\];/, ''),
  'forbids no cell': (code) =>
    code.replace('+ bias[cell]', '+ select(0.0, bias[cell], isPossible(bias[cell]))'),
  'ignores the hold': (code) => code.replace('batch.holdWeight == 0', 'true'),
};

/** The product behind the token look-up runs only on loading, here in one slice, and the check reads its result. */
const NEVER_RESUMED = 'matrix product skips a resumed slice';

/** Breaks each shader that `start` compiles in each way, and gives what went unnoticed. */
async function unnoticedFaults(start: (backend: Backend) => Promise<{ dispose(): void }>) {
  const attempt = async (miscompile?) =>
    (await start(await createWebGpuBackend(driver.adapterWith(miscompile)))).dispose();
  driver.compiled.clear();
  await attempt();
  const [unnoticed, tried] = [[], new Set()];
  for (const [shader, label] of [...driver.compiled]) {
    for (const [name, fault] of Object.entries(FAULTS)) {
      if (fault(shader) === shader) continue;
      tried.add(name);
      const error = await attempt((code) => (code === shader ? fault(code) : code)).catch((error) => error);
      if (error) expect(error.message).toContain('self-check');
      else unnoticed.push(`${label} ${name}`);
    }
  }
  return { unnoticed, tried: [...tried] };
}

/** Like a trained model on made-up text, it is sure that there is no name. */
function confidentModel(shape) {
  const model = storedAsInt8(randomModel({ channels: ['token', 'wordList'], units: [8, 4], ...shape }));
  model.dense[0].bias[0] = 20;
  return model;
}

test.each(['lstm', 'gruResetBefore'])('a %s network with any one kernel broken is refused', async (cell) => {
  const model = confidentModel({ cell });
  const { unnoticed, tried } = await unnoticedFaults((backend) => backend.load(model));
  expect(unnoticed).toEqual([NEVER_RESUMED]);
  expect(tried).toHaveLength(Object.keys(FAULTS).length - 1); // only training has a hold
});

test('every shape that tuning may choose is checked', async () => {
  const model = confidentModel({ units: [8] });
  const tiling = SHAPE_NAMES.map((shape, index) => ({ sentences: index + 1, shape }));
  expect((await unnoticedFaults((backend) => backend.load(model, tiling))).unnoticed).toEqual([
    NEVER_RESUMED,
  ]);
});

test('a trainer with any one kernel broken is refused', async () => {
  const model = randomModel({
    channels: ['token', 'wordList'],
    units: [8],
    hiddenDense: [{ width: 5, activation: 'tanh' }],
  });
  const { unnoticed, tried } = await unnoticedFaults((backend) => backend.train(model, initialState(model)));
  // A trainer compiles the whole CRF, and never asks for the best path.
  expect(unnoticed.filter((fault) => !fault.startsWith('Viterbi'))).toEqual([]);
  expect(tried).toEqual(expect.arrayContaining(Object.keys(FAULTS)));
});

test('with a broken kernel, `auto` gives the right answer from the CPU, and `webgpu` an error', async () => {
  const model = randomModel();
  const batch = randomBatch(model, [5, 9, 2]);
  const adapter = asHardware(driver.adapterWith(FAULTS['follows no back-pointer']));
  const gpu = async () => ({ requestAdapter: async () => adapter });

  const runner = await Runner.open(model, { gpu });
  const expected = await runNetwork(await (await BACKENDS.reference()).load(model), batch, ['path']);
  expect((await runner.run(batch, ['path'])).path).toEqual(expected.path);
  expect(runner.status).toMatchObject({
    name: 'wasm',
    reason: 'fault',
    problem: { values: { output: 'path' } },
  });
  await expect(Runner.open(model, { gpu, backend: 'webgpu' })).rejects.toThrow('self-check');
});
