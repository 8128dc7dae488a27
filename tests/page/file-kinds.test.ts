import { expect, it } from 'vitest';
import { contentsOf, LABELLED_FILES, REFUSED_FILES, TEXT_FILES, UNLABELLED_FILES } from '../support/files.ts';
import {
  alerts,
  button,
  drop,
  expectMarks,
  exported,
  marks,
  openWithKnownModels,
  shownText,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

/** Answers the page's question as the options would. */
async function choose(page, { columns, encoding }) {
  if (encoding) await button(page, encoding === 'big5' ? /^Big5/ : /^GB18030/).click();
  if (!columns) return;
  await page.getByText('has several columns').waitFor();
  await page
    .getByRole('checkbox')
    .nth(columns[0] - 1)
    .check();
  await button(page, 'Read this column').click();
}

async function notesOf(page) {
  if (!(await page.locator('[data-panel=open]').isVisible()))
    await button(page, 'File notes').dispatchEvent('click');
  await page.getByText(/^How .* was read$/).waitFor();
  return page.locator('[data-panel=open]').innerText();
}

const anyCase = (pattern) => new RegExp(pattern, 'i');

it('opens each kind of text, with its notes', async () => {
  const page = await openWithKnownModels();
  for (const [name, options, texts, notice] of TEXT_FILES) {
    await drop(page, contentsOf(name));
    await choose(page, options);
    await page.locator('[data-documents]', { hasText: name }).waitFor();
    const lines = texts.flatMap((text) => (typeof text === 'string' ? text.split('\n') : [text]));
    await expect.poll(async () => (await shownText(page)).trimEnd().split('\n')).toEqual(lines);
    if (notice) expect(await notesOf(page)).toMatch(anyCase(notice));
  }
}, 300_000);

it('says why a file cannot be read, and does not ask again', async () => {
  const page = await openWithKnownModels();
  for (const [name, options, cause] of REFUSED_FILES) {
    await drop(page, contentsOf(name));
    await choose(page, options);
    await expect.poll(() => alerts(page)).toContainEqual(expect.stringMatching(cause));
    if (name === 'comma.csv') await button(page, "Don't open").click();
  }
  expect(await page.locator('[data-panel=open]').count()).toBe(0);
});

it('shows the labels of each kind of labelled file', async () => {
  const page = await openWithKnownModels();
  for (const [names, , expected, notice] of LABELLED_FILES) {
    await drop(page, contentsOf(names));
    await page.locator('[data-documents]', { hasText: names.split(/[ /]/).at(-1) }).waitFor();
    await expect
      .poll(async () => (await marks(page)).map((mark) => mark.replace(/ \S+$/, '')))
      .toEqual(expected);
    if (notice) expect(await notesOf(page)).toMatch(anyCase(notice));
  }
}, 300_000);

it('scores no file that has no labels, and maps parts of speech as the command line does', async () => {
  const page = await openWithKnownModels();
  const panel = page.locator('[data-panel=score]');
  async function score(name) {
    await openPanel(page, 'Score');
    await panel
      .locator('input[type=file]')
      .setInputFiles({ name, mimeType: '', buffer: contentsOf(name)[name] });
  }
  for (const [name, cause] of UNLABELLED_FILES) {
    await score(name);
    await expect.poll(() => alerts(page)).toEqual([expect.stringMatching(cause)]);
    await button(page, "Don't open").click();
  }
  await score('pd2014.txt');
  await expect
    .poll(() => panel.locator('tbody td:last-child').allTextContents())
    .toEqual(['7', '3', '2', '2', '7']);
});

it('reads each kind of dictionary', async () => {
  const page = await openWithKnownModels();
  await drop(page, { 'a.txt': '蓝湖的王芳用Mate 60和Mate 50' });
  await openPanel(page, 'Dictionary');
  const panel = page.locator('[data-panel=dictionary]');
  for (const [name, expected] of [
    ['dict3.csv', ['蓝湖 ORG 0-2']],
    ['header-dict.csv', ['王芳 PER 3-5']],
    ['lac-dict.txt', ['蓝湖 ORG 0-2']],
    ['digit-dict.txt', ['Mate 60 PRODUCT 6-13']],
    ['untyped-dict.txt', []],
  ]) {
    await panel.locator('textarea').fill('');
    await expectMarks(page, []);
    await panel
      .locator('input[type=file]')
      .setInputFiles({ name, mimeType: '', buffer: contentsOf(name)[name] });
    await expectMarks(page, expected);
  }
  await panel.getByText('"Li Ming" has no type').waitFor();
});

it("numbers a cell by its row, mends a PDF's radicals, and sees a Word file's wrapped lines", async () => {
  const page = await openWithKnownModels();
  await drop(page, contentsOf('multiline.csv'));
  await page.locator('mark', { hasText: '李明' }).waitFor();
  expect(String(await exported(page, 'CSV'))).toMatch(/\r\nmultiline.csv,3,0,2,PER,李明,/);
  await drop(page, contentsOf('radicals.pdf'));
  await expect.poll(() => shownText(page)).toMatch(/高文山[^]*长沙/);
  await drop(page, contentsOf('wrapped.docx'));
  await page.getByText('These lines look wrapped').waitFor();
});
