import { expect, it } from 'vitest';
import { openPage } from '../support/browser.ts';
import { explore, figure, pathOnScreen, press, readCells, term, violations } from '../support/lattice.ts';
import { openPanel } from '../support/panels.ts';

it('lets a student check both recursions against every path, and see the CRF mend a sequence', async () => {
  const page = await openPage();
  await openPanel(page, 'CRF playground');
  await page.getByRole('spinbutton', { name: 'Emission of O at 北' }).fill('3');
  await expect.poll(() => pathOnScreen(page)).toEqual(['O', 'O', 'LOC']);
  const rows = page.getByRole('table', { name: 'All 8 paths' }).locator('tbody td:nth-of-type(3)');
  const scores = (await rows.allTextContents()).map(figure);
  expect(scores).toEqual([5.5, 6.2, 1.9, 4.3, 3.4, 4.1, 1.5, 3.9]);
  const logZ = Math.log(scores.reduce((sum, score) => sum + Math.exp(score), 0));
  for (const name of ['pooled', 'forward']) expect(await term(page, name)).toBeCloseTo(logZ, 3);
  for (const name of ['highest', 'viterbi']) expect(await term(page, name)).toBe(6.2);

  await page.getByRole('spinbutton', { name: 'O → LOC' }).fill('');
  await page.getByRole('alert').filter({ hasText: 'Enter a number' }).waitFor();
  expect(await term(page, 'viterbi')).toBe(6.2);
  expect(await violations(page, 'main')).toEqual([]);
  await press(page, 'Reset the scores');
  await expect.poll(() => pathOnScreen(page)).toEqual(['O', 'LOC', 'LOC']);

  await page.getByRole('radio', { name: '5 positions' }).check();
  await expect.poll(() => pathOnScreen(page)).toEqual(['B-PER', 'I-PER', 'O', 'B-ORG', 'O']);
  await page.getByRole('radio', { name: 'Emission' }).check();
  expect((await readCells(page)).slice(0, 5).map(({ value }) => value)).toEqual([1.5, 0.9, 0.1, 0.08, 0.05]);
  await explore(page, 'Without CRF');
  await page.getByText('B-PER → I-ORG').waitFor();

  // With 团 made a likely O, the best path leaves the gold one, whose own score stays the same.
  await page.getByRole('spinbutton', { name: 'Emission of O at 团' }).fill('4');
  await expect.poll(() => page.locator('[data-path=gold] rect').count()).toBe(1);
  const gold = page.locator('[data-note=gold]');
  expect([await term(gold, 'emission'), await term(gold, 'transition')]).toEqual([6.3, 3.6]);
  expect(await term(gold, 'loss')).toBeCloseTo((await term(gold, 'logZ')) - 9.9, 1);
});
