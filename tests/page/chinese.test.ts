import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { alerts, button, drop, modelFile, openWithKnownModels, textBox } from '../support/page.ts';

/** Names of formats, programs, keys and models, which Chinese writes in Latin letters too. */
const NAMES =
  /Label Studio|relaxed SIMD|log-sum-exp|log Z|ner-tuned|\b(Zhuanming|English|lookup|ner|words|Word|Excel|Ctrl|Shift|Alt|Enter|Delete|Viterbi|safetensors|Keras|Paddle|brat|zip)\b/g;

/** Each English word that is shown, or given as a hint or to a screen reader, in its phrase. */
async function english(page: Page) {
  const phrases = await page.evaluate(() => [
    ...document.body.innerText.split('\n'),
    ...['title', 'aria-label', 'placeholder'].flatMap((name) =>
      Array.from(document.querySelectorAll(`[${name}]`), (element) => element.getAttribute(name)!),
    ),
  ]);
  return phrases.filter((phrase) => /\b[A-Za-z][a-z]{2,}\b|--\w/.test(phrase.replace(NAMES, '')));
}

it('the Chinese page shows no English in any menu or panel', async () => {
  const page = await openWithKnownModels({ locale: 'zh-CN' });
  await textBox(page).fill('李明在北京。');
  await page.getByRole('radio', { name: '审校' }).check();
  await page.locator('mark').first().click();
  await page.locator('[data-on-path]').first().waitFor();
  await button(page, '查找文本').click();
  await page.getByRole('search').waitFor();
  const found = new Set<string>();
  for (const opener of await page.locator('[popovertarget]:visible').all()) {
    await opener.dispatchEvent('click');
    await page.locator(':popover-open > *').first().waitFor({ state: 'attached' });
    for (const phrase of await english(page)) found.add(phrase);
    await opener.dispatchEvent('click');
  }

  const entries = page.locator('nav :popover-open button');
  await button(page, '更多').click();
  await entries.first().waitFor({ state: 'attached' });
  for (const entry of await entries.all()) {
    await entry.dispatchEvent('click');
    await page.locator('[data-panel] > :last-child > *').first().waitFor();
    for (const phrase of await english(page)) found.add(phrase);
    await button(page, '更多').click();
  }
  expect([...found]).toEqual([]);
});

it('nor when a download, a file or the storage fails', async () => {
  const page = await openWithKnownModels({
    locale: 'zh-CN',
    async prepare(page) {
      await page.addInitScript(() => Object.defineProperty(window, 'indexedDB', { value: undefined }));
      await page.route('**/words.safetensors', (route) => route.fulfill({ status: 503 }));
      await page.route('**/IndexPanel-*.js', (route) => route.abort());
    },
  });
  await textBox(page).fill('李明在北京。');
  await page.getByRole('radio', { name: '分词' }).click();
  await drop(page, { '甲.safetensors': modelFile({}).subarray(0, -9), '乙.docx': 'PK\x03\x04' });
  await button(page, '索引').click();
  await expect.poll(() => alerts(page)).toHaveLength(5);
  const withoutFiles = (phrase: string) =>
    !/^[^a-z]*[\w/]*\.(safetensors|docx)[^a-z]*(docx)?[^a-z]*$/.test(phrase);
  expect((await english(page)).filter(withoutFiles)).toEqual([]);
});
