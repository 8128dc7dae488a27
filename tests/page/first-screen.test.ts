import { expect, it } from 'vitest';
import { openPage } from '../support/browser.ts';
import { figure, press, readCells, violations } from '../support/lattice.ts';
import {
  button,
  expectMarks,
  expectText,
  modelFile,
  openWithKnownModels,
  untilSaved,
} from '../support/page.ts';

it('says what it is, and opens on a doubtful name with its reason, all within a small laptop', async () => {
  const page = await openPage({ viewport: { width: 1280, height: 720 } });
  await page.locator('[data-why][aria-busy=false]').waitFor();
  const onScreen = [
    page.getByText('Finds the people, places and organisations in Chinese text'),
    button(page, 'Paste your own text'),
    button(page, /your own model's weights/),
    page.locator('mark').last(),
    page.locator('[data-answer]'),
    page.locator('[data-why] figcaption'),
    page.locator('[data-row=E-ORG]').getByText('organisation: end').last(),
  ];
  for (const part of onScreen) {
    const isSeen = await part.evaluate(
      (element) =>
        new Promise((resolve) =>
          new IntersectionObserver(([{ intersectionRatio }]) => resolve(intersectionRatio > 0.99)).observe(
            element,
          ),
        ),
    );
    expect(isSeen, `${part}`).toBe(true);
  }

  const doubtful = page.locator('mark[data-unsure]').first();
  expect(await page.locator('[data-why] h3').textContent()).toContain(await doubtful.textContent());
  const confidence = figure((await doubtful.getAttribute('title'))!.match(/\d+%/)![0]);
  expect(confidence).toBeLessThan(0.8);
  const labels = await page.locator('mark').evaluateAll((marks) => marks.map(({ dataset }) => dataset.label));
  expect(labels.filter((label) => /%/.test(label!)).length).toBeLessThan(labels.length / 3);
  const figures = (await readCells(page)).filter(({ text }) => text);
  expect(figures.filter(({ value }) => value > 0.1 && value < 0.9).length).toBeGreaterThanOrEqual(2);
  expect(figures.length).toBeLessThan(20);
  expect(await violations(page, 'html')).toEqual([]);
});

it('follows the name that is clicked', async () => {
  const page = await openWithKnownModels();
  await button(page, 'Paste your own text').click();
  await page.keyboard.insertText(`我来了。${'的'.repeat(60)}北京。`);
  await page.locator('mark').click();
  const first = page.locator('[data-on-path][data-position="60"]');
  await expect.poll(() => first.getAttribute('aria-label')).toMatch('北, B-LOC');
  const [box, view] = [
    await first.boundingBox(),
    await page.locator('[data-lattice] [role=grid]').locator('..').boundingBox(),
  ];
  expect(box!.x + box!.width).toBeLessThan(view!.x + view!.width);
});

it('takes a paste with nothing focused, and weights without a menu', async () => {
  const page = await openWithKnownModels({ permissions: ['clipboard-read', 'clipboard-write'] });
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, /weights/).click()]);
  await chooser.setFiles({ name: 'mine.safetensors', mimeType: '', buffer: modelFile({ 猫: 'B-PER' }) });
  await page.locator('[data-model=mine]').waitFor();
  await page.evaluate(() => navigator.clipboard.writeText('猫来了。'));
  await page.getByRole('heading', { level: 1 }).click();
  await page.keyboard.press('ControlOrMeta+v');
  await expectText(page, '猫来了。');
  await expectMarks(page, ['猫 PER 0-1']);
});

it('keeps the lattice closed once it is closed, and at the height that it was given', async () => {
  const page = await openWithKnownModels();
  await page.getByRole('separator').press('ArrowDown');
  await press(page, 'Close the lattice');
  await page.locator('mark').first().click();
  await untilSaved(page);
  await page.reload();
  await page.locator('mark').first().click();
  await button(page, 'Show the lattice').waitFor();
  expect(await page.locator('[data-lattice]').count()).toBe(0);
  await press(page, 'Show the lattice');
  await page.locator('[data-on-path]').first().waitFor();
  expect(await page.getByRole('separator').getAttribute('aria-valuenow')).toBe('45');
});
