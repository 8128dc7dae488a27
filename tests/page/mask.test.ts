import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { writeModel } from '../../src/model/file.ts';
import { openPage } from '../support/browser.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { fixture, leaksIn, partsOf } from '../support/masking.ts';
import { button, drop, expectText, openWithKnownModels, selectWords, textBox } from '../support/page.ts';
import { openPanel } from '../support/panels.ts';
import { unzipSync } from 'fflate';

/** Finds the fixtures' names, takes 大理 for a place, and gives 杰 a chance in 500 of being a person. */
function model() {
  const tags = (type: string, ...names: string[]) =>
    names.flatMap((name) => [...name].map((character, i) => [character, `${i ? 'I' : 'B'}-${type}`]));
  const favoured = [
    ['杰', 'B-PER'],
    ...tags('PER', '王芳', '李明', '张伟', '张强', '刘洋'),
    ...tags('LOC', '昆', '青年路', '大理'),
  ];
  const lookup = lookupModel(Object.fromEntries(favoured));
  const { data, cols } = lookup.inputs[0]!.embedding;
  data.set([1, 0.139], cols);
  const { weight } = lookup.dense[0]!;
  weight.data.set(weight.data.map((value) => 2 * value));
  return Buffer.from(writeModel(lookup));
}

async function save(page: Page, name: string | RegExp) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

const previewOf = (page: Page) => page.locator('[data-preview] p').allTextContents();

it('masks a dropped folder after one preview, and restores an answer from the key', async () => {
  const page = await openPage({
    prepare: (page) =>
      page.context().route('**/models/ner.safetensors', (route) => route.fulfill({ body: model() })),
  });
  await openPanel(page, 'Mask');
  await button(page, 'Choose a folder').waitFor();
  await drop(page, {
    '王芳的信.txt': '王芳去大理找杰，电话13800138000。\n阿山也在，2020年1月2日。\n',
    'judgment.docx': fixture('judgment.docx'),
    'customers.xlsx': fixture('customers.xlsx'),
    'people.csv': '姓名,单位\n박지훈,云杉\n',
    'wrapped.pdf': readFileSync('tests/fixtures/documents/wrapped.pdf'),
    'old.txt': Uint8Array.of(0xcd, 0xf5, 0xb7, 0xbc),
    'bad.docx': 'not a package',
    '~$dgment.docx': 'a lock',
  });
  await expect
    .poll(() => previewOf(page))
    .toEqual(['[PER1]去[LOC1]找杰，电话[PHONE1]。', '阿山也在，2020年1月2日。']);
  await button(page, 'GB18030 / GBK 王芳').click();
  await expect
    .poll(() => page.getByRole('alert').allTextContents())
    .toEqual([expect.stringContaining('bad.docx')]);

  // One key masks the likeliest near miss, and one spares a masked name.
  const options = page.getByRole('listbox').getByRole('option');
  expect(await options.first().innerText()).toMatch(/^杰/);
  await options.first().click();
  await page.keyboard.press('m');
  await page.getByRole('radio', { name: /^Masked/ }).check();
  await page.getByRole('button', { name: '[PER1]的信.txt' }).click();
  await page.locator('[data-preview]').getByText('[LOC1]').click();
  await page
    .locator('[data-preview]')
    .getByText('阿山')
    .evaluate((line) => getSelection()!.setBaseAndExtent(line.firstChild!, 0, line.firstChild!, 2));
  await page.locator('[data-preview]').press('m');
  await page.locator('input[value=DATE]').check();
  await page.getByText('Columns', { exact: true }).click();
  await page.getByRole('combobox', { name: '单位' }).selectOption('ORG');
  const letter = ['[PER1]去大理找[PER2]，电话[PHONE1]。', '[PER3]也在，[DATE1]。'];
  await expect.poll(() => previewOf(page)).toEqual(letter);

  const zip = await save(page, 'Save 6 copies');
  const [copies, texts] = [unzipSync(zip.buffer), partsOf(zip.buffer)];
  expect(Object.keys(copies)).toEqual([
    '[PER1]的信.txt',
    'judgment.docx',
    'customers.xlsx',
    'people.csv',
    'wrapped.txt',
    'old.txt',
  ]);
  expect(texts['[PER1]的信.txt']).toBe(`${letter.join('\n')}\n`);
  expect(texts['people.csv']).toMatch(/^姓名,单位\n\[PER\d+],\[ORG\d+]\n$/);
  expect(texts['old.txt']).toBe('[PER1]');
  expect([...leaksIn(copies['judgment.docx']!), ...leaksIn(copies['customers.xlsx']!)]).toEqual([]);

  const key = await save(page, 'Save the names and key');
  expect(key.buffer.toString()).toMatch(
    /^\ufeffplaceholder,name,type.*\r\n\[PER1],王芳,PER,,\d+,王芳的信.txt; judgment.docx; /,
  );
  await page.reload();
  await openPanel(page, 'Mask');
  await page.getByRole('radio', { name: 'Restore' }).check();
  await page.locator('[data-panel] input[type=file]').setInputFiles({ ...key, mimeType: 'text/csv' });
  await page
    .getByRole('textbox', { name: 'Text with placeholders' })
    .fill('请【PER1】拨打[PHONE1]找[PER3]。');
  await expect
    .poll(() => page.getByRole('textbox', { name: 'With the names back' }).inputValue())
    .toBe('请王芳拨打13800138000找阿山。');
});

it('masks the file behind an open document in its own format, with the names that the user marked', async () => {
  const page = await openWithKnownModels();
  await drop(page, { 'a.txt': '阿强和李明\r\n' });
  await expectText(page, '阿强和李明\n');
  await selectWords(page, '阿强');
  await button(page, 'person').click();
  await openPanel(page, 'Mask');
  await button(page, 'Use the open file, in its own format').click();
  await expect.poll(() => previewOf(page)).toEqual(['[PER1]和[PER2]']);
  expect((await save(page, 'Save the copy')).buffer.toString()).toBe('[PER1]和[PER2]\r\n');
});

it('masks the open text, spares a name with one key, and saves the index as a table', async () => {
  const page = await openWithKnownModels();
  await textBox(page).fill('李明在北京。\n李 明走了。');
  await openPanel(page, 'Index');
  await page.getByText('2 distinct, 3 mentions').waitFor();
  expect((await save(page, 'Save as a table')).buffer.toString()).toMatch(
    /\r\n李明,PER,李 明,2,.*lines 1–2,/,
  );

  await openPanel(page, 'Mask');
  await button(page, 'Use the open text').click();
  await page.getByRole('radio', { name: 'Masked 2' }).check();
  await page.getByRole('option', { name: /^北京/ }).click();
  await page.keyboard.press('s');
  await expect.poll(() => previewOf(page)).toEqual(['[PER1]在北京。', '[PER1]走了。']);
  expect((await save(page, 'Save the copy')).buffer.toString()).toBe('[PER1]在北京。\n[PER1]走了。\n');
});
