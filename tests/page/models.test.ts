import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  alerts,
  button,
  drop,
  expectMarks,
  modelFile,
  openWithKnownModels,
  textBox,
  untilSaved,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

const [PLACES, PEOPLE] = [modelFile({ 杭: 'B-LOC', 州: 'I-LOC' }), modelFile({ 王: 'B-PER', 芳: 'I-PER' })];

/** Each row that can be chosen, with a star on the one in use. */
const rows = (page: Page) =>
  page.$$eval('[data-panel=model] label:has([name=model])', (labels) =>
    labels.map(
      (label) => label.querySelector('span span').textContent + (label.firstChild.checked ? '*' : ''),
    ),
  );

async function openWithModels(files: [string, Buffer][]) {
  const page = await openWithKnownModels();
  await textBox(page).fill('王芳从杭州到北京。');
  await openPanel(page, 'Model');
  for (const [index, [name, content]] of files.entries()) {
    await drop(page, { [name]: content });
    await expect.poll(async () => (await rows(page)).length).toBe(index + 2);
  }
  return page;
}

test('each model has one distinct name, with its date, which the user can change', async () => {
  const page = await openWithModels([
    ['ner.safetensors', PLACES],
    ['ner.safetensors', PEOPLE],
  ]);
  expect(await rows(page)).toEqual(['ner', 'ner-2', 'ner-3*']);
  expect(
    await page.getByRole('radio', { name: new RegExp(`^ner-2 .* ${new Date().getFullYear()}, `) }).count(),
  ).toBe(1);

  await drop(page, { 'renamed download.safetensors': PLACES });
  await expect.poll(() => rows(page)).toEqual(['ner', 'ner-2*', 'ner-3']);

  for (const old of ['ner-2', 'ner-3']) {
    await button(page, `Rename ${old}`).click();
    await page.getByLabel("Model's name").fill('我的模型');
    await page.keyboard.press('Enter');
  }
  await untilSaved(page);
  await page.reload();
  await openPanel(page, 'Model');
  await expect.poll(() => rows(page)).toEqual(['ner', '我的模型*', '我的模型-2']);
  await expectMarks(page, ['杭州 LOC 3-5']);
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Save this model').click()]);
  expect(readFileSync(await saved.path())).toEqual(PLACES);
});

test("a double-click on a model's bin removes that one, which can be undone", async () => {
  const page = await openWithModels([
    ['places.safetensors', PLACES],
    ['people.safetensors', PEOPLE],
  ]);
  await button(page, 'Remove places').dblclick();
  await untilSaved(page);
  expect(await rows(page)).toEqual(['ner', 'people*']);

  await button(page, 'Undo removing places').dblclick();
  await untilSaved(page);
  await page.reload();
  await openPanel(page, 'Model');
  await expect.poll(() => rows(page)).toEqual(['ner', 'places', 'people*']);
  await page.getByRole('radio', { name: /^places/ }).check();
  await expectMarks(page, ['杭州 LOC 3-5']);
});

test('the model in use stays, with the cause, while ner cannot be downloaded', async () => {
  const page = await openWithModels([['places.safetensors', PLACES]]);
  await page.route('**/models/ner.safetensors', (route) => route.fulfill({ status: 503 }));
  await button(page, 'Remove places').click();
  await expect.poll(() => alerts(page)).toEqual([expect.stringContaining('503')]);
  await expect.poll(() => rows(page)).toEqual(['ner', 'places*']);
  await expectMarks(page, ['杭州 LOC 3-5']);
});
