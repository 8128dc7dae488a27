import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import {
  alerts,
  button,
  documentNames,
  downloaded,
  drop,
  expectMarks,
  expectText,
  exported,
  openStorageMenu,
  openTab,
  openWithKnownModels,
  selectWords,
  shownText,
  textBox,
  untilSaved,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

async function twoTabs(text: string) {
  const first = await openWithKnownModels();
  await textBox(first).fill(text);
  await untilSaved(first);
  const second = await openTab(first);
  await expectText(second, text);
  return [first, second];
}

async function closeDocument(page: Page, name: string) {
  await page.locator('[data-documents]').click();
  await button(page, `Close ${name}`).click();
  await page.keyboard.press('Escape');
}

async function setDictionary(page: Page, source: string) {
  await openPanel(page, 'Dictionary');
  await page.getByRole('textbox', { name: 'Dictionary entries' }).fill(source);
}

describe('two tabs', () => {
  it('follow each other as both type at once, and share corrections and the dictionary', async () => {
    const [first, second] = await twoTabs('王芳在花果山');
    await textBox(first).press('Home');
    await textBox(second).press('End');
    await Promise.all([first.keyboard.type('typed first '), second.keyboard.type(' hello world')]);
    for (const tab of [first, second]) await expectText(tab, 'typed first 王芳在花果山 hello world');

    await selectWords(second, '王芳');
    await button(second, 'person').click();
    await setDictionary(first, '花果山 LOC');
    for (const tab of [first, second]) await expectMarks(tab, ['王芳 PER 12-14', '花果山 LOC 15-18']);
    expect(JSON.parse(`${await exported(second, 'JSONL')}`).entities).toMatchObject([
      { source: 'user' },
      { source: 'dictionary' },
    ]);
    expect(`${await exported(second, 'Masked copy')}`).toContain('[PER1]在[LOC1]');
    expect(await documentNames(first)).toEqual(['typed']);
  });

  it('lose nothing that one of them replaces or closes', async () => {
    const [first, second] = await twoTabs('原文在北京');
    await textBox(second).fill('新文在上海');
    await expectText(first, '新文在上海');
    await closeDocument(second, '新文在上海');
    await expectText(first, '');
    await button(second, 'Undo').click();
    await expect.poll(() => documentNames(first)).toContain('新文在上海');
    await closeDocument(second, '新文在上海');
    await untilSaved(second);

    await first.reload();
    expect(await documentNames(first, 'closed')).toEqual(['新文在上海', '原文在北京']);
    await first.locator('[data-documents]').click();
    await button(first, 'Delete 新文在上海 for good').click();
    await button(first, /^原文在北京/).click();
    await expectMarks(first, ['北京 LOC 3-5']);
    await expect.poll(() => documentNames(second)).toContain('原文在北京');
    await expect.poll(() => documentNames(second, 'closed')).toEqual([]);
    await textBox(first).press('Home');
    await first.keyboard.insertText('改');
    expect(await documentNames(first)).toContain('改原文在北京');
  });

  it('hold the same documents after keeping is turned off and on', async () => {
    const [first, second] = await twoTabs('原文');
    await openStorageMenu(first);
    const keep = first.getByRole('switch', { name: 'Keep on this device' });
    await keep.uncheck();
    await second.locator('[data-storage=off]').waitFor();
    await textBox(second).press('End');
    await second.keyboard.insertText('续');
    await keep.check();
    await expectText(first, '原文续');
    await untilSaved(second);
    await first.reload();
    expect([await documentNames(first), await documentNames(second)]).toEqual([['原文续'], ['原文续']]);
  });
});

it('closing every document at once can be undone', async () => {
  const page = await openWithKnownModels();
  await drop(page, { 'a.txt': '王芳', 'b.txt': '北京', 'c.txt': '上海' });
  await expectText(page, '王芳');
  await selectWords(page, '王芳');
  await button(page, 'person').click();
  await page.locator('[data-documents]').click();
  await button(page, 'Close all').click();
  await expectText(page, '');
  await button(page, 'Undo').click();
  await untilSaved(page);
  await page.reload();
  await expectMarks(page, ['王芳 PER 0-2']);
  expect(await documentNames(page)).toEqual(['a.txt', 'b.txt', 'c.txt']);
  expect(await documentNames(page, 'closed')).toEqual([]);
});

describe('work that leaves', () => {
  const REVIEWED = ['王芳 PER 1-3', '花果山 LOC 4-7', '上海 LOC 12-14'];

  it('comes back in an empty browser, from a backup or from an export', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('😀王芳在花果山和北京。\n上海');
    await page.locator('mark', { hasText: '北京' }).click();
    await button(page, 'Not an entity').click();
    await selectWords(page, '王芳');
    await button(page, 'person').click();
    await setDictionary(page, '花果山 LOC');
    await expectMarks(page, REVIEWED);
    const jsonl = await exported(page, 'JSONL');
    await openStorageMenu(page);
    const backup = await downloaded(page, () => button(page, 'Download a backup').click());

    const restored = await openWithKnownModels();
    await drop(restored, { 'cut.json': backup.subarray(0, -20) });
    await expect.poll(() => alerts(restored)).toEqual([expect.stringMatching(/cut.json.*cut short/)]);
    expect(await shownText(restored)).toMatch(/^华盛顿/);
    await drop(restored, { 'backup.json': backup });
    await expectMarks(restored, REVIEWED);
    await drop(restored, { 'backup.json': backup });
    await restored.getByText('1 already open').waitFor();
    expect(await exported(restored, 'JSONL')).toEqual(jsonl);

    const reopened = await openWithKnownModels();
    await drop(reopened, { 'reviewed.jsonl': jsonl });
    await expectMarks(reopened, REVIEWED);
    const spans = (file) =>
      `${file}`
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .map(({ entities, rejected }) => [
          entities.map(({ start, end, type }) => [start, end, type]),
          rejected,
        ]);
    expect(spans(await exported(reopened, 'JSONL'))).toEqual(spans(jsonl));
  });
});

it.each([true, false])(
  'the browser is asked to keep the storage, and a refusal shows (granted: %s)',
  async (granted) => {
    const page = await openWithKnownModels({
      prepare: (page) =>
        page.addInitScript(`navigator.storage.persist = async () => ((window.asked = true), ${granted})`),
    });
    expect(await page.evaluate('window.asked')).toBeUndefined();
    await textBox(page).fill('他在北京。');
    await untilSaved(page);
    expect(await page.evaluate('window.asked')).toBe(true);
    expect(await page.getByText('The browser may clear it').count()).toBe(granted ? 0 : 1);
  },
);
