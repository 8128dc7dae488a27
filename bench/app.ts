// Measures the built page as a user meets it, in Chromium on the WASM backend. Memory needs Linux.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import sirv from 'sirv';
import { STANDARD_SHAPE, syntheticModel } from '../src/benchmark/synthetic.ts';
import { writeModel } from '../src/model/file.ts';
import { storedTensor, writeSafetensors } from '../src/model/safetensors.ts';
import { launchChromium } from '../tooling/chromium.ts';
import { readText } from './text.ts';

const NOVEL_CHARACTERS = 1_000_000;
const LIMIT_CHARACTERS = 19_990_000; // leaves room to type
const CHECKPOINT_ROWS = 195_000; // × 128 floats: 100 MB

const [textPath, ...chosenParts] = process.argv.slice(2);
if (!textPath)
  throw new Error(
    'Usage: npm run bench:page -- TEXT_FILE[.gz] [visits|million|limit|unbroken|workers|lattice|import]…',
  );
// It opens with a name, so that its first screen has a highlight to wait for.
const novel = `他到了杭州。\n${readText(textPath)}`.slice(0, NOVEL_CHARACTERS);
const server = createServer(sirv('dist/page', { etag: true })).listen(0, '127.0.0.1');
await once(server, 'listening');
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
const folder = mkdtempSync(join(tmpdir(), 'zhuanming-'));

const row = (measure: string, result: string): void => console.log(`| ${measure} | ${result} |`);
const ms = (time: number): string => `${Math.round(time).toLocaleString('en')} ms`;
const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

const medianAndSlowest = (times: number[]): string => `${ms(median(times))}, ${ms(Math.max(...times))}`;

/** Runs a measurement on the first screen of a fresh browser that reports so many cores. */
async function onPage<T>(job: (page: Page, browser: Browser) => Promise<T>, cores = 2): Promise<T> {
  const browser = await launchChromium({ webgpu: false });
  const page = await browser.newPage({ locale: 'en', viewport: { width: 1366, height: 768 } });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(`Object.defineProperty(navigator, 'hardwareConcurrency', { value: ${cores} });
    globalThis.longestTask = 0;
    new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (longestTask = Math.max(longestTask, duration))))
      .observe({ type: 'longtask' });
    new MutationObserver(() => document.querySelector('mark') && (globalThis.highlighted ??= performance.now()))
      .observe(document, { childList: true, subtree: true });`);
  await page.goto(url);
  await page.locator('[data-on-path]').first().waitFor();
  await page.evaluate(
    'navigator.serviceWorker.ready.then(() => new Promise((done) => setTimeout(done, 1000)))',
  );
  await page.evaluate('longestTask = 0');
  return job(page, browser).finally(() => browser.close());
}

function pick(page: Page, files: Record<string, string | Uint8Array>): Promise<void> {
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  return page
    .locator('input[type=file]')
    .first()
    .setInputFiles(Object.keys(files).map((name) => join(folder, name)));
}

/** `own` leaves out the pages mapped from files: Chromium's code and the fonts, which every tab shares. */
interface Memory {
  resident: number;
  own: number;
}

/** The memory of the tab's process, which holds its workers: now, and at its highest during a job. */
async function memoryDuring(
  browser: Browser,
  job: () => Promise<unknown>,
): Promise<{ before: Memory; peak: Memory }> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const ids = processInfo.flatMap(({ type, id }) => (type === 'renderer' ? id : []));
  const memoryOf = (id: number): Memory => {
    const status = readFileSync(`/proc/${id}/status`, 'utf8');
    const bytes = (field: string): number => 1024 * Number(status.match(`${field}:\\s*(\\d+)`)![1]);
    return { resident: bytes('VmRSS'), own: bytes('VmRSS') - bytes('RssFile') };
  };
  const highest = (all: Memory[]): Memory => all.reduce((a, b) => (b.resident > a.resident ? b : a));
  const samples = [highest(ids.map(memoryOf))];
  const timer = setInterval(() => samples.push(highest(ids.map(memoryOf))), 50);
  await job().finally(() => clearInterval(timer));
  return { before: samples[0]!, peak: highest(samples) };
}

