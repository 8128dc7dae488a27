import { expect, it } from 'vitest';
import { answerTo, cell, explore, pathOnScreen, press, showView, typeSentence } from '../support/lattice.ts';
import {
  alerts,
  expectMarks,
  expectText,
  openWithKnownModels,
  textBox,
  untilSaved,
} from '../support/page.ts';

const SENTENCE = '<img src=x>李明&a=1在北京#😀';
const OWN = '我在上海。';

it("carries a sentence, its view and its pins to someone else's page, past any server", async () => {
  const sender = await openWithKnownModels({ permissions: ['clipboard-read', 'clipboard-write'] });
  await typeSentence(sender, SENTENCE);
  await showView(sender, 'Forward');
  await sender.locator('mark', { hasText: '北京' }).click();
  await press(sender, 'Why not a person?');
  await cell(sender, 17, 'B-ORG').click();
  await sender.locator('[data-term=cost]').waitFor();
  await expect.poll(async () => (await pathOnScreen(sender))[17]).toBe('B-ORG');
  expect(new URL(sender.url()).hash).toBe('');
  await explore(sender, 'Copy a link to this sentence');
  await sender.getByText('Copied.').waitFor();
  const link = await sender.evaluate(() => navigator.clipboard.readText());
  expect(await sender.getByRole('textbox', { name: 'Link to this sentence' }).inputValue()).toBe(link);
  expect(link.split('#')[0]).toBe(sender.url());

  const page = await openWithKnownModels();
  await textBox(page).fill(OWN);
  await untilSaved(page);
  await page.goto('about:blank');
  const requested: string[] = [];
  page.on('request', (request) => requested.push(decodeURIComponent(request.url().split('#')[0]!)));
  await page.goto(link);
  await expectText(page, SENTENCE);
  await page.getByRole('button', { name: 'Unpin 北 B-ORG' }).waitFor();
  await expect.poll(() => pathOnScreen(page)).toEqual(await pathOnScreen(sender));
  expect(await page.getByRole('radio', { name: 'Forward' }).isChecked()).toBe(true);
  await answerTo(page, 'Why is 北京 not a person?');
  expect(await page.locator('img:not(.cm-widgetBuffer)').count()).toBe(0);
  expect(requested.length).toBeGreaterThan(3);
  expect(requested.filter((url) => /李明|img/.test(url))).toEqual([]);
  expect(new URL(page.url()).hash).toBe('');

  await press(page, 'Close it');
  await expectText(page, OWN);
});

it('opens in a page that is already open, says what is wrong with its pins, and can be kept', async () => {
  const page = await openWithKnownModels();
  await textBox(page).fill(OWN);
  await page.evaluate(() => (location.hash = 'text=李明来了&view=none&pin=0-B-CAT&pin=x&focus=9-99'));
  await expectText(page, '李明来了');
  await expect.poll(() => alerts(page)).toEqual([expect.stringMatching('no tag "B-CAT"')]);
  await press(page, 'Clear pins');
  await expect.poll(() => alerts(page)).toEqual([]);

  await page.locator('mark').click();
  await press(page, 'place');
  await press(page, 'Keep it');
  await untilSaved(page);
  await page.reload();
  await expect.poll(() => page.locator('[data-documents]').textContent()).toBe('李明来了2/2');
  await expectMarks(page, ['李明 LOC 0-2']);
});
