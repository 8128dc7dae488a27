import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import version1 from '../fixtures/page/storage-v1.json' with { type: 'json' };
import {
  alerts,
  button,
  downloaded,
  drop,
  expectMarks,
  modelFile,
  openStorageMenu,
  openWithKnownModels,
  shownText,
  storeRecords,
  textBox,
  untilSaved,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

const reading = modelFile({ 读: 'B-ORG', 书: 'I-ORG' });

const stored = (page: Page, records = {}) => storeRecords(page, records, reading);

describe('work', () => {
  it('survives a reload, and one button erases it', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('花果山在北京。他读书。');
    await expectMarks(page, ['北京 LOC 4-6']);
    await page.locator('mark').click();
    await button(page, 'person').click();
    await openPanel(page, 'Dictionary');
    await page.getByRole('textbox', { name: 'Dictionary entries' }).fill('花果山 LOC');
    await drop(page, { 'mine.safetensors': reading });
    const expected = ['花果山 LOC 0-3', '北京 PER 4-6', '读书 ORG 8-10'];
    await expectMarks(page, expected);
    await untilSaved(page);
    await page.reload();
    await expectMarks(page, expected);

    await openStorageMenu(page);
    await button(page, 'Erase…').click();
    await Promise.all([page.waitForEvent('load'), button(page, 'Erase everything').click()]);
    await page.locator('[data-model=ner], [data-model=lookup]').waitFor();
    expect(await shownText(page)).toMatch(/^华盛顿/);
    expect((await stored(page)).filter((key) => !key.startsWith('setting:') && key !== 'version')).toEqual(
      [],
    );
  });

  it('opens from version 1 of the layout, and a newer one is left alone', async () => {
    const page = await openWithKnownModels();
    await untilSaved(page);
    await stored(page, version1);
    await page.reload();
    await expectMarks(page, ['孙悟空 PER 1-4', '花果 LOC 5-9', '山 LOC 5-9', '读书 ORG 12-14']);
    expect(await page.locator('html').getAttribute('lang')).toBe('zh-CN');
    await openStorageMenu(page);
    const backup = JSON.parse(`${await downloaded(page, () => button(page, '下载备份').click())}`);
    expect(backup).toMatchObject({
      dictionary: version1.dictionary,
      documents: (['7-1', '7-2'] as const).map((id) => {
        const { name, joinLines, corrections } = version1[`document:${id}`];
        return { name, joinLines, entities: corrections, ...version1[`text:${id}`] };
      }),
    });

    await untilSaved(page);
    const keys = await stored(page, { version: 3 });
    await page.reload();
    await textBox(page).fill('他在北京。');
    await expectMarks(page, ['北京 LOC 2-4']);
    expect(await alerts(page)).toEqual([expect.stringContaining('version 3')]);
    expect(await stored(page)).toEqual(keys);
  });

  it('is not kept once the switch is off', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('他在北京。');
    await untilSaved(page);
    await openStorageMenu(page);
    await page.getByRole('switch', { name: 'Keep on this device' }).uncheck();
    await textBox(page).fill('他在上海。');
    await expectMarks(page, ['上海 LOC 2-4']);
    expect(await stored(page)).toEqual(['keep']);
    await page.reload();
    expect(await shownText(page)).toMatch(/^华盛顿/);
    expect(await page.locator('[data-storage=off]').textContent()).toBe('Not saved');
  });
});

describe('storage that is', () => {
  it('full is reported, and saving resumes when there is room', async () => {
    const page = await openWithKnownModels();
    await page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      window.makeRoom = () => void (IDBObjectStore.prototype.put = put);
      IDBObjectStore.prototype.put = () => {
        throw new DOMException('', 'QuotaExceededError');
      };
    });
    await textBox(page).fill('他在北京。');
    await expect.poll(() => alerts(page)).toEqual([expect.stringContaining('storage is full')]);
    await button(page, 'Not saved').waitFor();
    await page.evaluate('makeRoom()');
    await textBox(page).fill('他在上海。');
    await untilSaved(page);
    await page.reload();
    await expectMarks(page, ['上海 LOC 2-4']);
  });

  it('unavailable is reported, and the page still tags', async () => {
    const page = await openWithKnownModels({
      prepare: (page) =>
        page.addInitScript(() => Object.defineProperty(window, 'indexedDB', { value: undefined })),
    });
    await textBox(page).fill('他在北京。');
    await expectMarks(page, ['北京 LOC 2-4']);
    expect(await alerts(page)).toEqual([expect.stringContaining('storage is unavailable')]);
  });
});
