import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { runNetwork, TAGGING_OUTPUTS } from '../../src/backends/probe.ts';
import { createBackend } from '../../src/backends/select.ts';
import { initialState } from '../../src/backends/training/parameters.ts';
import { createWebGpuBackend } from '../../src/backends/webgpu/index.ts';
import { Job } from '../../src/backends/webgpu/job.ts';
import { openWatched, requestAdapter } from '../support/gpu.ts';
import { randomBatch, randomModel } from '../support/models.ts';
import { decodeAll, expectAgreement, storedAsInt8, withNetwork } from './agreement.ts';
import { altered, asHardware } from './drivers.ts';

const model = randomModel();
const batch = randomBatch(model, [5, 9, 2]);

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test("asks for no more memory than WebGPU's default limits, and refuses a batch beyond them", async () => {
  const { backend, device } = await openWatched();
  expect(device.limits.maxStorageBufferBindingSize).toBe(2 ** 27);
  expect(device.limits.maxComputeWorkgroupStorageSize).toBe(2 ** 14);
  expect(device.limits.maxStorageBuffersPerShaderStage).toBe(8);

  const wide = randomModel({ units: [128], channels: ['token', 'bigram'] });
  const network = await backend.load(wide);
  expect(() => network.emit(randomBatch(wide, [40_000]))).toThrow(
    "157 MiB is over WebGPU's limit of 128 MiB",
  );
  await expectAgreement(network, wide, randomBatch(wide, [5, 9, 2]));
});

test('gives each of a few sentences workgroups of its own on a hardware GPU, in ten dispatches', async () => {
  const backend = await createWebGpuBackend(asHardware(await requestAdapter()));
  onTestFinished(() => backend.dispose());
  const likeBundled = randomModel({ channels: ['token', 'bigram', 'wordList'], units: [8, 8] });
  const network = await backend.load(likeBundled);
  const dispatch = vi.spyOn(Job.prototype, 'dispatch');
  await runNetwork(network, randomBatch(likeBundled, Array(7).fill(5)), TAGGING_OUTPUTS);
  const dispatches = dispatch.mock.calls.map(([{ label }, , , groups, depth]) => [label, groups * depth]);
  expect(dispatches).toHaveLength(10);
  expect(dispatches.filter(([label]) => label === 'lstm')).toEqual([
    ['lstm', 14],
    ['lstm', 14],
  ]);
});

test('keeps int8 weights packed on the device', async () => {
  const bytesOf = async (model) => {
    const { backend, alive } = await openWatched();
    await backend.load(model);
    return [...alive].reduce((bytes, { size }) => bytes + size, 0);
  };
  const shape = { units: [64, 64], vocabulary: 4 };
  expect(await bytesOf(storedAsInt8(randomModel(shape)))).toBeLessThan(
    0.3 * (await bytesOf(randomModel(shape))),
  );
});

test('takes an adapter of the compatibility level, whose workgroups may hold only 128 threads', async () => {
  const limits = { maxComputeInvocationsPerWorkgroup: 128, maxComputeWorkgroupSizeX: 128 };
  const adapter = await requestAdapter({ featureLevel: 'compatibility' });
  async function requestDevice(descriptor) {
    // An implementation without that level gives a core device, whose limits are higher.
    return altered(await adapter.requestDevice(descriptor), {
      limits: { ...limits, maxStorageBufferBindingSize: 2 ** 27 },
    });
  }
  const only = ({ featureLevel }) =>
    featureLevel === 'compatibility' ? altered(adapter, { limits, requestDevice }) : null;
  const backend = await createBackend('webgpu', async () => ({
    requestAdapter: async (options) => only(options),
  }));
  onTestFinished(() => backend.dispose());

  const wide = randomModel({ units: [136] });
  await expectAgreement(await backend.load(wide), wide, randomBatch(wide, [5, 9, 2]));
  await backend.train(wide, initialState(wide));
  await expect(backend.load(randomModel({ tags: 129 }))).rejects.toThrow('workgroups of 129 threads');
});

