import { describe, expect, it } from 'vitest';
import {
  button,
  drop,
  expectMarks,
  exported,
  marks,
  modelFile,
  openWithKnownModels,
  selectWords,
  setMode,
  textBox,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

describe('corrections', () => {
  it('add, resize, retype and delete an entity, and undo and redo', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('😀孙悟空在北京。');
    await expectMarks(page, ['北京 LOC 5-7']);
    await selectWords(page, '孙悟');
    await button(page, 'person').click();
    await expectMarks(page, ['孙悟 PER 1-3', '北京 LOC 5-7']);
    await button(page, 'Move the end right').click();
    await expectMarks(page, ['孙悟空 PER 1-4', '北京 LOC 5-7']);

    await setMode(page, 'Review');
    await page.locator('mark').last().click();
    await page.keyboard.press('3');
    await expectMarks(page, ['孙悟空 PER 1-4', '北京 ORG 5-7']);
    await page.keyboard.press('Delete');
    await expectMarks(page, ['孙悟空 PER 1-4']);
    await page.keyboard.press('Control+z');
    await page.keyboard.press('Control+z');
    await expectMarks(page, ['孙悟空 PER 1-4', '北京 LOC 5-7']);
    await button(page, 'Redo').click();
    await expectMarks(page, ['孙悟空 PER 1-4', '北京 ORG 5-7']);
  });

  it('apply to all occurrences, and outlast edits and a change of model', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('北京赢了。北京输了。');
    await expectMarks(page, ['北京 LOC 0-2', '北京 LOC 5-7']);
    await textBox(page).press('Control+Home');
    await page.keyboard.press('Control+e');
    await page.locator('[aria-readonly]:focus').waitFor();
    for (const key of ['ArrowRight', '3', 'a']) await page.keyboard.press(key);
    await expectMarks(page, ['北京 ORG 0-2', '北京 ORG 5-7']);

    await setMode(page, 'Edit');
    await textBox(page).press('Control+Home');
    await page.keyboard.insertText('😀上海和');
    await expectMarks(page, ['上海 LOC 1-3', '北京 ORG 4-6', '北京 ORG 9-11']);
    await drop(page, { 'plain.safetensors': modelFile({ 输: 'B-X' }, ['O', 'B-X', 'I-X']) });
    await expectMarks(page, ['北京 ORG 4-6', '北京 ORG 9-11', '输 X 11-12']);
    expect(await page.locator('mark[data-source=user]').count()).toBe(2);

    await textBox(page).fill('全删了');
    await page.getByText(/2 labels went/).waitFor();
    await button(page, 'Undo the last change').click();
    await expect.poll(() => marks(page)).toContain('北京 ORG 9-11');
  });
});

describe('the dictionary', () => {
  it('forces and forbids names, counts them, reports bad lines, and yields to a correction', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('花果山不在北京。花果山很远。');
    await openPanel(page, 'Dictionary');
    await page.getByRole('textbox', { name: 'Dictionary entries' }).fill('花果山 LOC\n北京 O\n水帘洞');
    await expectMarks(page, ['花果山 LOC 0-3', '花果山 LOC 8-11']);
    const rows = () => page.locator('[data-panel] tbody tr').allTextContents();
    await expect.poll(rows).toEqual(['花果山place2', '北京forbidden1']);
    await page.getByText(/line 3: "水帘洞" has no type/).waitFor();

    await page.locator('mark').first().click();
    await button(page, 'organisation').click();
    await expectMarks(page, ['花果山 ORG 0-3', '花果山 LOC 8-11']);
    await expect.poll(rows).toEqual(['花果山place1', '北京forbidden1']);

    await page.getByRole('textbox', { name: 'Dictionary entries' }).fill('金箍棒 兵器\n筋斗云 法术');
    await button(page, '兵器').click();
    await expectMarks(page, ['花果山 兵器 0-3', '北京 LOC 5-7']);
    await button(page, 'Other…').click();
    await button(page, /^法术/).click();
    await expectMarks(page, ['花果山 法术 0-3', '北京 LOC 5-7']);
  });
});

it('an export tells typed documents apart, and joins lines only where that is on', async () => {
  const page = await openWithKnownModels();
  await textBox(page).fill('他在北京\n大学教书。');
  await page.getByRole('switch', { name: 'Join wrapped lines' }).check();
  await button(page, 'New document').click();
  await textBox(page).fill('李明\n上海');
  const records = `${await exported(page, 'JSONL')}`.trim().split('\n');
  expect(records.map((record) => JSON.parse(record))).toMatchObject([
    { file: '他在北京 (1)', text: '他在北京\n大学教书。' },
    { file: '李明 (2)', text: '李明' },
    { file: '李明 (2)', text: '上海' },
  ]);
});

describe('the index', () => {
  it('lists the names of every open document, filters them, and jumps to one', async () => {
    const page = await openWithKnownModels();
    await textBox(page).fill('李明去了上海。');
    await button(page, 'New document').click();
    await textBox(page).fill('北京很大学生多。北京很远。');
    await button(page, 'Index').click();
    const entries = () =>
      page.$$eval('[data-entry]', (rows) =>
        rows.map((row) => `${row.dataset.entry} ${row.lastChild!.textContent}`),
      );
    await expect.poll(entries).toEqual(['北京 2', '李明 1', '上海 1', '大学 1']);
    await page.getByRole('combobox', { name: 'Type' }).selectOption('LOC');
    await page.getByRole('searchbox').fill('海');
    await expect.poll(entries).toEqual(['上海 1']);

    await page.locator('[data-entry]').click();
    await expectMarks(page, ['李明 PER 0-2', '上海 LOC 4-6']);
    expect(await page.locator('mark[data-focus]').textContent()).toBe('上海');
    await button(page, /^李明去了\s*上海\s*。/).waitFor();
  });
});
