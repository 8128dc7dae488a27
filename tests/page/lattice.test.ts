import { describe, expect, it } from 'vitest';
import {
  cell,
  expectCells,
  explore,
  figure,
  openLattice,
  pathOnScreen,
  readCells,
  settled,
  showView,
  violations,
} from '../support/lattice.ts';
import { randomModel } from '../support/models.ts';
import { textBox } from '../support/page.ts';

const TEXT = '李明在北京大学教书';
const PARTS_OF_SPEECH = Array.from({ length: 150 }, (_, tag) => `${'BMES'[tag % 4]}-p${tag >> 2}`);

const scrollToEnd = (page) =>
  page.locator('[data-lattice] [role=grid]').evaluate((grid) => (grid.parentElement.scrollLeft = 1e7));

it.each(['wasm', 'webgpu'])("shows the reference's numbers in all four views, on %s", async (backend) => {
  const { page, explain } = await openLattice(randomModel(), TEXT, {
    webgpu: backend === 'webgpu',
    query: `?backend=${backend}`,
  });
  const lattice = await explain();
  expect(await page.locator('[data-backend]').getAttribute('data-backend')).toBe(backend);
  expect(await readCells(page)).toHaveLength(TEXT.length * lattice.tags.length);
  expect(await pathOnScreen(page)).toEqual(lattice.paths[0]!.tags);
  await showView(page, 'Viterbi');
  expect((await page.locator('[data-back-pointers]').getAttribute('d'))!.match(/M/g)).toHaveLength(
    TEXT.length * lattice.tags.length,
  );

  const views = {
    Emission: lattice.emissions,
    Viterbi: lattice.viterbi,
    Forward: lattice.forward,
  };
  for (const [name, table] of Object.entries(views)) {
    await showView(page, name);
    await expectCells(page, lattice.tags, table);
  }
  expect(await page.locator('[data-node=end]').textContent()).toBe(`END${lattice.logZ.toFixed(1)}`);

  await showView(page, 'Probability');
  for (const { position, tag, text, spoken } of await readCells(page)) {
    const probability = lattice.marginals[position]![lattice.tags.indexOf(tag)]!;
    expect(Math.abs(figure(spoken!) - probability)).toBeLessThan(text ? 0.0051 : 0.0011);
    expect(text).toBe(probability < 0.005 || probability >= 0.995 ? '' : `${Math.round(100 * probability)}%`);
  }
});

describe('sentences of every length', () => {
  it('gives one character one column, and an empty text a prompt', async () => {
    const { page, explain } = await openLattice(randomModel(), '京');
    const { tags, viterbi } = await explain();
    await showView(page, 'Viterbi');
    expect(await readCells(page)).toHaveLength(tags.length);
    await expectCells(page, tags, viterbi);
    await textBox(page).fill('');
    await page.getByText('Select a sentence').waitFor();
    expect(await page.getByRole('alert').allTextContents()).not.toContainEqual(expect.stringMatching(/./));
  });

  it('draws only what is in view of 500 positions and 150 tags', async () => {
    const { page, explain } = await openLattice(
      randomModel({ tags: PARTS_OF_SPEECH }),
      '王芳到昆明'.repeat(100),
    );
    const { tags, viterbi, paths } = await explain();
    const shortlist = (await readCells(page)).filter(({ onPath }) => onPath);
    expect(shortlist.length).toBeGreaterThan(15);
    expect(shortlist.filter(({ position, tag }) => paths[0]!.tags[position] !== tag)).toEqual([]);

    await explore(page, 'Explanation');
    await showView(page, 'Viterbi');
    await explore(page, 'All 150 tags');
    await scrollToEnd(page);
    await page.locator('[data-position="499"]').first().waitFor();
    expect((await readCells(page)).length).toBeLessThan(1200);
    await expectCells(page, tags, viterbi, 0.6);
  });

  it('shows a part of a sentence that is too long to explain, and says so', async () => {
    const { page } = await openLattice(randomModel(), '京');
    await textBox(page).fill(`${'的'.repeat(4200)}王芳到昆明`);
    await page.getByText(/here are characters 1–\d/).waitFor();
    const later = page.getByRole('button', { name: 'Later' });
    while (await later.isEnabled()) await later.click();
    await page.getByText(/here are characters [\d,]+–4,205/).waitFor();
    await settled(page);
    await scrollToEnd(page);
    await page.getByRole('gridcell', { name: '明, O:' }).waitFor();
    expect(await page.locator('[data-lattice] [role=alert]').count()).toBe(0);
  });
});

it('opens past the padding that the CRF sees, and keeps the differences between huge scores', async () => {
  const model = randomModel();
  model.text.padding = { side: 'left', length: 100, id: 0, crf: true };
  model.dense[0]!.bias = model.dense[0]!.bias.map((bias) => bias - 6000);
  const { page, explain } = await openLattice(model, TEXT);
  await showView(page, 'Viterbi');
  const { tags, viterbi } = await explain();
  expect(viterbi[99]![0]).toBeLessThan(-500_000);
  expect((await cell(page, 91, 'O').boundingBox())!.x).toBeLessThan(1300);
  expect(await cell(page, 90, 'O').getAttribute('aria-label')).toMatch('‹pad›');
  await page.getByText("each column's best is subtracted").waitFor();
  await expectCells(
    page,
    tags,
    viterbi.map((column) => column.map((score) => score - Math.max(...column))),
    0.06,
  );
});

it('fits a phone, in Chinese and in the dark, where the first tap explains and the second pins', async () => {
  const phone = {
    viewport: { width: 375, height: 700 },
    hasTouch: true,
    locale: 'zh-CN',
    colorScheme: 'dark' as const,
  };
  const { page } = await openLattice(randomModel(), TEXT, phone);
  await cell(page, 1, 'B-LOC').tap();
  const card = page.getByRole('tooltip');
  await card.waitFor();
  const box = (await card.boundingBox())!;
  expect([box.x >= 0, box.x + box.width <= 375]).toEqual([true, true]);
  expect(await page.locator('[data-note=pins]').count()).toBe(0);
  await cell(page, 1, 'B-LOC').tap();
  await page.getByRole('button', { name: '取消固定 明 B-LOC' }).waitFor();
  await explore(page, '转移矩阵');
  await page.locator('[data-from]').first().waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  expect(await violations(page)).toEqual([]);
});
