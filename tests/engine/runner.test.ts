import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import * as probe from '../../src/backends/probe.ts';
import { Runner } from '../../src/engine/runner.ts';
import { tuningKey } from '../../src/engine/tuning.ts';
import { altered, asHardware } from '../backends/drivers.ts';
import { BACKENDS } from '../support/backends.ts';
import { requestAdapter } from '../support/gpu.ts';
import { randomBatch, randomModel } from '../support/models.ts';

vi.mock('../../src/backends/probe.ts', { spy: true });
afterEach(() => {
  vi.resetAllMocks();
  vi.useRealTimers();
});

const model = randomModel({ units: [8] });
const batch = randomBatch(model, [5, 9, 2, 7]);
const { path } = await probe.runNetwork(await (await BACKENDS.reference()).load(model), batch, ['path']);
const pathOn = async (runner: Runner) => (await runner.run(batch, ['path'])).path;

/** A runner on what passes for a hardware GPU, with the devices that it has asked for. */
async function open({ stored = new Map(), refuses = false, ...options } = {}) {
  const devices: GPUDevice[] = [];
  async function watchedAdapter() {
    const adapter = await requestAdapter();
    async function requestDevice(descriptor) {
      if (refuses) throw new Error('Too many devices.');
      devices.push(await adapter.requestDevice(descriptor));
      return devices.at(-1);
    }
    return asHardware(altered(adapter, { requestDevice }));
  }
  const onFallback = vi.fn();
  const tunings = {
    get: async (key) => stored.get(key),
    set: async (key, value) => void stored.set(key, value),
  };
  const gpu = async () => ({ requestAdapter: watchedAdapter });
  const runner = await Runner.open(model, { gpu, onFallback, tunings, ...options });
  onTestFinished(() => runner.dispose());
  return { runner, devices, onFallback, stored };
}

/** Replaces the clock. The GPU's networks are numbered as they are first timed. */
function fakeTimes(onGpu: (network: number, sentences: number) => number, onCpu: number) {
  const networks = [];
  vi.mocked(probe.timeNetwork).mockImplementation(async (network, { offsets }, emits = 1) => {
    if (network.batchPositions === 4096) return onCpu;
    if (!networks.includes(network)) networks.push(network);
    return emits * onGpu(networks.indexOf(network), offsets.length - 1);
  });
}

test('a lost device is replaced, and a second loss within a minute moves the work to the CPU', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { runner, devices, onFallback } = await open();
  for (const pause of [0, 61_000]) {
    vi.setSystemTime(Date.now() + pause);
    const pending = [pathOn(runner), pathOn(runner)];
    devices.at(-1).destroy();
    expect(await Promise.all(pending)).toEqual([path, path]);
    expect(runner.status).toMatchObject({ name: 'webgpu', reason: 'hardware' });
  }
  expect(devices).toHaveLength(3);
  expect(onFallback).not.toHaveBeenCalled();

  devices.at(-1).destroy();
  expect(await pathOn(runner)).toEqual(path);
  expect(runner.status).toMatchObject({ name: 'wasm', problem: { code: 'backends.deviceLost' } });
  expect(onFallback).toHaveBeenCalledExactlyOnceWith(runner.status);
});

test('a refused device gives way to the CPU', async () => {
  const { runner } = await open({ refuses: true });
  expect(runner.status).toMatchObject({ name: 'wasm', problem: { code: 'backends.deviceRefused' } });
});

test('the fastest shape for each size of batch is measured after the first result, and only once', async () => {
  fakeTimes((network, sentences) => (network === (sentences < 64 ? 1 : 3) ? 1 : 2) * sentences, 100);
  const { runner, stored } = await open();
  expect(await pathOn(runner)).toEqual(path);
  expect(probe.timeNetwork).not.toHaveBeenCalled();

  while (stored.size === 0) expect(await pathOn(runner)).toEqual(path);
  await runner.tune();
  expect(stored.get(tuningKey('Test GPU', model)).tiling).toEqual([
    { sentences: 1, shape: 'singleResident' },
    { sentences: 23, shape: 'four' },
  ]);
  expect(await pathOn(runner)).toEqual(path);
  expect(runner.status.name).toBe('webgpu');

  vi.mocked(probe.timeNetwork).mockClear();
  const next = await open({ stored });
  await next.runner.tune();
  expect(probe.timeNetwork).not.toHaveBeenCalled();
  expect(await pathOn(next.runner)).toEqual(path);
});

test('`auto` leaves a GPU that measures slower than the CPU and says so, while `webgpu` stays', async () => {
  fakeTimes(() => 128, 64);
  const { runner, onFallback, stored } = await open();
  await runner.tune();
  const fault = 'This GPU measured slower than the CPU: 2,000 characters a second against 4,000.';
  expect(runner.status).toMatchObject({ name: 'wasm', reason: 'slower', fault });
  expect(onFallback).toHaveBeenCalledExactlyOnceWith(runner.status);
  expect(await pathOn(runner)).toEqual(path);

  expect((await open({ stored })).runner.status).toMatchObject({ name: 'wasm', reason: 'slower' });
  expect((await open({ stored, backend: 'webgpu' })).runner.status.name).toBe('webgpu');
});

test.each([
  ['is old', { measuredAt: 0, speeds: { gpu: 1, cpu: 2 } }],
  ['names an unknown shape', { measuredAt: Date.now(), speeds: { gpu: 2, cpu: 1 } }],
  ['is damaged', {}],
])('a stored tuning that %s is passed over', async (_, tuning) => {
  const stored = new Map([
    [tuningKey('Test GPU', model), { tiling: [{ sentences: 1, shape: 'x' }], ...tuning }],
  ]);
  const { runner } = await open({ stored });
  expect(await pathOn(runner)).toEqual(path);
  expect(runner.status.name).toBe('webgpu');
});

test('disposing ends a measurement, and stores nothing', async () => {
  const { runner, stored } = await open();
  const tuning = runner.tune();
  runner.dispose();
  await tuning;
  expect(stored.size).toBe(0);
});
