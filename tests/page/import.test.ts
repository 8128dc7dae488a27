import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { readModel } from '../../src/model/file.ts';
import { filesIn, fixture } from '../support/import.ts';
import {
  alerts,
  button,
  drop,
  expectMarks,
  marks,
  openWithKnownModels,
  shownText,
  textBox,
  untilSaved,
} from '../support/page.ts';

const TEXT = '王芳去了昆明。';
const NAMES = ['王芳 PER 0-2', '昆明 LOC 4-6'];

async function open() {
  const page = await openWithKnownModels();
  await textBox(page).fill(TEXT);
  return page;
}
const expectAlert = (page: Page, cause: string) =>
  expect.poll(() => alerts(page)).toContainEqual(expect.stringContaining(cause));
const sourceOf = (page: Page, setting: string) =>
  page.locator(`[data-setting=${setting}]`).getAttribute('data-source');

test.each(['tf1-tutorial', 'keras2-zip', 'onnx-lstm', 'tf1-coupled'])(
  '%s runs as soon as it is dropped',
  async (name) => {
    const page = await open();
    await drop(page, fixture(name));
    await expectMarks(page, NAMES);
    expect(await alerts(page)).toEqual([]);
  },
);

test('asks for each missing part, takes pasted tags, and gives the model file', async () => {
  const page = await open();
  const files = fixture('torch-state');
  await drop(page, { 'model.pth': files['model.pth'] });
  await expectAlert(page, 'The vocabulary is missing');
  await drop(page, { 'chars.txt': files['vocab.txt'] });
  await expect.poll(() => alerts(page)).toEqual([expect.stringContaining('The tags are missing')]);
  await page.getByLabel('Tag names').fill('tags = ["O", "B-PER", "I-PER"]');
  await expectAlert(page, 'Expected 7 tags, got 3');
  await page
    .getByLabel('Tag names')
    .fill('tags = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG"]');
  await expectMarks(page, NAMES);

  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, /^Download/).click()]);
  expect(readModel(readFileSync(await saved.path())).tags).toHaveLength(7);
  await untilSaved(page);
  await page.reload();
  await expectMarks(page, NAMES);
});

test('a changed setting takes effect at once, and leaves one model in the list', async () => {
  const page = await open();
  await drop(page, fixture('tf1-tutorial'));
  await expectMarks(page, NAMES);
  expect(await sourceOf(page, 'forgetBias')).toBe('assumed');
  await page.getByLabel('Sign of the CRF').selectOption('minimise');
  await expect.poll(() => sourceOf(page, 'sign')).toBe('chosen');
  await expect.poll(() => marks(page)).not.toEqual(NAMES);
  await button(page, 'Reset').click();
  await expectMarks(page, NAMES);
  await page.locator('[data-model]').click();
  await expect
    .poll(() => page.getByRole('group', { name: 'For entities' }).getByRole('radio').count())
    .toBe(2);
});

test('ranks settings on labelled sentences, and shows the share of unknown characters', async () => {
  const page = await open();
  const { 'vocab.txt': vocab, ...files } = fixture('torch-state');
  const shifted = Buffer.from(vocab)
    .toString()
    .split('\n')
    .filter((token) => token.length === 1)
    .slice(0, -1);
  await drop(page, { ...files, 'vocab.txt': shifted.join('\n') });
  await page.getByLabel('Labelled sentences').fill('李明/PER 在/O 南京大学/ORG 工作。/O');
  await button(page, 'Rank').click();
  const best = page.getByRole('row').filter({ hasText: '100.0' }).first();
  expect(await best.innerText()).toContain('Id of the first token: 2');
  await best.getByRole('button').click();
  await expectMarks(page, NAMES);
  await textBox(page).fill('王芳喜欢');
  await page.getByText(/^50\.0% of your text is unknown/).waitFor();
});

test('a damaged checkpoint is explained, and the text and the model stay', async () => {
  const page = await open();
  await drop(page, fixture('tf1-tutorial'));
  await expectMarks(page, NAMES);
  await drop(page, { 'cut.pth': fixture('torch-state')['model.pth'].subarray(0, 2000) });
  await expectAlert(page, 'cut.pth: The file is truncated');
  expect([await shownText(page), await marks(page)]).toEqual([TEXT, NAMES]);
});

test('a second checkpoint of the same name is another model, with its own settings, also when its tables come first', async () => {
  const page = await open();
  await drop(page, fixture('torch-state'));
  await expectMarks(page, NAMES);
  await page.getByLabel('Sign of the CRF').selectOption('minimise');
  await expect.poll(() => marks(page)).not.toEqual(NAMES);

  const { 'model.safetensors': weights, ...tables } = fixture('safetensors');
  await drop(page, tables);
  await drop(page, { 'model.pth': weights });
  await expectMarks(page, NAMES);
  expect(await sourceOf(page, 'sign')).toBe('inferred');
  await page.locator('[data-model]').click();
  const models = page.getByRole('group', { name: 'For entities' }).getByRole('radio');
  await expect.poll(() => models.count()).toBe(3);
  await models.nth(1).click();
  await expect.poll(() => marks(page)).not.toEqual(NAMES);
});

test.each(['notes.txt', 'HSK vocabulary notes.txt'])(
  '%s opens as text after a failed import',
  async (name) => {
    const page = await open();
    await drop(page, { 'cut.pth': fixture('torch-state')['model.pth'].subarray(0, 2000) });
    await expectAlert(page, 'truncated');
    await drop(page, { [name]: '李明在南京大学工作。' });
    await expect.poll(() => shownText(page)).toBe('李明在南京大学工作。');
  },
);

test('a vocabulary that looks stale replaces no model until the user vouches for it', async () => {
  const page = await open();
  await drop(page, fixture('tf1-tutorial'));
  await expectMarks(page, NAMES);
  await drop(page, filesIn('tests/fixtures/faults/checkpoints/stale-vocabulary'));
  await expectAlert(page, 'may come from another run');
  await button(page, /It is the right vocabulary/).click();
  await expectAlert(page, 'tag_map lists 4');
  expect(await marks(page)).toEqual(NAMES);
});
