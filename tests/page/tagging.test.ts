import { beforeAll, describe, expect, it } from 'vitest';
import type { Page } from 'playwright-core';
import { openPage } from '../support/browser.ts';
import {
  alerts,
  button,
  drop,
  expectMarks,
  marks,
  modelFile,
  openWithKnownModels,
  shownText,
  textBox,
  watchTagging,
} from '../support/page.ts';

describe('with the bundled model', () => {
  let page: Page;
  beforeAll(async () => void (page = await openPage({ shared: true })));

  it('opens on a tagged example, with its lattice on the first screen', async () => {
    await expect.poll(() => marks(page)).toContain('美国 LOC 26-28');
    const cell = await page.locator('[data-on-path]').first().boundingBox();
    expect(cell!.y + cell!.height).toBeLessThan(768);
    expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(768);
    expect(await page.locator('mark').first().getAttribute('data-label')).toMatch(/^PER( \d+%)?$/);
    expect(await page.locator('[data-legend=PER]').textContent()).toBe(
      `person ${await page.locator('mark[data-type=PER]').count()}`,
    );
  });

  it('keeps the labels of neighbouring short names apart', async () => {
    await textBox(page).fill('他住在浙江杭州。');
    await expectMarks(page, ['浙江 LOC 3-5', '杭州 LOC 5-7']);
    const label = (text) => page.locator('mark', { hasText: text }).getAttribute('data-label');
    expect(await label('浙江')).toBe('LOC');
    expect(await label('杭州')).toMatch(/^LOC( \d+%)?$/);
  });

  it('runs on the CPU without a GPU, and says why', async () => {
    expect(await page.locator('[data-backend=wasm]').textContent()).toMatch(/found no GPU|has no WebGPU/);
  });

  it.each([
    ['an astral character', '😀𠮷田在南京', ['南京 LOC 4-6']],
    ['whitespace', '  赵敏 \t 住在\u3000\u00a0\u200b成都', ['赵敏 PER 2-4', '成都 LOC 12-14']],
    ['spaces between characters', '我 明 天 去 杭 州', ['杭 州 LOC 8-11']],
    ['look-alike characters', '他从北京⼤学去了⻄安。', ['北京⼤学 ORG 2-6', '⻄安 LOC 8-10']],
    [
      'traditional script',
      '張學文在廣州的華南師範大學讀書。',
      ['張學文 PER 0-3', '廣州 LOC 4-6', '華南師範大學 ORG 7-13'],
    ],
    ['a name with a dot', '卡尔·马克思出生在德国。', ['卡尔·马克思 PER 0-6', '德国 LOC 9-11']],
  ])('highlights exactly the name, given %s', async (_, text, expected) => {
    await textBox(page).fill(text);
    await expect.poll(() => marks(page)).toEqual(expect.arrayContaining(expected));
  });

  it.each(['', '\u3000', '，。！？'])('finds nothing, and no fault, in %j', async (text) => {
    await textBox(page).fill(text);
    await page.locator('[data-tagged=true]').waitFor();
    await expectMarks(page, []);
    expect(await alerts(page)).toEqual([]);
  });

  it('draws a one-column lattice for one character', async () => {
    await textBox(page).fill('京');
    await expect.poll(() => page.locator('[data-on-path]').count()).toBe(1);
  });

  it('marks unknown characters, and shows them as written', async () => {
    await textBox(page).fill('刘𪚥去了亳州');
    await expect.poll(() => page.locator('[data-sentence] [data-unknown]').allTextContents()).toContain('𪚥');
    expect(await page.locator('[data-sentence]').textContent()).toBe('刘𪚥去了亳州');
  });

  it('offers to join wrapped lines, and then finds the name across them', async () => {
    await textBox(page).fill('他在北京\n大学教书。');
    await page.getByRole('switch', { name: 'Join wrapped lines' }).check();
    await expectMarks(page, ['北京 ORG 2-7', '大学 ORG 2-7']);
  });
});

