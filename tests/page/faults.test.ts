import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { writeModel } from '../../src/model/file.ts';
import { openPage, servePage } from '../support/browser.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { shownText, textBox } from '../support/page.ts';

const PLACES = writeModel(lookupModel({ 南: 'B-LOC', 京: 'I-LOC' }));
const PEOPLE = writeModel(lookupModel({ 王: 'B-PER', 芳: 'I-PER' }));
const TEXT = '王芳在南京。';

/** Opens the page on a tiny model, with `patch` run at the top of each worker. Its `armed` turns true on `arm`. */
async function openPatched(
  patch: string,
  { webgpu = true, sendModel = (response) => response.end(PLACES) } = {},
) {
  const prelude = `let armed = false;
    const channel = new BroadcastChannel('test');
    channel.onmessage = () => { armed = true; channel.postMessage(globalThis.report?.() ?? 'armed'); };
    const around = (type, name, wrapper) => {
      const original = type.prototype[name];
      type.prototype[name] = function (...args) { return wrapper.call(this, original.bind(this), ...args); };
    };
    ${patch}`;
  const server = await servePage('dist/page', (request, response) => {
    if (request.url.endsWith('ner.safetensors')) return sendModel(response);
    const [worker] = /assets\/engine\.worker-.*\.js$/.exec(request.url) ?? [];
    if (!worker) return false;
    return response
      .setHeader('content-type', 'text/javascript')
      .end(`{${prelude}}\n${readFileSync(`dist/page/${worker}`)}`);
  });
  onTestFinished(server.close);
  return openPage({ url: server.url, webgpu, query: webgpu ? '?backend=webgpu' : '' });
}

const arm = (page: Page) =>
  page.evaluate(
    () =>
      new Promise((resolve) =>
        Object.assign(new BroadcastChannel('test'), { onmessage: ({ data }) => resolve(data) }).postMessage(
          '',
        ),
      ),
  );
const backend = (page: Page) => page.locator('[data-backend]').first().getAttribute('data-backend');
const marks = (page: Page) =>
  page
    .locator('mark[data-type]')
    .evaluateAll((all) => all.map(({ dataset }) => `${dataset.type} ${dataset.start}`));
const swapModel = (page: Page, model: Uint8Array) =>
  page
    .locator('input[type=file]')
    .first()
    .setInputFiles({ name: 'model.safetensors', mimeType: '', buffer: Buffer.from(model) });

async function expectTagged(page: Page, text = TEXT, expected = ['LOC 3']) {
  await textBox(page).fill(text);
  await expect.poll(() => marks(page)).toEqual(expected);
  expect(await shownText(page)).toBe(text);
}

test.each([
  [
    'the device is lost mid-run',
    `around(GPUDevice, 'createCommandEncoder', function (create, ...args) {
    if (armed) queueMicrotask(() => this.destroy());
    return create(...args);
  })`,
  ],
  [
    'the GPU runs out of memory',
    `around(GPUDevice, 'popErrorScope', (pop) =>
    pop().then((error) => (armed ? new GPUOutOfMemoryError('out of memory') : error)))`,
  ],
])('when %s, the work finishes on the CPU', async (_, patch) => {
  const page = await openPatched(patch);
  await expectTagged(page);
  expect(await backend(page)).toBe('webgpu');
  await arm(page);
  await expectTagged(page, `他说${TEXT}`, ['LOC 5']);
  await expect.poll(() => backend(page)).toBe('wasm');
});

test.each([
  ['fails to compile', `'oops ' + code`, /failed to compile/],
  ['gives wrong numbers', `code.replaceAll(/\\bexp\\(/g, 'exp2(')`, /self-check/],
])('a shader that %s is caught when the model loads', async (_, code, cause) => {
  const page = await openPatched(
    `around(GPUDevice, 'createShaderModule', (create, { code }) => create({ code: ${code} }))`,
  );
  await expectTagged(page);
  expect(await backend(page)).toBe('wasm');
  await page.locator('[data-backend]').first().click();
  await page.getByText(cause).first().waitFor();
});

