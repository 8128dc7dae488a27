import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { readModel } from '../../src/model/file.ts';
import { openPage, type PageOptions } from '../support/browser.ts';
import { alerts, button, expectMarks, openWithKnownModels, textBox } from '../support/page.ts';
import { openPanel } from '../support/panels.ts';
import { jsonLines, toyCorpus } from '../train/corpus.ts';

const untilState = (page: Page, state: string) => page.locator(`[data-training=${state}]`).waitFor();
const stepOf = async (page: Page) => Number(await page.locator('[data-training]').getAttribute('data-step'));

async function trainFromScratch(numbers: Record<string, number>, options?: PageOptions) {
  const page = await openWithKnownModels(options);
  await textBox(page).fill('王芳明天去杭州。');
  await openPanel(page, 'Train');
  const buffer = Buffer.from(jsonLines(toyCorpus(60)));
  await page
    .locator('[data-panel] input[multiple]')
    .setInputFiles({ name: 'toy.jsonl', mimeType: '', buffer });
  await page.getByRole('radio', { name: 'Scratch' }).check();
  await page.getByText('Settings', { exact: true }).click();
  const all = { 'Embedding width': 8, 'LSTM units': 8, 'Learning rate': 0.03, Dropout: 0.1, ...numbers };
  for (const [label, value] of Object.entries(all)) await page.getByLabel(label).fill(String(value));
  await button(page, 'Start training').click();
  return page;
}

test.each([
  ['WASM', {}],
  ['WebGPU', { webgpu: true, query: '?backend=webgpu' }],
])('trains on %s, shows its progress on the text, and gives an ordinary model', async (backend, options) => {
  const page = await trainFromScratch({ Epochs: 5 }, options);
  await untilState(page, 'finished');
  expect(await page.locator('[data-training]').innerText()).toContain(backend);
  expect(await page.locator('[data-sample] span').allTextContents()).toEqual(['王芳', '杭州']);
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  expect(readModel(readFileSync(await saved.path())).tags).toEqual(['O', 'B-LOC', 'I-LOC', 'B-PER', 'I-PER']);
  await button(page, 'Use this model').click();
  await expectMarks(page, ['王芳 PER 0-2', '杭州 LOC 5-7']);
});

test('pauses, resumes after a reload, and stops with the best model', async () => {
  const page = await trainFromScratch({ Epochs: 1000, 'LSTM units': 64 });
  await expect.poll(() => stepOf(page)).toBeGreaterThan(30);
  await button(page, 'Pause').click();
  await untilState(page, 'paused');
  const step = await stepOf(page);

  await page.reload();
  await button(page, 'Show').click();
  await untilState(page, 'paused');
  expect(await stepOf(page)).toBe(step);
  await button(page, 'Resume').click();
  await expect.poll(() => stepOf(page)).toBeGreaterThan(step);
  await button(page, 'Stop and keep the best').click();
  await untilState(page, 'finished');
  expect(await button(page, 'Use this model').isEnabled()).toBe(true);
});

test('a diverging run stops with advice', async () => {
  const page = await trainFromScratch({ 'Learning rate': 500 });
  await expect.poll(() => alerts(page)).toEqual([expect.stringContaining('lower learning rate')]);
});

test.each([
  ['alone', false],
  ['as whole labels, once the user has checked them', true],
])('fine-tunes the bundled model on corrections %s', async (_, checked) => {
  const page = await openPage();
  await textBox(page).fill('王芳最支持的球队是北京。');
  await page.locator('mark[data-type=LOC]').last().click();
  await button(page, 'organisation').click();
  await openPanel(page, 'Train');
  await page.getByText('1 correction in 1 sentence').waitFor();
  await page.getByRole('switch', { name: /checked each/ }).setChecked(checked);
  await button(page, 'Start fine-tuning').click();
  await untilState(page, 'finished');
  const labels = await page.$$eval('[data-sample] span', (all) =>
    all.map((s) => s.textContent + s.dataset.label),
  );
  expect(labels).toEqual(expect.arrayContaining(['王芳person', '北京organisation']));
});