describe('typing', () => {
  it('tags only the sentence that changed, and the lattice follows it', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('李明来了。他在北京。');
    await expectMarks(page, ['李明 PER 0-2', '北京 LOC 7-9']);
    await watchTagging(page);
    await page.keyboard.insertText('去上海');
    await expectMarks(page, ['李明 PER 0-2', '北京 LOC 7-9', '上海 LOC 11-13']);
    expect(await page.evaluate('sent')).toEqual(['去上海']);
    await expect.poll(() => page.locator('[data-on-path]').count()).toBe(3);
    await page.locator('mark').nth(1).click();
    await expect.poll(() => page.locator('[data-on-path]').count()).toBe(5);
  });

  it('waits while an input method is composing', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('李明在');
    await expectMarks(page, ['李明 PER 0-2']);
    await watchTagging(page);
    const session = await page.context().newCDPSession(page);
    await session.send('Input.imeSetComposition', { text: 'bei jing', selectionStart: 8, selectionEnd: 8 });
    expect(await shownText(page)).toBe('李明在bei jing');
    await session.send('Input.insertText', { text: '北京' });
    await expectMarks(page, ['李明 PER 0-2', '北京 LOC 3-5']);
    expect(await page.evaluate('sent')).toEqual(['李明在北京']);
  });
});

describe('models', () => {
  const other = modelFile({ 读: 'B-<img src=x>', 书: 'I-<img src=x>' }, [
    'O',
    'B-<img src=x>',
    'I-<img src=x>',
  ]);

  it('change with a dropped file; a damaged one is explained and changes nothing', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('<img src=x>在北京读书');
    await drop(page, { 'cut.safetensors': other.subarray(0, -9) });
    await expect.poll(() => alerts(page)).toEqual([expect.stringMatching(/cut\.safetensors.*truncated/s)]);
    await expectMarks(page, ['北京 LOC 12-14']);

    await drop(page, { 'mine.safetensors': other });
    await expectMarks(page, ['读书 <img src=x> 14-16']);
    await page.locator('[data-model=mine]').click();
    await expect
      .poll(() => page.locator('[data-panel=model]').textContent())
      .toMatch(/LSTM3 units.*3 tags.*B-<img src=x>/);
    expect(await page.locator('img').count()).toBe(0);
    await page.getByRole('radio', { name: 'ner' }).click();
    await expectMarks(page, ['北京 LOC 12-14']);
  });

  it('switch between entities, words and parts of speech with plain names', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('他在北京读书。');
    await page.getByRole('radio', { name: 'Words' }).check();
    await expectMarks(page, ['他 r 0-1', '在 p 1-2', '北京 ns 2-4', '读书 v 4-6', '。 w 6-7']);
    await page.locator('[data-on-path][data-tag=B-v]').waitFor();
    await page.getByRole('radio', { name: 'Parts of speech' }).check();
    await expect.poll(() => page.locator('mark[data-type=v]').getAttribute('data-label')).toBe('verb');
    await button(page, '中文').click();
    expect(await page.locator('mark[data-type=v]').getAttribute('data-label')).toBe('动词');
    await page.getByRole('radio', { name: '实体' }).check();
    await expectMarks(page, ['北京 LOC 2-4']);
  });
});

describe('backends', () => {
  it('give the same highlights on WebGPU, and switch from the badge', async () => {
    const page = await openWithKnownModels({ webgpu: true, query: '?backend=webgpu' });
    await textBox(page).fill('😀李明在北京');
    await expectMarks(page, ['李明 PER 1-3', '北京 LOC 4-6']);
    await page.locator('[data-on-path][data-tag=B-LOC]').waitFor();
    await page.locator('[data-backend=webgpu]').click();
    await page.getByRole('radio', { name: 'WASM' }).check();
    await page.locator('[data-backend=wasm]').waitFor();
    await expectMarks(page, ['李明 PER 1-3', '北京 LOC 4-6']);
  });

  it('fall back to the CPU, with the cause, when WebGPU is asked for and missing', async () => {
    const page = await openWithKnownModels({ query: '?backend=webgpu' });
    expect(await page.locator('[data-backend=wasm]').innerText()).toContain('WebGPU found no GPU');
  });
});
