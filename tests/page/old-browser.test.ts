import { expect, test } from 'vitest';
import { openPage, servePage } from '../support/browser.ts';

test.each(['Array.prototype.toSorted', 'Intl.Segmenter', 'HTMLElement.prototype.showPopover'])(
  'a browser without %s gets a plain message, and nothing else runs',
  async (feature) => {
    const page = await openPage({ url: 'about:blank' });
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.addInitScript(`delete ${feature}`);
    const server = await servePage();
    await page.goto(server.url, { waitUntil: 'commit' });
    await page.getByRole('alert').waitFor();
    await page.waitForFunction(() => document.readyState === 'complete');
    server.close();
    expect(await page.locator('body').innerText()).toMatch(
      /^This browser is too old.*Chrome.*\s+此浏览器.*版本。$/,
    );
    expect([errors, await page.evaluate(() => indexedDB.databases())]).toEqual([[], []]);
  },
);
