import { expect, it } from 'vitest';
import { openPage } from '../support/browser.ts';
import { cell, pathOnScreen, press, settled, term, violations } from '../support/lattice.ts';
import {
  expectMarks,
  expectText,
  openWithKnownModels,
  selectWords,
  textBox,
  untilSaved,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

const OWN = '李明在北京。';

it('gives what each of its eight steps promises, on the bundled model', async () => {
  const page = await openPage();
  await page.locator('mark').first().waitFor();
  await press(page, 'How it works');
  const lesson = page.getByRole('complementary', { name: 'Lesson' });
  async function next(step: string) {
    await lesson.getByRole('button', { name: 'Next' }).click();
    await page.locator(`[data-lesson=${step}]`).waitFor();
    await settled(page);
  }

  await page.locator('[data-vector]', { hasText: '白 enters as' }).waitFor();
  await expectMarks(page, ['白居易 PER 0-3', '西湖 LOC 6-8']);
  await cell(page, 6, 'O').hover();
  await page.locator('[data-vector]', { hasText: '西 enters as' }).waitFor();
  expect(await violations(page, 'main')).toEqual([]);

  await next('directions');
  await cell(page, 0, 'B-PER').hover();
  const fromTheRight = await term(page.locator('[data-shares="0"]', { hasText: 'B-PER' }), 'right');
  expect((await pathOnScreen(page))[0]).toBe('B-PER');
  await selectWords(page, '居易天');
  await page.keyboard.press('Delete');
  await expect.poll(() => pathOnScreen(page)).toHaveLength(6);
  expect((await pathOnScreen(page))[0]).toBe('O');
  await cell(page, 0, 'B-PER').hover();
  expect(await term(page.locator('[data-shares="0"]', { hasText: 'B-PER' }), 'right')).toBeLessThan(
    fromTheRight,
  );

  await next('emissions');
  await expect.poll(() => pathOnScreen(page)).toHaveLength(9);
  await cell(page, 6, 'B-LOC').hover();
  const [left, right, bias, value] = await Promise.all(
    ['left', 'right', 'bias', 'value'].map((name) => term(page.getByRole('tooltip'), name)),
  );
  expect(left + right + bias).toBeCloseTo(value, 1);

  await next('greedy');
  await expect.poll(() => page.locator('[data-illegal]').count()).toBe(2);
  await page.getByRole('spinbutton', { name: 'Emission of I-PER at 芳' }).fill('1.5');
  await expect.poll(() => page.locator('[data-illegal]').count()).toBe(1);

  await next('transitions');
  await page.getByRole('spinbutton', { name: 'B-PER → I-ORG' }).fill('2');
  await expect.poll(async () => (await pathOnScreen(page)).slice(0, 2)).toEqual(['B-PER', 'I-ORG']);

  await next('viterbi');
  await expect.poll(() => page.locator('[data-position]:visible').count()).toBe(13 * 9);
  await press(page, 'Play');
  await page.getByText('The path is complete').waitFor();

  await next('sum');
  await page.getByRole('spinbutton', { name: 'Emission of O at 北' }).fill('3');
  const pooled = async () => `END${(await term(page, 'pooled')).toFixed(1)}`;
  await expect
    .poll(async () => (await page.locator('[data-node=end]:visible').textContent()) === (await pooled()))
    .toBe(true);

  await next('loss');
  await cell(page, 6, 'O').click();
  await expect.poll(() => term(page.locator('[data-note=pins]'), 'loss')).toBeGreaterThan(1);
  await press(page, 'Finish');
  await page.locator('[data-invitation]').waitFor();
});

it("can be left at any step, in Chinese too, and leaves the user's work and choices alone", async () => {
  const page = await openWithKnownModels();
  await textBox(page).fill(OWN);
  await page.getByRole('radio', { name: 'Words' }).check();
  await press(page, 'Close the lattice');
  await openPanel(page, 'Index');
  await press(page, '中文');
  await press(page, '工作原理');
  await page.getByRole('heading', { name: '字变成向量' }).waitFor();
  await expectText(page, '白居易天天游西湖。');
  await page.getByRole('radio', { name: '实体', checked: true }).waitFor();
  await textBox(page).fill('随便写写');
  for (let step = 1; step < 4; step++) await press(page, '下一节');
  await page.locator('[data-panel=playground]').waitFor();
  await press(page, '退出课程');

  await expectText(page, OWN);
  await page.locator('[data-panel=index]').waitFor();
  await page.getByRole('radio', { name: '分词', checked: true }).waitFor();
  await page.getByRole('button', { name: '显示网格' }).waitFor();
  await untilSaved(page);
  await page.reload();
  await expectText(page, OWN);
  expect(await page.locator('[data-documents]').textContent()).toBe('李明在北京');
});

it("a tab that closes in the middle comes back with the user's own choice of model", async () => {
  const page = await openPage();
  await page.getByRole('radio', { name: 'Words' }).check();
  await page.locator('[data-model=words]').waitFor();
  await press(page, 'How it works');
  await page.locator('[data-model=ner]').waitFor();
  await untilSaved(page);
  await page.reload();
  await expect.poll(() => page.locator('[data-model]').getAttribute('data-model')).toBe('words');
});
