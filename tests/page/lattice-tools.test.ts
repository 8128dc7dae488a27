import { readFile } from 'node:fs/promises';
import { beforeAll, beforeEach, expect, it } from 'vitest';
import { argMax } from '../../src/crf/crf.ts';
import { pathScoreParts } from '../../src/crf/score.ts';
import type { Lattice } from '../../src/engine/types.ts';
import {
  cell,
  expectCells,
  explore,
  figure,
  openLattice,
  pathOnScreen,
  press,
  readCells,
  settled,
  showView,
  term,
  typeSentence,
  violations,
} from '../support/lattice.ts';
import { BIO, randomModel } from '../support/models.ts';

const TEXT = '李明在北京大学教书';
const model = randomModel();
let page, explain, lattice: Lattice;

beforeAll(async () => {
  ({ page, explain } = await openLattice(model, TEXT, { shared: true }));
  lattice = await explain();
});

// Another sentence clears the pins.
beforeEach(async () => {
  // Opening the explanation closes any other tool, and a second press closes it too.
  while (await page.locator('[data-tool]').count()) await explore(page, 'Explanation');
  await showView(page, 'Viterbi');
  await typeSentence(page, '京');
  await typeSentence(page, TEXT);
});

const close = (value: number) => expect.closeTo(value, 1.9);
const sums = async (scope) =>
  (
    await scope
      .locator('[data-sums] tbody tr')
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)))
  ).map(([from, ...terms]) => [from, ...terms.slice(0, 4).map(figure)]);
const offPath = (position: number) => BIO.find((tag) => tag !== lattice.paths[0]!.tags[position])!;

it('explains a cell by each previous tag, and by the best path through it', async () => {
  const [name, tag] = [offPath(3), BIO.indexOf(offPath(3))];
  await cell(page, 3, name).hover();
  const card = page.getByRole('tooltip');
  await card.waitFor();
  const expected = BIO.map((fromName, from) => {
    const terms = [lattice.viterbi[2]![from]!, lattice.transitions[from]![tag]!, lattice.emissions[3]![tag]!];
    return { fromName, terms, total: terms[0]! + terms[1]! + terms[2]! };
  }).sort((a, b) => b.total - a.total);
  expect(await sums(card)).toEqual(
    expected.map(({ fromName, terms, total }) => [fromName, ...terms.map(close), close(total)]),
  );
  expect(await card.locator('[data-winner] th').textContent()).toBe(BIO[lattice.backPointers[3]![tag]!]);
  const { pinCost } = await explain({ pins: [{ position: 3, tag }] });
  expect(await card.textContent()).toContain(`trails the best by ${pinCost.toFixed(2)}`);
  await page.locator('[data-path=through]').waitFor();
});

it('can be read and pinned by keyboard, with the cost and the loss of the pinned path', async () => {
  await cell(page, 0, 'O').focus();
  const tag = offPath(8);
  for (const key of ['End', ...Array(BIO.indexOf(tag) + 1).fill('ArrowDown'), 'ArrowUp'])
    await page.keyboard.press(key);
  expect(await page.locator(':focus').getAttribute('aria-label')).toMatch(`书, ${tag}: `);
  await page.locator('[aria-live]', { hasText: /Best from .* trails/ }).waitFor({ state: 'attached' });

  await page.keyboard.press('Enter');
  const pinned = await explain({ pins: [{ position: 8, tag }] });
  await expect.poll(() => pathOnScreen(page)).toEqual(pinned.paths[0].tags);
  await expectCells(page, BIO, pinned.viterbi);
  const note = page.locator('[data-note=pins]');
  const { emission, transition } = pathScoreParts(
    lattice.emissions,
    lattice,
    pinned.paths[0].tags.map((tag) => BIO.indexOf(tag)),
  );
  const expected = {
    cost: pinned.pinCost,
    emission,
    transition,
    logZ: lattice.logZ,
    loss: lattice.logZ - emission - transition,
  };
  for (const [name, value] of Object.entries(expected))
    expect(await term(note, name), name).toEqual(close(value));
  expect(await violations(page)).toEqual([]);

  await page.keyboard.press('Enter');
  await expect.poll(() => pathOnScreen(page)).toEqual(lattice.paths[0]!.tags);
});

