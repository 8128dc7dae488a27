import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { openWithKnownModels } from '../support/page.ts';

async function startMeasuring(options) {
  const page = await openPage(options);
  await page.locator('mark').first().waitFor();
  await page.getByRole('button', { name: 'More' }).click();
  await page.getByText('Speed test').click();
  await page.getByRole('button', { name: 'Measure this device' }).click();
  return page;
}

test('measures the CPU and checks its parity where there is no GPU', async () => {
  const page = await startMeasuring({ permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('button', { name: 'Copy the results' }).click();
  await page.getByText('The results are on the clipboard.').waitFor();
  const report = await page.evaluate(() => navigator.clipboard.readText());
  expect(report).toMatch(
    /One sentence \| [1-9][\d,]* \|\s+\| 64 sentences \| [1-9][\d,]* \|\s+.*bulk \| [1-9]/,
  );
  expect(await page.getByText('WASM on CPU, relaxed SIMD agrees with the reference.').count()).toBe(1);
  expect(await page.getByText('only the CPU is measured').count()).toBe(1);
});

test('checks WebGPU too, and keeps the figures so far when stopped', async () => {
  const page = await startMeasuring({ webgpu: true });
  await page.getByText(/WebGPU on .* agrees with the reference/).waitFor();
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByRole('button', { name: 'Measure this device' }).waitFor();
  expect(
    await page.getByRole('row', { name: 'One sentence' }).getByRole('cell').first().textContent(),
  ).toMatch(/^[1-9]/);
});

test('tunes a GPU once, and keeps the result for the next visit', async () => {
  const page = await openWithKnownModels({ webgpu: true, query: '?backend=webgpu' });
  const tunings = () =>
    page.evaluate(async () => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const records = (await done(indexedDB.open('zhuanming'))).transaction('records').objectStore('records');
      return done(records.getAll(IDBKeyRange.bound('setting:tuning:', 'setting:tuning;')));
    });
  await expect.poll(tunings, { timeout: 90_000 }).toMatchObject([{ tiling: expect.any(Array) }]);
  const measured = await tunings();

  await page.reload();
  await page.locator('mark').first().waitFor();
  await page.locator('[data-backend=webgpu]').waitFor();
  expect(await tunings()).toEqual(measured);
});
