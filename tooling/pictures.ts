// Takes the pictures in docs/images from the built page, with the bundled model.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Locator } from 'playwright-core';
import sirv from 'sirv';
import { launchChromium } from './chromium.ts';

/** "Last week" hides the surname in "We have nearly caught up with Master Zhou." */
const MISSED = { text: '我们快追上周师傅了。', focus: '5-6', asked: 'PER' };
const PLAIN = '白居易在杭州做官。';

const server = createServer(sirv('dist/page')).listen(0, '127.0.0.1');
await once(server, 'listening');
const browser = await launchChromium();
const page = await browser.newPage({
  locale: 'en-GB',
  viewport: { width: 1280, height: 760 },
  deviceScaleFactor: 1.5,
  reducedMotion: 'reduce',
  serviceWorkers: 'block',
});
page.setDefaultTimeout(120_000);
const lattice = page.locator('[data-lattice]');

/** Follows a link to a sentence, and waits for its lattice. */
async function show(fields: Record<string, string>): Promise<void> {
  await page.evaluate((hash) => (location.hash = hash), `${new URLSearchParams(fields)}`);
  await lattice
    .getByRole('gridcell', { name: `${fields.text![0]}, O` })
    .first()
    .waitFor({ state: 'attached' });
}

async function save(name: string, ready: Locator, part?: Locator): Promise<void> {
  await ready.waitFor();
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  await (part ?? page).screenshot({ path: `docs/images/${name}.png` });
}

await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
await save('page', page.locator('[data-path=rival]'));

await show({ ...MISSED, tool: 'why' });
await save('why', lattice.getByRole('heading', { name: 'Why is 周 not a person?' }), lattice);

await show({ text: PLAIN, view: 'emissions', tool: 'lstm' });
await page.locator('[data-position="4"][data-tag=B-LOC]').hover();
await page.mouse.move(0, 0);
await save('lattice-lstm', page.locator('[data-shares="4"]'), lattice);

await show({ text: PLAIN, view: 'viterbi', tool: 'paths' });
await page.locator('[data-rank="10"]').waitFor();
await page.locator('[data-position="5"][data-tag=E-ORG]').hover();
await save('lattice-cell', page.locator('[data-path=through]'), page.getByRole('main'));

await browser.close();
server.close();