it('steps forward through the columns, then back along the pointers', async () => {
  await explore(page, 'Step through');
  await page.locator('button:focus', { hasText: 'Play' }).waitFor();
  const scored = async () =>
    new Set((await readCells(page)).filter(({ text }) => text).map(({ position }) => position)).size;
  await expect.poll(scored).toBe(1);
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) await page.keyboard.press(key);
  await expect.poll(scored).toBe(3);
  expect((await sums(page))[0].at(-1)).toEqual(close(Math.max(...lattice.viterbi[2]!)));
  expect(await pathOnScreen(page)).toEqual([]);

  await page.getByRole('slider', { name: 'Step' }).fill(String(TEXT.length + 6));
  await expect.poll(() => pathOnScreen(page)).toEqual(lattice.paths[0]!.tags.slice(-6));
  await press(page, 'Play');
  await page.getByText(`complete, with a score of ${lattice.paths[0]!.score.toFixed(2)}`).waitFor();
  await expect.poll(() => pathOnScreen(page)).toEqual(lattice.paths[0]!.tags);
  expect(await violations(page)).toEqual([]);
});

it('marks where the CRF overruled the highest emission, and where that sequence is illegal', async () => {
  await explore(page, 'Without CRF');
  const greedy = lattice.emissions.map((row) => BIO[argMax(row)]!);
  const overruled = greedy.flatMap((tag, t) => (tag === lattice.paths[0]!.tags[t] ? [] : t));
  const illegal = greedy.flatMap((tag, t) =>
    tag[0] === 'I' && greedy[t - 1]?.slice(2) !== tag.slice(2) ? t : [],
  );
  expect(Math.min(overruled.length, illegal.length)).toBeGreaterThan(0);
  const listed = (name) =>
    page
      .locator(`[${name}]`)
      .evaluateAll((items, name) => items.map((item) => Number(item.getAttribute(name))), name);
  await expect.poll(() => listed('data-overruled')).toEqual(overruled);
  expect(await listed('data-illegal-step')).toEqual(illegal);
  await expect.poll(() => page.locator('[data-path=greedy] [data-illegal]').count()).toBe(illegal.length);
});

it('lists the top ten paths, and shows the chosen one in the text', async () => {
  const { paths } = await explain({ nbest: 10 });
  const spans = ({ entities }) => entities.map(({ text, type }) => `${text} ${type}`);
  const marks = () =>
    page
      .locator('mark')
      .evaluateAll((marks) => marks.map((mark) => `${mark.textContent} ${mark.dataset.type}`));
  await explore(page, 'Top paths');
  await page.locator('[data-rank="10"]').waitFor();
  for (const [index, { score, probability }] of paths.entries()) {
    const row = page.locator(`[data-rank="${index + 1}"]`);
    expect(await term(row, 'score')).toEqual(close(score));
    expect(await term(row, 'probability')).toBeCloseTo(probability, 2.7);
  }
  const other = paths.findIndex((path) => String(spans(path)) !== String(spans(paths[0])));
  await page.locator(`[data-rank="${other + 1}"] input`).check();
  await expect.poll(marks).toEqual(spans(paths[other]));
  expect(await violations(page)).toEqual([]);
  await explore(page, 'Top paths');
  await expect.poll(marks).toEqual(spans(paths[0]));
});

