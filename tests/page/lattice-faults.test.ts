import { beforeAll, describe, expect, it } from 'vitest';
import {
  cell,
  explore,
  figure,
  openLattice,
  press,
  readCells,
  settled,
  showView,
  term,
} from '../support/lattice.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { randomModel } from '../support/models.ts';
import { expectMarks } from '../support/page.ts';

/** Reads 南京市, 武汉市 and 长江大桥 as places. It is none too sure of them. */
function bridgeModel() {
  const model = lookupModel({
    ...Object.fromEntries([...'南武长'].map((character) => [character, 'B-LOC'])),
    ...Object.fromEntries([...'京汉市江大桥'].map((character) => [character, 'I-LOC'])),
  });
  model.dense[0]!.weight.data = model.dense[0]!.weight.data.map((weight) => 0.6 * weight);
  return model;
}

const TEXT = '南京市长江大桥是1968年通车的。';
const card = (page) => page.getByRole('tooltip');

describe('with 江 pinned as B-PER', () => {
  let page, free, pinned;
  beforeAll(async () => {
    const opened = await openLattice(bridgeModel(), TEXT, { shared: true });
    page = opened.page;
    [free, pinned] = [
      await opened.explain(),
      await opened.explain({ pins: [{ position: 4, tag: 'B-PER' }] }),
    ];
    await explore(page, 'Explanation');
    await cell(page, 4, 'B-PER').click();
    await page.locator('[data-term=cost]').waitFor();
    await settled(page);
  });

  it('says of each probability whether it is given the pin', async () => {
    await showView(page, 'Probability');
    const labels = await page.locator('[data-name] text').allTextContents();
    const figures = labels.filter((label) => label.includes('%'));
    expect(figures.length).toBeGreaterThan(0);
    for (const label of figures) expect(label).toMatch(/% given the pin$/);
    expect(await page.locator('mark[data-label*="%"], mark[title*="%"]').count()).toBe(0);
    expect(await page.locator('[data-caption]').textContent()).toMatch('These figures are given the pins.');
    const note = page.locator('[data-note=pins]');
    expect(await note.textContent()).toMatch('probability with nothing pinned');
    expect(await term(note, 'unpinnedProbability')).toBeCloseTo(pinned.paths[0].probability, 2);
    await cell(page, 5, 'I-PER').hover();
    expect(await card(page).locator('[data-winner]').textContent()).toMatch('probability given the pin');
    await explore(page, 'Explanation');
    expect(await page.locator('[data-answer]').textContent()).toMatch('with nothing pinned');
    await explore(page, 'Explanation');
  });

  it.each(['Viterbi', 'Forward'])('agrees with the −∞ of 江 I-LOC in its %s card', async (view) => {
    await showView(page, view);
    await cell(page, 4, 'I-LOC').hover();
    expect(await cell(page, 4, 'I-LOC').textContent()).toBe('−∞');
    expect(await term(card(page), 'value')).toBe(-Infinity);
    expect(await card(page).textContent()).toMatch('Ruled out by the pin');
    expect(await card(page).textContent()).not.toMatch(/\d\.\d/);
  });

  it('explains the number in the cell in the Emission and Probability views', async () => {
    await showView(page, 'Emission');
    await cell(page, 2, 'I-LOC').hover();
    expect(await card(page).textContent()).toMatch('Emission: what the LSTM gives');
    const emission = await term(card(page), 'value');
    expect(emission).toBeCloseTo(figure(await cell(page, 2, 'I-LOC').textContent()), 0.9);
    expect((await term(card(page), 'left')) + (await term(card(page), 'bias'))).toBeCloseTo(emission, 1);

    await showView(page, 'Probability');
    await cell(page, 5, 'B-LOC').hover();
    expect(await card(page).textContent()).toMatch('Probability: the share of all paths');
    const [forward, backward, total, value] = await Promise.all(
      ['forward', 'backward', 'total', 'value'].map((name) => term(card(page), name)),
    );
    expect(value).toBeCloseTo(pinned.marginals[5][3], 2);
    expect(value).toBeGreaterThan(0.1);
    expect(Math.exp(forward + backward - total)).toBeCloseTo(value, 1);
  });

  it('shows the pinned reading in the text as a preview, with no tool open, until the pin goes', async () => {
    const marksOf = ({ paths }) => paths[0].entities.map((e) => `${e.text} ${e.type} ${e.start}-${e.end}`);
    expect(marksOf(pinned)).not.toEqual(marksOf(free));
    expect(await page.locator('[data-tool]').count()).toBe(0);
    await expectMarks(page, marksOf(pinned));
    expect(await page.locator('[data-sentence]').getAttribute('data-preview')).toMatch(/preview/i);
    await press(page, 'Clear pins');
    await expectMarks(page, marksOf(free));
    expect(await page.locator('[data-preview]').count()).toBe(0);
  });
});

it('makes a shortlisted column add up, with a row for the other tags', async () => {
  const tags = Array.from({ length: 114 }, (_, tag) => `${'BMES'[tag % 4]}-p${tag >> 2}`);
  const { page } = await openLattice(randomModel({ tags }), '😀');
  const listed = (await readCells(page)).reduce((sum, { value }) => sum + value, 0);
  const others = figure(await page.locator('[data-others="0"] text').textContent());
  expect(others).toBeGreaterThan(0.2);
  expect(Math.abs(listed + others - 1)).toBeLessThan(8 * 0.005); // eight figures, each rounded
});

it('keeps two neighbours of one type apart', async () => {
  const { page } = await openLattice(bridgeModel(), '武汉市长江大桥');
  await expectMarks(page, ['武汉市 LOC 0-3', '长江大桥 LOC 3-7']);
  const inset = (mark) => parseFloat(getComputedStyle(mark).backgroundPositionX);
  expect(await page.locator('mark').last().evaluate(inset)).toBeGreaterThanOrEqual(3);
  const [first, second] = await Promise.all(
    (await page.locator('[data-name] rect').all()).map((line) => line.boundingBox()),
  );
  expect(second!.x - first!.x - first!.width).toBeGreaterThan(8);
});

it("lets a phone read both the card and the pin's cost after two taps", async () => {
  const { page } = await openLattice(bridgeModel(), TEXT, {
    viewport: { width: 375, height: 700 },
    hasTouch: true,
  });
  await page.locator('[data-why][aria-busy=false]').waitFor();
  await cell(page, 1, 'B-PER').tap();
  await card(page).waitFor();
  const place = () => cell(page, 1, 'B-PER').locator('rect').boundingBox();
  const before = (await place())!;
  await cell(page, 1, 'B-PER').tap();
  await card(page).getByText('Pinned, at a cost of').waitFor();
  expect(Math.abs((await place())!.y - before.y)).toBeLessThan(1);
  const [note, box] = [
    (await page.locator('[data-note=pins]').boundingBox())!,
    (await card(page).boundingBox())!,
  ];
  expect(box.y).toBeGreaterThanOrEqual(note.y + note.height);
  expect(await card(page).textContent()).toContain(await page.locator('[data-term=cost]').textContent());
});
