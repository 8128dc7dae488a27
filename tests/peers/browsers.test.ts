import { expect, onTestFinished, test } from 'vitest';
import { servePage } from '../support/browser.ts';
import { ON_LAVAPIPE, PEERS } from './programs.ts';
import { startBrowser } from './webdriver.ts';

const CONTROL = '\ue009';
const TEXT = '😀王芳在北京大学工作，后来去了昆明。';
const NAMES = ['王芳 PER 1', '北京大学 ORG 4', '昆明 LOC 15'];

const firefox = () =>
  startBrowser(
    [`${PEERS}/bin/geckodriver`, '--websocket-port=0'],
    {
      'moz:firefoxOptions': {
        args: ['-headless'],
        prefs: {
          'dom.webgpu.enabled': true,
          'dom.webgpu.workers.enabled': true,
          'gfx.webgpu.ignore-blocklist': true,
        },
      },
    },
    ON_LAVAPIPE,
  );

const webKit = () => startBrowser(['xvfb-run', '--auto-servernum', 'WebKitWebDriver'], {});

test.for([
  ['Firefox', 'webgpu', firefox],
  ['WebKit', 'wasm', webKit],
] as const)(
  '%s tags pasted text on %s, shows its lattice, and keeps it',
  { timeout: 300_000 },
  async ([, backend, start]) => {
    const [server, browser] = await Promise.all([servePage(), start()]);
    onTestFinished(server.close);
    const poll = (script, ...args) =>
      expect.poll(() => browser.evaluate(script, ...args), { timeout: 120_000 });
    const count = (selector) => poll((selector) => document.querySelectorAll(selector).length, selector);
    const names = () =>
      poll(() =>
        Array.from(
          document.querySelectorAll('mark'),
          ({ textContent, dataset }) => `${textContent} ${dataset.type} ${dataset.start}`,
        ),
      );

    await browser.open(`${server.url}?backend=${backend}`);
    await count('mark[data-type]').toBeGreaterThan(0);
    await browser.click('[role=textbox]');
    await browser.press(CONTROL, 'a');
    await browser.evaluate((text) => document.execCommand('insertText', false, text), TEXT);

    await names().toEqual(NAMES);
    await count(`[data-backend=${backend}]`).toBe(1);
    await count('[data-position="1"][data-tag="B-PER"][data-on-path]').toBe(1);
    await count('[role=alert]').toBe(0);

    await count('[data-storage=saved]').toBe(1);
    await browser.open(`${server.url}?backend=${backend}`);
    await names().toEqual(NAMES);
  },
);