it('links the transitions to the grid, enforces the scheme, and explains pins that then conflict', async () => {
  await explore(page, 'Transitions');
  const step = (from, to) => page.locator(`[data-from="${from}"][data-to="${to}"]`);
  expect(figure(await step('O', 'I-PER').textContent())).toBeCloseTo(lattice.transitions[0]![2]!, 0.9);
  expect(figure(await step('START', 'B-LOC').textContent())).toBeCloseTo(lattice.start[3]!, 0.9);
  expect(figure(await step('B-LOC', 'END').textContent())).toBeCloseTo(lattice.end[3]!, 0.9);
  await step('O', 'I-PER').hover();
  expect((await page.locator('[data-link]').getAttribute('d')).match(/M/g)).toHaveLength(TEXT.length - 1);
  await cell(page, 2, 'B-ORG').hover();
  expect(await page.locator('[data-linked][data-to="B-ORG"]').getAttribute('data-from')).toBe(
    BIO[lattice.backPointers[2]![5]!],
  );
  expect(await page.locator('[data-verdict=unlearned]').count()).toBe(3);

  const enforce = page.getByRole('switch', { name: 'Enforce' });
  await enforce.check();
  await expect.poll(() => page.locator('[data-verdict=forbidden]').count()).toBe(3);
  await expectCells(page, BIO, (await explain({ enforceScheme: true })).viterbi);
  await cell(page, 1, 'B-PER').click();
  await settled(page);
  await cell(page, 2, 'I-ORG').click();
  const alert = page.locator('[data-lattice]').getByRole('alert');
  expect(await alert.textContent()).toMatch(
    'contradict each other: the step from 明 B-PER to 在 I-ORG is forbidden',
  );
  await press(page, 'Unpin 明 B-PER');
  await expect.poll(async () => (await pathOnScreen(page))[2]).toBe('I-ORG');
  expect(await alert.count()).toBe(0);
  await enforce.uncheck();
});

it('splits the emission pointed at into its left and right shares, with the gates along the sentence', async () => {
  const { lstm } = await explain({ lstm: true });
  await explore(page, 'Inside the LSTM');
  await page.locator('[data-shares]').waitFor();
  await cell(page, 4, 'B-ORG').hover();
  const shares = page.locator('[data-shares="4"]', { hasText: 'B-ORG' });
  const { left, right, bias } = lstm.shares;
  const expected = {
    left: left[4][5],
    right: right[4][5],
    bias: bias[5],
    emission: lattice.emissions[4]![5],
  };
  for (const [name, value] of Object.entries(expected))
    expect(await term(shares, name), name).toEqual(close(value));
  for (const direction of [0, 1]) {
    for (const { name, means } of lstm.gates[0][direction]) {
      const shown = await page
        .locator(`[data-direction="${direction}"][data-gate=${name}] small`)
        .textContent();
      expect(figure(shown)).toEqual(close(means[4]));
    }
  }
  const units = page.getByRole('table', { name: 'Reading right to left' });
  expect(await units.isVisible()).toBe(false);
  await page.getByText('Each unit at').click();
  expect((await units.locator('path').first().getAttribute('d')).match(/M/g)).toHaveLength(6);
  expect(await violations(page)).toEqual([]);
});

it('saves the numbers as JSON and the whole picture as an SVG that stands alone', async () => {
  async function save(name: string) {
    const [download] = await Promise.all([page.waitForEvent('download'), explore(page, name)]);
    return readFile(await download.path(), 'utf8');
  }
  const saved = JSON.parse(await save('Save the numbers (JSON)'));
  expect(saved.forward).toEqual(lattice.forward.map((row) => row.map((score) => expect.closeTo(score, 3))));

  await typeSentence(page, `<b>&\u0001${'王芳到昆明'.repeat(40)}`);
  const svg = await save('Save the picture (SVG)');
  expect(svg).not.toMatch(/var\(|oklch|class=/);
  const counts = await page.evaluate((svg) => {
    const picture = new DOMParser().parseFromString(svg, 'image/svg+xml');
    return ['parsererror, b', '[data-on-path]'].map((selector) => picture.querySelectorAll(selector).length);
  }, svg);
  expect(counts).toEqual([0, 205]);
});
