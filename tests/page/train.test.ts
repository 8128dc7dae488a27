import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { createTagger } from '../../src/library/node.ts';
import { readModel, writeModel } from '../../src/model/file.ts';
import type { PageOptions } from '../support/browser.ts';
import { alerts, button, expectMarks, openWithKnownModels, selectWords, textBox } from '../support/page.ts';
import { openPanel } from '../support/panels.ts';
import { openWithToyModel } from '../support/toy-page.ts';
import { jsonLines, toyCorpus } from '../train/corpus.ts';

const untilState = (page: Page, state: string) => page.locator(`[data-training=${state}]`).waitFor();
const stepOf = async (page: Page) => Number(await page.locator('[data-training]').getAttribute('data-step'));

const fileOf = (texts) => ({ name: 'toy.jsonl', mimeType: '', buffer: Buffer.from(jsonLines(texts)) });
const TINY_NUMBERS = { 'Embedding width': 8, 'LSTM units': 8, 'Learning rate': 0.03, Dropout: 0.1 };

async function fillNumbers(page: Page, numbers: Record<string, number>) {
  for (const [label, value] of Object.entries(numbers)) await page.getByLabel(label).fill(String(value));
}

async function downloaded(page: Page) {
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  return readModel(readFileSync(await saved.path()));
}

async function trainFromScratch(numbers: Record<string, number>, options?: PageOptions) {
  const page = await openWithKnownModels(options);
  await textBox(page).fill('王芳明天去杭州。');
  await openPanel(page, 'Train');
  await page.locator('[data-panel] input[multiple]').setInputFiles(fileOf(toyCorpus(60)));
  await page.getByRole('radio', { name: 'Scratch' }).check();
  await page.getByText('Settings', { exact: true }).click();
  await fillNumbers(page, { ...TINY_NUMBERS, ...numbers });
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
  expect((await downloaded(page)).tags).toEqual(['O', 'B-LOC', 'I-LOC', 'B-PER', 'I-PER']);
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

test('a second tab shows that the run is going on elsewhere, and offers it once it has paused', async () => {
  const page = await trainFromScratch({ Epochs: 1000 });
  await expect.poll(() => stepOf(page)).toBeGreaterThan(0);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await openPanel(other, 'Train');
  await untilState(other, 'elsewhere');
  expect(await other.getByText(/Resume|unfinished/).count()).toBe(0);

  await button(page, 'Pause').click();
  await untilState(page, 'paused');
  await untilState(other, 'paused');
  expect(await stepOf(other)).toBe(await stepOf(page));
  await button(other, 'Resume').click();
  await untilState(page, 'elsewhere');
});

test('the preview is the model that you get, where the best epoch is not the last', async () => {
  const page = await openWithKnownModels();
  await textBox(page).fill('王芳明天去杭州。');
  await openPanel(page, 'Train');
  await page.locator('[data-panel] input[multiple]').setInputFiles(fileOf(toyCorpus(60)));
  await page.getByRole('radio', { name: 'Scratch' }).check();
  await page.getByText('Settings', { exact: true }).click();
  // A dev set that contradicts the training text is served best by an early epoch.
  const dev = [{ text: '王芳明天去杭州。', spans: [{ start: 2, end: 4, type: 'PER' }] }];
  await page.getByRole('group', { name: 'Dev set' }).locator('input').setInputFiles(fileOf(dev));
  await fillNumbers(page, { ...TINY_NUMBERS, 'Learning rate': 0.004, Epochs: 30 });
  await button(page, 'Start training').click();
  await untilState(page, 'finished');
  await page.getByText('No F1: the dev set has only 1 span.').waitFor();

  const model = await downloaded(page);
  expect(model.card.training.steps).toBeLessThan(await stepOf(page));
  const tagger = await createTagger({ model: writeModel(model), backend: 'wasm' });
  const names = (await tagger.tag('王芳明天去杭州。')).entities.map(({ text }) => text);
  expect(names).not.toEqual(['王芳', '杭州']);
  expect(await page.locator('[data-sample] span').allTextContents()).toEqual(names);
});

test('a run from scratch and a fine-tuning each have their own rate', async () => {
  const page = await openWithKnownModels();
  await openPanel(page, 'Train');
  await page.getByText('Settings', { exact: true }).click();
  const rate = page.getByLabel('Learning rate');
  await page.getByRole('radio', { name: 'Scratch' }).check();
  await rate.fill('0.5');
  await page.getByRole('radio', { name: 'ner' }).check();
  expect(await rate.inputValue()).toBe('');
  await page.getByRole('radio', { name: 'Scratch' }).check();
  expect(await rate.inputValue()).toBe('0.5');
});

test('fine-tuning from the Words view tunes the entity model, learns all five corrections, and names each model apart', async () => {
  const page = await openWithToyModel();
  const people = ['李明', '王芳', '赵敏', '刘洋', '陈小雨'];
  await textBox(page).fill(people.map((name) => `${name}在杭州教书。`).join('\n'));
  for (const name of people) {
    await page.locator('mark[data-type=PER]', { hasText: name }).waitFor();
    await selectWords(page, name);
    await button(page, 'place').click();
  }
  await page.getByRole('radio', { name: 'Words' }).check();
  await page.locator('[data-model=words], [data-model=lookup]').waitFor();

  await openPanel(page, 'Train');
  await page.getByText('5 corrections').waitFor();
  await page.getByText('Settings', { exact: true }).click();
  await fillNumbers(page, { 'Learning rate': 0.03 });
  await button(page, 'Start fine-tuning').click();
  await untilState(page, 'finished');
  expect(await page.locator('[data-training]').innerText()).toMatch(/ner-tuned, from ner · 5 sentences ·/);
  expect(await page.locator('[data-figure=learnt]').textContent()).toBe('5 of 5');
  expect(await page.locator('[data-change=retyped] b').allTextContents()).toEqual(people);
  expect((await downloaded(page)).tags).toContain('B-LOC');
  await button(page, 'Use this model').click();
  await page.locator('[data-model=ner-tuned]').waitFor();

  await openPanel(page, 'Train');
  await button(page, 'New run').click();
  await button(page, 'Discard').click();
  await button(page, 'Start fine-tuning').click();
  await button(page, 'Use this model').click();
  await page.locator('[data-model=ner-tuned-2]').waitFor();
});

test('a type that plainly matches an old one is asked about before the run', async () => {
  const page = await openWithToyModel();
  await openPanel(page, 'Train');
  const file = fileOf(toyCorpus(20));
  const buffer = Buffer.from(file.buffer.toString().replaceAll('PER', 'NAME'));
  await page.locator('[data-panel] input[multiple]').setInputFiles({ ...file, buffer });
  await button(page, 'Start fine-tuning').click();
  await expect.poll(() => alerts(page)).toEqual([expect.stringContaining('NAME looks like PER')]);
  await button(page, 'Treat NAME as PER').click();
  await untilState(page, 'finished');
  expect((await downloaded(page)).card.types).toEqual(['LOC', 'PER']);
});
