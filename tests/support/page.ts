import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { writeModel } from '../../src/model/file.ts';
import { openPage, type PageOptions } from './browser.ts';
import { lookupModel } from './lookup-model.ts';
import { openPanel } from './panels.ts';

/** Finds 李明, 北京, 上海 and 大学, wherever they stand. */
export const NAMES = {
  李: 'B-PER',
  明: 'I-PER',
  北: 'B-LOC',
  京: 'I-LOC',
  上: 'B-LOC',
  海: 'I-LOC',
  大: 'B-ORG',
  学: 'I-ORG',
};
const WORDS = { 他: 'S-r', 在: 'S-p', 北: 'B-ns', 京: 'E-ns', 读: 'B-v', 书: 'E-v', '。': 'S-w' };

export const modelFile = (...model: Parameters<typeof lookupModel>) =>
  Buffer.from(writeModel(lookupModel(...model)));

/** Opens the page with tiny models in place of the bundled ones, so that every result is known. */
export async function openWithKnownModels({ prepare, ...options }: PageOptions = {}) {
  const page = await openPage({
    ...options,
    async prepare(page) {
      const serve = (name: string, body: Buffer) =>
        page.context().route(`**/models/${name}.safetensors`, (route) => route.fulfill({ body }));
      await serve('ner', modelFile(NAMES));
      await serve('words', modelFile(WORDS, Object.values(WORDS)));
      await prepare?.(page);
    },
  });
  await page.locator('mark').first().waitFor();
  return page;
}

export const textBox = (page: Page) => page.getByRole('textbox').first();

/** The lines that are drawn, which for a short text is all of it. */
export const shownText = (page: Page) =>
  textBox(page).evaluate((box) =>
    box.querySelector('.cm-placeholder')
      ? ''
      : Array.from(box.children, (line) => line.textContent).join('\n'),
  );

export const expectText = (page: Page, text: string) => expect.poll(() => shownText(page)).toBe(text);

export const setMode = (page: Page, name: 'Edit' | 'Review') =>
  page.getByRole('radio', { name, exact: true }).check();

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });

/** Each highlight, as "北京 LOC 2-4". */
export const marks = (page: Page) =>
  page.$$eval('mark[data-start]', (all) =>
    all.map(({ textContent, dataset }) => `${textContent} ${dataset.type} ${dataset.start}-${dataset.end}`),
  );

export const expectMarks = (page: Page, expected: string[]) =>
  expect.poll(() => marks(page)).toEqual(expected);

export const alerts = (page: Page) => page.getByRole('alert').allTextContents();

export const untilSaved = (page: Page) => page.locator('[data-storage=saved]').waitFor();

export const openStorageMenu = (page: Page) => page.locator('[data-storage]').click();

/** Drops files on the page, as a file manager would. */
export async function drop(page: Page, files: Record<string, Uint8Array | string>) {
  const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of contents) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, contents);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

/** Pastes `text`, `times` over, at the caret. */
export const paste = (page: Page, text: string, times = 1) =>
  textBox(page).evaluate(
    (box, [text, times]) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text.repeat(times));
      box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    },
    [text, times] as const,
  );

/** The same, in place of the whole text. */
export async function pasteLong(page: Page, text: string, times: number) {
  await textBox(page).press('Control+a');
  await paste(page, text, times);
}

/** What copying, or cutting, the selection puts on the clipboard. */
export const copy = (page: Page, type: 'copy' | 'cut' = 'copy') =>
  textBox(page).evaluate((box, type) => {
    const clipboardData = new DataTransfer();
    box.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true }));
    return clipboardData.getData('text/plain');
  }, type);

/** Selects the first `words` that are drawn, as a drag would. */
export async function selectWords(page: Page, words: string) {
  await textBox(page).focus();
  await textBox(page).evaluate((box, words) => {
    const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    const points = [];
    while (walker.nextNode())
      for (let n = 0; n < walker.currentNode.textContent!.length; n++) points.push([walker.currentNode, n]);
    const at = box.textContent!.indexOf(words);
    const [last, offset] = points[at + words.length - 1];
    getSelection()!.setBaseAndExtent(...points[at], last, offset + 1);
  }, words);
  await page
    .getByRole('group', { name: 'Correct the selected text' })
    .getByText(words, { exact: true })
    .waitFor();
}

/** Does something that starts a download, and gives its bytes. */
export async function downloaded(page: Page, start: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  return readFileSync(await download.path());
}

/** Exports the open documents in the format of this name. */
export async function exported(page: Page, format: string | RegExp) {
  if (!(await page.locator('[data-panel=export]').isVisible())) await openPanel(page, 'Export');
  await page.locator('[data-panel=export]').getByRole('radio', { name: format }).check();
  return downloaded(page, () => button(page, 'Download').click());
}

/** Another tab of the same browser. */
export async function openTab(page: Page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await tab.locator('[data-tagged=true]').waitFor();
  return tab;
}

/** The names of the open documents, or of the closed ones. */
export async function documentNames(page: Page, which: 'open' | 'closed' = 'open') {
  await page.locator('[data-documents]').click();
  await page.locator(':popover-open [aria-current=true]').waitFor();
  const entries = which === 'open' ? '[aria-current]' : '[data-closed] > :first-child';
  const names = await page.locator(`:popover-open ${entries} > span`).allTextContents();
  await page.keyboard.press('Escape');
  return names;
}

/** Writes `records` with `model` as each model's file, and gives the keys that are then stored. */
export const storeRecords = (page: Page, records: object, model: Buffer) =>
  page.evaluate(
    async ([records, model]) => {
      const file = new Blob([Uint8Array.from(atob(model), (byte) => byte.charCodeAt(0))]);
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const store = (await done(indexedDB.open('zhuanming')))
        .transaction('records', 'readwrite')
        .objectStore('records');
      for (const [key, value] of Object.entries(records))
        store.put(key.startsWith('model:') ? { ...value, file } : value, key);
      return done(store.getAllKeys());
    },
    [records, model.toString('base64')] as const,
  );

/** From now on, notes in `window.sent` each sentence that the page asks a worker to tag. */
export const watchTagging = (page: Page) =>
  page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    window.sent = [];
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.path?.[0] === 'tagSentences')
        window.sent.push(...message.argumentList[0].value.map(({ text }) => text));
      post.call(this, message, ...rest);
    };
  });