/** The median time of a frame while an element scrolls along an axis. */
function frameTime(page: Page, selector: string, axis: 'scrollTop' | 'scrollLeft'): Promise<number> {
  return page
    .locator(selector)
    .evaluate(async (view, axis) => {
      const times = [];
      for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < 120; frame++) {
        view[axis] += 60;
        times.push(-last + (last = await new Promise(requestAnimationFrame)));
      }
      return times;
    }, axis)
    .then(median);
}

/** Milliseconds until the text's first highlights, and until its last. */
async function tagNovel(page: Page): Promise<{ first: number; all: number }> {
  // Timed inside the page, since a locator looks only every 100 ms.
  const timing = await page.evaluateHandle(() => ({
    first: new Promise<number>((resolve) =>
      addEventListener(
        'change',
        ({ timeStamp }) => {
          const observer = new MutationObserver(() => {
            if (!document.querySelector('[data-tagged=false]') || !document.querySelector('mark[data-type]'))
              return;
            observer.disconnect();
            resolve(performance.now() - timeStamp);
          });
          observer.observe(document, { childList: true, subtree: true });
        },
        { once: true, capture: true },
      ),
    ),
  }));
  const began = performance.now();
  await pick(page, { 'novel.txt': novel });
  const first = await timing.evaluate(({ first }) => first);
  await page.waitForFunction(() => document.querySelector('[data-tagged=true]'), null, { polling: 100 });
  return { first, all: performance.now() - began };
}

/** From the key that completes a name, in a sentence of 40 characters, to the frame that highlights it. */
async function keystrokeTimes(page: Page): Promise<number[]> {
  const box = page.getByRole('textbox').first();
  const times = [];
  for (let key = 0; key < 40; key++) {
    await box.fill(`会议开到第${key + 10}天，大家把剩下的事情逐一商量妥当，他便带着两位同事坐火车去了杭`);
    await page.waitForTimeout(300);
    const timing = await page.evaluateHandle(() => ({
      shown: new Promise<number>((resolve) =>
        addEventListener(
          'input',
          ({ timeStamp }) => {
            const observer = new MutationObserver(() => {
              if ([...document.querySelectorAll('mark')].at(-1)?.textContent !== '杭州') return;
              observer.disconnect();
              requestAnimationFrame(() => resolve(performance.now() - timeStamp));
            });
            observer.observe(document, { childList: true, characterData: true, subtree: true });
          },
          { once: true, capture: true },
        ),
      ),
    }));
    await page.keyboard.insertText('州');
    times.push(await timing.evaluate(({ shown }) => shown));
  }
  return times;
}

/** From each key to the frame that shows its letter, near the top of the longest text that the page holds. */
async function longTextKeystrokeTimes(page: Page, text: string): Promise<number[]> {
  await pick(page, {
    'long.txt': text.repeat(Math.ceil(LIMIT_CHARACTERS / text.length)).slice(0, LIMIT_CHARACTERS),
  });
  await page.locator('mark', { hasText: '杭州' }).first().click();
  await page.getByRole('button', { name: 'Cancel' }).click();
  // Going to the end cuts all of it into sentences, which every later key has to move.
  await page.getByRole('textbox').first().press('Control+End');
  await page.keyboard.press('Control+Home');
  await page.locator('[data-storage=saved]').waitFor();
  const times = [];
  for (let key = 0; key < 40; key++) {
    await page.waitForTimeout(150);
    const timing = await page.evaluateHandle(() => ({
      shown: new Promise<number>((resolve) =>
        addEventListener(
          'beforeinput',
          ({ timeStamp }) =>
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp))),
          { once: true, capture: true },
        ),
      ),
    }));
    await page.keyboard.insertText(key % 8 === 7 ? '。' : '的');
    times.push(await timing.evaluate(({ shown }) => shown));
  }
  return times;
}

function largeCheckpoint(): Record<string, string | Uint8Array> {
  const tensor = (...shape: number[]) =>
    storedTensor(
      'F32',
      shape,
      new Float32Array(shape.reduce((a, b) => a * b)).map((_, i) => Math.sin(i) / 9),
    );
  const tensors = new Map([
    ['embedding.weight', tensor(CHECKPOINT_ROWS, 128)],
    ['lstm.weight_ih_l0', tensor(512, 128)],
    ['lstm.weight_hh_l0', tensor(512, 128)],
    ['out.weight', tensor(3, 128)],
  ]);
  const vocabulary = Array.from({ length: 5000 }, (_, id) => String.fromCharCode(0x4e00 + id));
  return {
    'large.safetensors': writeSafetensors({ tensors, metadata: {} }),
    'vocab.txt': vocabulary.join('\n'),
    'tags.txt': 'O\nB-PER\nI-PER',
  };
}