test('reads every output back through one buffer', async () => {
  const { backend, alive } = await openWatched();
  await decodeAll(await backend.load(model), batch);
  expect([...alive].filter((buffer) => buffer.usage & 1)).toHaveLength(1);
});

test('reuses its buffers, and destroys them with the model', async () => {
  const { backend, alive } = await openWatched();
  await withNetwork(backend, model, async (network) => {
    await decodeAll(network, batch);
    const count = alive.size;
    for (let edit = 0; edit < 50; edit++) await decodeAll(network, randomBatch(model, [5, 9, 2], edit));
    expect(alive.size).toBe(count);
    network.emit(batch);
  });
  await expect(backend.load(randomModel({ cell: 'coupledLstm' }))).rejects.toThrow('coupled-gate');
  await withNetwork(backend, model, async () => {});
  expect(alive.size).toBe(0);
});

test('rejects when the model is disposed mid-run', async () => {
  const { backend, alive } = await openWatched();
  const network = await backend.load(model);
  const pending = decodeAll(network, batch);
  network.dispose();
  await expect(pending).rejects.toThrow('disposed');
  expect(alive.size).toBe(0);
});

test('rejects when the device is lost, mid-run and after', async () => {
  const { backend, device } = await openWatched();
  const network = await backend.load(model);
  const pending = decodeAll(network, randomBatch(model, [2000]));
  device.destroy();
  await expect(pending).rejects.toThrow('device was lost');
  await expect(decodeAll(network, batch)).rejects.toThrow('device was lost');
  await expect(backend.load(model)).rejects.toThrow('device was lost');
});

test("rejects a shader that does not compile, with the compiler's message", async () => {
  const { backend, device, alive } = await openWatched();
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = ({ code }) => create({ code: code.replace('o * safeTanh', 'o * misspelt') });
  await expect(backend.load(model)).rejects.toThrow(/lstm shader failed to compile.*misspelt/s);
  expect(alive.size).toBe(0);
});

test('rejects, and gives no zeros, after a command that the GPU refused', async () => {
  const { backend, device } = await openWatched();
  const network = await backend.load(model);
  const create = device.createBindGroup.bind(device);
  vi.spyOn(device, 'createBindGroup').mockImplementationOnce((group) => create({ ...group, entries: [] }));
  await expect(decodeAll(network, batch)).rejects.toThrow('The GPU refused a command');
});

test('rejects when the GPU runs out of memory, on loading and on decoding', async () => {
  const { backend, device } = await openWatched();
  const network = await backend.load(model);
  // No test can afford to fill a GPU, so the scope that would report it does so regardless.
  const scopes: GPUErrorFilter[] = [];
  const [push, pop] = [device.pushErrorScope.bind(device), device.popErrorScope.bind(device)];
  device.pushErrorScope = (filter) => (scopes.push(filter), push(filter));
  device.popErrorScope = () => {
    const error = scopes.pop() === 'out-of-memory' ? { message: 'no room' } : null;
    return pop().then(() => error);
  };
  await expect(decodeAll(network, batch)).rejects.toThrow('The GPU is out of memory: no room');
  await expect(backend.load(model)).rejects.toThrow('The GPU is out of memory: no room');
});

test('nudges Firefox with empty submits only while it waits', async () => {
  const { backend, device } = await openWatched();
  const network = await backend.load(model);
  vi.stubGlobal('navigator', { userAgent: 'Mozilla/5.0 Gecko/20100101 Firefox/147.0' });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const submit = vi.spyOn(device.queue, 'submit');
  const pending = decodeAll(network, batch);
  vi.advanceTimersToNextTimer();
  expect(submit).toHaveBeenLastCalledWith([]);
  await pending;
  await vi.waitFor(() => expect(vi.getTimerCount()).toBe(0));
});
