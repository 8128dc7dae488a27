import { createHash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { openPage, servePage } from '../support/browser.ts';
import { scratchFolder } from '../support/cli.ts';
import { textBox } from '../support/page.ts';

/** Serves a folder, and notes every request that arrives. */
async function watchedServer(folder = 'dist/page') {
  const requests: { method: string; path: string; headers: string; time: number }[] = [];
  const server = await servePage(folder, ({ method, url, rawHeaders }) => {
    requests.push({
      method,
      path: url.replace('/some/where/', ''),
      headers: rawHeaders.join('\n'),
      time: Date.now(),
    });
  });
  onTestFinished(server.close);
  return { ...server, requests };
}

async function tagHangzhou(page: Page) {
  await textBox(page).fill('我明天去杭州。SECRET');
  await page.locator('mark[data-type=LOC][data-start="4"][data-end="6"]').waitFor();
}

const controlled = (page: Page) =>
  expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');

test.each([false, true])(
  'at most 260 KB of gzipped script loads before the first highlight (WebGPU: %s)',
  async (webgpu) => {
    const { url, requests } = await watchedServer();
    const noteHighlight = `new MutationObserver(() => document.querySelector('mark') && (window.highlighted ??= Date.now()))
      .observe(document, { childList: true, subtree: true })`;
    const query = webgpu ? '?backend=webgpu' : '';
    const page = await openPage({ url, webgpu, query, prepare: (page) => page.addInitScript(noteHighlight) });
    await page.locator('mark').first().waitFor();
    const highlighted = await page.evaluate('highlighted');
    const early = requests.filter(({ time }) => time <= highlighted);
    const scripts = new Set(early.map(({ path }) => path).filter((path) => /\.(m?js|wasm)$/.test(path)));
    const bytes = [...scripts].reduce(
      (sum, path) => sum + gzipSync(readFileSync(`dist/page/${path}`)).length,
      0,
    );
    console.log(`${bytes} bytes of gzipped script: ${[...scripts]}`);
    expect(scripts.size).toBeGreaterThan(1);
    expect(bytes).toBeLessThanOrEqual(260_000);
  },
);

test("every request is a plain GET of one of the page's own files", async () => {
  const { url, requests } = await watchedServer();
  const asked: string[] = [];
  const page = await openPage({
    url,
    serviceWorkers: 'allow',
    prepare: (page) => page.context().on('request', (request) => asked.push(request.url())),
  });
  await tagHangzhou(page);
  await controlled(page);

  expect(asked.filter((address) => !address.replace(/^blob:/, '').startsWith(new URL(url).origin))).toEqual(
    [],
  );
  for (const { method, path, headers } of requests) {
    expect(method).toBe('GET');
    expect(() => readFileSync(`dist/page/${path || 'index.html'}`)).not.toThrow();
    expect(headers).not.toContain('SECRET');
  }
});

test('neither the page nor its worker can reach another origin', async () => {
  const other = await watchedServer();
  const page = await openPage();
  await tagHangzhou(page);
  const reach = (url: string) =>
    fetch(url, { mode: 'no-cors' }).then(
      () => 'reached',
      () => 'blocked',
    );
  expect([await page.evaluate(reach, other.url), await page.workers()[0].evaluate(reach, other.url)]).toEqual(
    ['blocked', 'blocked'],
  );
  expect(other.requests).toEqual([]);
});

test('after one visit the page can be installed, takes a new release, and works offline', async () => {
  const folder = scratchFolder();
  cpSync('dist/page', folder, { recursive: true });
  const server = await watchedServer(folder);
  const page = await openPage({ url: server.url, serviceWorkers: 'allow' });
  await controlled(page);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

  const edit = (file: string, from: string, to: string) =>
    writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(from, to));
  const hash = () =>
    createHash('sha256')
      .update(readFileSync(join(folder, 'index.html')))
      .digest('base64');
  const before = hash();
  edit('index.html', '<body', '<body data-release="2"');
  edit('sw.js', before, hash());
  server.requests.length = 0;
  await page.reload();
  const keptPages = () =>
    page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      return (await cache.keys()).filter(({ url }) => url.includes('index.html')).length;
    });
  await expect.poll(keptPages).toBe(2);
  await expect
    .poll(() =>
      page.evaluate(async () => {
        const { installing, waiting, active } = await navigator.serviceWorker.ready;
        return (installing ?? waiting ?? active).state;
      }),
    )
    .toBe('activated');
  expect(server.requests.map(({ path }) => path)).not.toContain('models/ner.safetensors');

  server.close();
  await page.reload();
  await tagHangzhou(page);
  expect(await page.locator('body').getAttribute('data-release')).toBe('2');
});