async function measureVisits(page: Page): Promise<void> {
  row('First visit, to the first highlight', ms(Number(await page.evaluate('highlighted'))));
  const visits = [];
  for (let visit = 0; visit < 5; visit++) {
    await page.reload();
    await page.locator('[data-on-path]').first().waitFor();
    visits.push(Number(await page.evaluate('highlighted')));
  }
  row('Return visit', ms(median(visits)));
  row('Keystroke to new highlights: median, slowest of 40', medianAndSlowest(await keystrokeTimes(page)));
}

async function measureNovel(page: Page, browser: Browser): Promise<void> {
  let times!: Awaited<ReturnType<typeof tagNovel>>;
  const { peak } = await memoryDuring(browser, async () => (times = await tagNovel(page)));
  const frame = await frameTime(page, '.cm-scroller', 'scrollTop');
  const longest = Number(await page.evaluate('longestTask'));
  row(
    `${novel.length.toLocaleString('en')} characters: first highlights, and all`,
    `${ms(times.first)}, ${ms(times.all)}`,
  );
  row('Its longest task on the main thread', longest ? ms(longest) : 'under 50 ms');
  row('A frame while it scrolls', ms(frame));
  row("The tab's peak memory: its own, and resident", `${megabytes(peak.own)}, ${megabytes(peak.resident)}`);
}

async function measureLimit(page: Page, browser: Browser): Promise<void> {
  let times!: number[];
  const { peak } = await memoryDuring(
    browser,
    async () => (times = await longTextKeystrokeTimes(page, novel)),
  );
  row('A keystroke in 20 million characters: median, slowest of 40', medianAndSlowest(times));
  row(
    'Peak memory with those open: its own, and resident',
    `${megabytes(peak.own)}, ${megabytes(peak.resident)}`,
  );
}

async function measureUnbroken(page: Page): Promise<void> {
  const times = await longTextKeystrokeTimes(page, novel.replace(/[\r\n]/g, ' '));
  row('A keystroke in one line of 20 million: median, slowest of 40', medianAndSlowest(times));
}

async function measureWorkers(): Promise<void> {
  const [oneWorker, twoWorkers] = [await onPage(tagNovel, 1), await onPage(tagNovel, 2)];
  row('Two workers against one', `${(oneWorker.all / twoWorkers.all).toFixed(2)}×`);
}

async function measureLattice(page: Page): Promise<void> {
  await pick(page, { 'wide.safetensors': writeModel(syntheticModel({ ...STANDARD_SHAPE, tags: 150 })) });
  await page.locator('[data-model=wide]').waitFor();
  await page.getByRole('textbox').first().fill('京'.repeat(500));
  await page.locator('[data-explore]').click();
  await page.getByRole('button', { name: 'All 150 tags' }).click();
  await page.waitForTimeout(1000);
  row(
    'A frame while a lattice of 500 × 150 scrolls',
    ms(await frameTime(page, ':has(> [role=grid])', 'scrollLeft')),
  );
}

async function measureImport(page: Page, browser: Browser): Promise<void> {
  const files = largeCheckpoint();
  const { before, peak } = await memoryDuring(browser, async () => {
    await pick(page, files);
    await page.getByRole('button', { name: 'It is the right vocabulary: use it' }).click(); // its vocabulary is short
    await page.locator('[data-model=large]').waitFor();
    await page.waitForTimeout(2000);
  });
  row('Memory added by importing a 100 MB checkpoint', megabytes(peak.resident - before.resident));
}

const PARTS = {
  visits: () => onPage(measureVisits),
  million: () => onPage(measureNovel),
  limit: () => onPage(measureLimit),
  unbroken: () => onPage(measureUnbroken),
  workers: measureWorkers,
  lattice: () => onPage(measureLattice),
  import: () => onPage(measureImport),
};

console.log('| Measure | Result |\n| --- | --- |');
for (const [name, measure] of Object.entries(PARTS))
  if (chosenParts.length === 0 || chosenParts.includes(name)) await measure();
server.close();
rmSync(folder, { recursive: true });
