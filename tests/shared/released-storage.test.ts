import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openPage } from '../support/browser.ts';
import { expectText, marks, storeRecords, untilSaved } from '../support/page.ts';

const RELEASED = '../shared/released/ec0e50e';

it('the storage of release 0.1.0 opens whole, with its model', async () => {
  const records = JSON.parse(readFileSync(`${RELEASED}/browser.json`, 'utf8'));
  const { activeId } = records.settings;
  const page = await openPage();
  await untilSaved(page);
  await storeRecords(page, records, readFileSync(`${RELEASED}/resume.safetensors`));
  for (let visit = 0; visit < 2; visit++) {
    await page.reload();
    await page.locator('[data-model=resume]').waitFor();
    await expectText(page, records[`text:${activeId}`].text);
    await expect
      .poll(() => marks(page))
      .toEqual(expect.arrayContaining(['蓝湖 PRODUCT 6-8', '华盛顿 PER 19-22']));
    await untilSaved(page);
  }
});
