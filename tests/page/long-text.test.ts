import { describe, expect, it } from 'vitest';
import {
  alerts,
  button,
  expectMarks,
  marks,
  openWithKnownModels,
  pasteLong,
  textBox,
  watchTagging,
} from '../support/page.ts';

describe('a long text', () => {
  it('is drawn only where it is in sight, and an edit tags one sentence again', async () => {
    const page = await openWithKnownModels();
    await pasteLong(page, '李明今天坐火车去了北京，住了三天才回来。\n', 5000);
    await expect
      .poll(() => page.locator('[data-legend]').allTextContents())
      .toEqual(['place 5,000', 'person 5,000']);
    expect(await page.locator('mark').count()).toBeLessThan(100);

    await expect
      .poll(async () => {
        await page.locator('.cm-scroller').evaluate((view) => (view.scrollTop = view.scrollHeight));
        return (await marks(page)).at(-1);
      })
      .toBe('北京 LOC 104988-104990');
    await page.locator('mark').last().click();
    await watchTagging(page);
    await textBox(page).press('Control+End');
    await page.keyboard.insertText('上海');
    await expect.poll(async () => (await marks(page)).at(-1)).toBe('上海 LOC 105000-105002');
    expect(await page.evaluate('sent')).toEqual(['上海']);
  });

  it('loses no name in one unbroken line, and the index jumps to its end', async () => {
    const page = await openWithKnownModels();
    await pasteLong(page, `${'李明的'.repeat(7000)}到了上海`, 1);
    await expect
      .poll(() => page.locator('[data-legend]').allTextContents())
      .toEqual(['person 7,000', 'place 1']);
    await button(page, 'Index').click();
    await page.locator('[data-entry=上海]').click();
    const [mark, view] = [page.locator('mark[data-focus]'), page.locator('.cm-scroller')];
    expect(await mark.getAttribute('data-start')).toBe('21002');
    await expect
      .poll(async () => {
        const [inner, outer] = [(await mark.boundingBox())!, (await view.boundingBox())!];
        return inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
      })
      .toBe(true);
  });

  it('shows highlights before it is all tagged, and can be cancelled; past the limit it is refused', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('他在上海。');
    await pasteLong(page, '京', 20_000_001);
    await expect.poll(() => alerts(page)).toEqual([expect.stringContaining('zhuanming tag')]);
    await expectMarks(page, ['上海 LOC 2-4']);

    await pasteLong(page, '李明今天坐火车去了北京，住了三天才回来。', 250_000);
    await expect.poll(() => marks(page)).toContain('李明 PER 0-2');
    await page.getByRole('progressbar', { name: 'Tagging' }).waitFor();
    await button(page, 'Cancel').click();
    await watchTagging(page);
    await page.getByText(/^Stopped at/).waitFor();
    expect(await page.evaluate('sent')).toEqual([]);
    await button(page, 'Resume').click();
    await expect.poll(() => page.evaluate('sent.length')).toBeGreaterThan(0);
  });
});