test('a crashed worker is replaced, and its job runs again', async () => {
  const crash = `addEventListener('message', (event) => {
    if (!armed) return;
    event.stopImmediatePropagation();
    throw new Error('crash');
  })`;
  const page = await openPatched(crash, { webgpu: false });
  await expectTagged(page);
  await arm(page);
  await expectTagged(page, `他说${TEXT}`, ['LOC 5']);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a worker that cannot start is reported', async () => {
  const page = await openPatched(`throw new Error('no room')`, { webgpu: false });
  await expect.poll(() => page.getByRole('alert').innerText()).toMatch(/worker crashed/);
});

test.each([
  ['is refused', (response) => response.writeHead(503).end(), /answered 503/],
  ['is short', (response) => response.end(PLACES.subarray(0, -9)), /truncated/],
  [
    'breaks off',
    (response) => response.writeHead(200, { 'content-length': 9999 }).write('x', () => response.destroy()),
    /could not be downloaded/,
  ],
])('a model download that %s is reported, and the text is kept', async (_, sendModel, cause) => {
  const page = await openPatched('', { webgpu: false, sendModel });
  await textBox(page).fill(TEXT);
  await expect.poll(() => page.getByRole('alert').innerText()).toMatch(cause);
  await swapModel(page, PEOPLE);
  await expect.poll(() => marks(page)).toEqual(['PER 0']);
});

test('a model swapped while tagging leaves no result of the old one', async () => {
  const stall = `addEventListener('message', (event) => armed && event.stopImmediatePropagation())`;
  const page = await openPatched(stall, { webgpu: false });
  await expectTagged(page);
  await arm(page);
  await textBox(page).fill(`${TEXT}他说${TEXT}`);
  await swapModel(page, PEOPLE);
  await expect.poll(() => marks(page)).toEqual(['PER 0', 'PER 8']);
});

async function heapBytes(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  return (await session.send('Runtime.getHeapUsage')).usedSize;
}

test('a thousand edits leak no GPU buffers and no memory', async () => {
  const page = await openPatched(`const live = new Set();
    around(GPUDevice, 'createBuffer', (create, options) => { const buffer = create(options); live.add(buffer); return buffer; });
    around(GPUBuffer, 'destroy', function (destroy) { live.delete(this); destroy(); });
    globalThis.report = () => live.size;`);
  await expectTagged(page);
  const edit = (from: number, to: number) =>
    page.evaluate(
      async ([from, to]) => {
        const box = document.querySelector('[role=textbox]');
        for (let i = from; i < to; i++) {
          const lead = String.fromCodePoint(0x7000 + i).repeat(1 + (i % 2));
          const clipboardData = new DataTransfer();
          clipboardData.setData('text/plain', `${lead}南京`);
          box.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', ctrlKey: true, bubbles: true }));
          box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
          while (!document.querySelector(`mark[data-start="${lead.length}"]`))
            await new Promise((resolve) => setTimeout(resolve));
        }
      },
      [from, to],
    );

  await edit(0, 100);
  const [buffers, heap] = [await arm(page), await heapBytes(page)];
  await edit(100, 1100);
  expect(await backend(page)).toBe('webgpu');
  expect(await arm(page)).toBeLessThanOrEqual(2 * buffers); // pools grow with overlap, not with edits
  expect((await heapBytes(page)) - heap).toBeLessThan(3e6);
}, 300_000);

test('a hundred model swaps leave one worker, and no memory', async () => {
  const page = await openPatched('', { webgpu: false });
  await expectTagged(page);
  let heap = 0;
  for (let swap = 0; swap < 110; swap++) {
    if (swap === 10) heap = await heapBytes(page);
    await swapModel(page, swap % 2 ? PLACES : PEOPLE);
    await page.waitForFunction(
      (type) => document.querySelector(`mark[data-type=${type}]`) !== null,
      swap % 2 ? 'LOC' : 'PER',
    );
  }
  await expect.poll(() => page.workers().length).toBe(1);
  expect((await heapBytes(page)) - heap).toBeLessThan(3e6);
}, 300_000);
