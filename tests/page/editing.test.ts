import type { Page } from 'playwright-core';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import {
  button,
  copy,
  documentNames,
  drop,
  expectMarks,
  expectText,
  exported,
  openWithKnownModels,
  paste,
  pasteLong,
  selectWords,
  setMode,
  shownText,
  textBox,
  untilSaved,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

const LINES = Array.from({ length: 1700 }, (_, n) => `第${n + 1}句李明在北京参观了大学。`);
const LONG = LINES.join('\n');

let page: Page;
beforeAll(async () => void (page = await openWithKnownModels({ shared: true })));
beforeEach(async () => {
  await page.locator('[data-documents]').click();
  await page.locator(':popover-open [aria-current=true] + button').click();
  await page.keyboard.press('Escape');
  await expectText(page, '');
  await textBox(page).focus();
});

async function press(...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function wholeText() {
  await textBox(page).press('Control+a');
  return copy(page);
}

async function mark(words: string, type: string) {
  await selectWords(page, words);
  await button(page, type).click();
}

/** Types a word as an input method does. `around` gives the whole text at each step. */
async function compose(steps: string[], word: string, around: (shown: string) => string) {
  const session = await page.context().newCDPSession(page);
  for (const text of steps) {
    await session.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
    await expectText(page, around(text));
    await untilSaved(page);
  }
  await session.send('Input.insertText', { text: word });
  await expectText(page, around(word));
}

describe('in a long text', () => {
  const toEndOfLine8 = () => press('Control+Home', ...Array(7).fill('ArrowDown'), 'End');

  it('keys act at the caret, and on the whole document', async () => {
    await paste(page, LONG);
    await toEndOfLine8();
    await press('Enter');
    await page.keyboard.type('new');
    expect(await wholeText()).toBe(LINES.toSpliced(8, 0, 'new').join('\n'));

    await paste(page, LONG);
    await toEndOfLine8();
    await press(...Array(18).fill('Backspace'));
    expect(await wholeText()).toBe(LINES.toSpliced(6, 2, LINES[6].slice(0, -3)).join('\n'));

    await paste(page, LONG);
    await toEndOfLine8();
    await press('Delete', 'Control+End', 'ArrowUp', 'Home', 'ArrowRight', '+');
    const expected = LINES.with(1698, LINES[1698].replace('第', '第+')).toSpliced(7, 2, LINES[7] + LINES[8]);
    expect(await wholeText()).toBe(expected.join('\n'));
  });

  it('undo brings back all of it, and the draft that it was pasted over', async () => {
    await page.keyboard.insertText('草稿在上海');
    await pasteLong(page, LONG, 1);
    await press('Control+a', 'Delete');
    await expectText(page, '');
    await press('Control+z');
    expect(await wholeText()).toBe(LONG);
    await press('Control+z');
    await expectMarks(page, ['上海 LOC 3-5']);
    await expectText(page, '草稿在上海');
  });

  it('search finds and replaces what is out of sight', async () => {
    await paste(page, LONG);
    await press('Control+f');
    const [find, tally] = [
      page.getByRole('textbox', { name: 'Find' }),
      page.getByRole('search').locator('output'),
    ];
    for (const [words, count] of [
      ['上海', 'Not found'],
      ['李明', '1,700 found'],
      ['第1650句', '1 found'],
    ]) {
      await find.fill(words); // as an input method does, with no key going up
      await expect.poll(() => tally.textContent()).toBe(count);
    }
    await find.fill('第165');
    for (const [key, place] of [
      ['Enter', '1 / 11'],
      ['Shift+Enter', '11 / 11'],
      ['Shift+F3', '10 / 11'],
      ['F3', '11 / 11'],
      ['Enter', '1 / 11'],
    ]) {
      await press(key);
      await expect.poll(() => tally.textContent()).toBe(place);
    }
    await find.fill('第1650句');
    await press('Enter');
    await expect.poll(() => tally.textContent()).toBe('1 / 1');
    await page.locator('[data-sentence][data-selected]', { hasText: '第1650句' }).waitFor();
    await page.getByRole('textbox', { name: 'Replace with' }).fill('上海');
    await button(page, 'Replace all').click();
    await page.locator('mark', { hasText: '上海' }).waitFor();
    await find.press('Escape');
    expect(await wholeText()).toBe(LONG.replace('第1650句', '上海'));
  });

  it('a reload, or a visit to another document, comes back to the last change', async () => {
    await paste(page, LONG);
    await press('ArrowUp', 'Home', '+');
    await untilSaved(page);
    const selected = page.locator('[data-sentence][data-selected]');
    await page.reload();
    await expect.poll(() => selected.textContent()).toBe(`+${LINES[1698]}`);
    await page.locator('[data-documents]').click();
    await button(page, 'News').click();
    await page.locator('[data-documents]').click();
    await page.locator(':popover-open [aria-current=true] + button').click();
    await press('Escape');
    await expect.poll(() => selected.textContent()).toBe(`+${LINES[1698]}`);
  });

  it('Apply to all gives the same while tagging runs as afterwards, and counts what it skips', async () => {
    await paste(page, `他在北京。${'今天的天气很好，大家都出门去散步了。'.repeat(200)}北京京。\n`, 33);
    await page.locator('mark').first().click();
    const apply = async () => {
      await button(page, 'Apply to all').click();
      await page.getByText('Applied to 33 occurrences of 北京. Skipped 33 inside').waitFor();
      await button(page, 'Dismiss').last().click();
    };
    await apply();
    await page.locator('[data-tagged=true]').waitFor();
    await apply();
    expect(await page.locator('mark[data-source=user]').first().textContent()).toBe('北京');
  });
});

describe('the history', () => {
  it('takes a run of typing back in one step', async () => {
    await paste(page, '他说');
    // The clock stands still, so that a slow machine does not pause between the keys.
    await page.evaluate('window.clock = Date.now; const now = clock(); Date.now = () => now; 0');
    await page.keyboard.type('hello world');
    await page.evaluate('Date.now = clock; 0');
    await press('Control+z');
    await expectText(page, '他说');
  });

  it('shows the name whose correction it takes back, and leaves a hidden text alone', async () => {
    await paste(page, '北京和上海。李明来了。');
    await expectMarks(page, ['北京 LOC 0-2', '上海 LOC 3-5', '李明 PER 6-8']);
    await press('Control+Home');
    await setMode(page, 'Review');
    await textBox(page).press('ArrowRight');
    await press('3', 'ArrowRight', 'ArrowRight');
    await openPanel(page, 'CRF playground');
    await press('Control+z');
    await page.locator('[data-panel]').getByRole('button', { name: 'Close' }).click();
    await expectMarks(page, ['北京 ORG 0-2', '上海 LOC 3-5', '李明 PER 6-8']);
    await press('Control+z');
    await expectMarks(page, ['北京 LOC 0-2', '上海 LOC 3-5', '李明 PER 6-8']);
    expect(await page.locator('[data-focus]').textContent()).toBe('北京');
  });

  it('brings a correction back with its text, and loses no later typing to a notice', async () => {
    await paste(page, '王芳来了。');
    await mark('王芳', 'person');
    await textBox(page).press('Control+Home');
    await press('ArrowRight', 'Delete', 'End');
    const notice = page.getByText('1 label went with the text that changed.').locator('..');
    expect(await notice.getByRole('button').count()).toBe(1); // it can only be dismissed
    await page.keyboard.insertText('后来');
    await expectMarks(page, []);
    await press('Control+z', 'Control+z');
    await expectMarks(page, ['王芳 PER 0-2']);
    await press('Control+Shift+z', 'Control+Shift+z');
    await expectText(page, '王来了。后来');
  });
});

describe('a correction', () => {
  it('stays with its own text when a twin is deleted', async () => {
    await paste(page, '高峰时段很堵。\n高峰是我的同事。');
    await mark('高峰', 'Not an entity');
    await textBox(page).press('Control+End');
    await press('Home', 'Shift+ArrowRight', 'Shift+ArrowRight');
    await button(page, 'person').click();
    await textBox(page).press('Control+Home');
    await press('Shift+ArrowDown', 'Delete');
    await expectText(page, '高峰是我的同事。');
    await expectMarks(page, ['高峰 PER 0-2']);
  });

  it('moves with text that is cut and pasted', async () => {
    await paste(page, '😀王芳来了。他在上海。');
    await mark('王芳', 'person');
    await selectWords(page, '王芳来了。');
    const cut = await copy(page, 'cut');
    await press('End');
    await paste(page, cut);
    await expectMarks(page, ['上海 LOC 3-5', '王芳 PER 6-8']);
  });

  it('applied to all leaves Latin words whole', async () => {
    await paste(page, 'Li说他喜欢Linux和Lisa，ＬＩ说。');
    await mark('Li', 'person');
    await button(page, 'Apply to all').click();
    await expectMarks(page, ['Li PER 0-2', 'ＬＩ PER 17-19']);
  });

  it('of a word is no correction of an entity', async () => {
    await paste(page, '他在北京读书。');
    await page.getByRole('radio', { name: 'Parts of speech' }).check();
    await page.locator('mark[data-type=r]').click();
    await setMode(page, 'Review');
    await press('Enter');
    await page.locator('mark[data-source=user]').waitFor();
    await page.getByRole('radio', { name: 'Entities' }).check();
    await expectMarks(page, ['北京 LOC 2-4']);
    await page.getByRole('radio', { name: 'Words' }).check();
    expect(await page.locator('mark[data-source=user]').textContent()).toBe('他');
    await page.getByRole('radio', { name: 'Entities' }).check();
    await expectMarks(page, ['北京 LOC 2-4']);
  });
});

describe('keys', () => {
  it('type while editing and correct while reviewing, never both', async () => {
    await paste(page, '北京');
    await page.locator('mark').click();
    await press('End', '3');
    await expectMarks(page, ['北京 LOC 0-2']);
    await setMode(page, 'Review');
    await page.locator('mark').click();
    await press('3', 'x');
    await paste(page, '不该出现');
    await expectMarks(page, ['北京 ORG 0-2']);
    expect(await shownText(page)).toBe('北京3');
    await page.getByText('nothing is typed').locator('..').getByRole('button', { name: 'Edit' }).click();
    await press('End', 'x');
    await expectText(page, '北京3x');
  });

  it('correct the right names when they come faster than the tagging', async () => {
    await paste(page, '北京和上海的李明。大学。');
    await expect.poll(() => page.locator('mark').count()).toBe(4);
    await setMode(page, 'Review');
    await page.locator('mark').first().click();
    await textBox(page).evaluate(
      (box, keys) =>
        keys.forEach((key) => box.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))),
      ['3', 'ArrowRight', 'Enter', 'ArrowRight', 'Delete', 'ArrowRight', '1'],
    );
    await expectMarks(page, ['北京 ORG 0-2', '上海 LOC 3-5', '大学 PER 9-11']);
    expect(await page.locator('mark[data-source=user]').count()).toBe(3);
  });

  it('treat CR LF as one line break, which an opened file keeps', async () => {
    await drop(page, { 'windows.txt': '李明\r\n北京\r\n上海\n' });
    await expectMarks(page, ['李明 PER 0-2', '北京 LOC 4-6', '上海 LOC 8-10']);
    await textBox(page).press('End');
    await press('1', 'ArrowRight', '2', 'Enter', 'End', 'Delete', 'Home', 'Backspace');
    expect(await wholeText()).toBe('李明1\r\n2北京上海\n');
    await press('Control+Home', 'Enter');
    expect(await wholeText()).toBe('\r\n李明1\r\n2北京上海\n');
  });

  it('move and compose a line at a time among CR LF, and select no line end or blank with a name', async () => {
    await drop(page, { 'windows.txt': '甲\r\n\r\n王芳 \u200b\r\n丙\r\n丁' });
    await expectText(page, '甲\n\n王芳 \u200b\n丙\n丁');
    await textBox(page).press('ArrowDown');
    await compose(['y', 'yi'], '乙', (shown) => `甲\n${shown}\n王芳 \u200b\n丙\n丁`);
    await press('ArrowDown', 'ArrowDown', 'End');
    await compose(['w', 'wu'], '戊', (shown) => `甲\n乙\n王芳 \u200b\n丙${shown}\n丁`);
    await press('ArrowUp', 'Home', 'Shift+ArrowDown');
    await button(page, 'person').click();
    await button(page, 'Move the end right').click();
    await expectMarks(page, ['王芳 PER 6-8']);
    expect(await wholeText()).toBe('甲\r\n乙\r\n王芳 \u200b\r\n丙戊\r\n丁');
  });

  it('compose beside and inside a highlight undisturbed, as one step of the history', async () => {
    await paste(page, '李明在上海。');
    await expectMarks(page, ['李明 PER 0-2', '上海 LOC 3-5']);
    await press('Home', 'ArrowRight', 'ArrowRight');
    await compose(['b', 'be', 'bei', 'bei j'], '北京', (letters) => `李明${letters}在上海。`);
    await expectMarks(page, ['李明 PER 0-2', '北京 LOC 2-4', '上海 LOC 5-7']);
    await press('Control+z');
    await expectMarks(page, ['李明 PER 0-2', '上海 LOC 3-5']);

    await press('Home', 'ArrowRight');
    await compose(['x', 'xi', 'xiao'], '小', (letters) => `李${letters}明在上海。`);
  });

  it("compose a new document's first word without keeping its letters as a replaced text", async () => {
    await compose(['n', 'ni', 'ni h', 'ni hao'], '你好', (letters) => letters);
    await untilSaved(page);
    expect(await documentNames(page, 'closed')).not.toContain('ni');
  });
});

it('a labelled file opens for review with its own labels, and edits leave its gold spans', async () => {
  const entities = [
    { start: 0, end: 4, type: 'ORG' },
    { start: 0, end: 2, type: 'LOC' },
  ];
  await drop(page, { 'nested.jsonl': JSON.stringify({ text: '北京大学在上海', entities }) });
  await expectMarks(page, ['北京大学 ORG 0-4']);
  expect(await page.getByRole('radio', { name: 'Review' }).isChecked()).toBe(true);
  const goldCount = () =>
    page.locator('[data-panel=score]').getByRole('row', { name: /^All/ }).locator('td').last().textContent();
  await expect.poll(goldCount).toBe('2');
  await setMode(page, 'Edit');
  await press('Control+Home', 'End', '!', 'Home', 'Delete');
  await page.getByText('2 labels went with the text').waitFor();
  await press('Control+z');
  await expect.poll(() => shownText(page)).toMatch(/^北京大学在上海!/);
  await expect.poll(goldCount).toBe('2');
  expect(JSON.parse(`${await exported(page, 'JSONL')}`).entities[0]).toMatchObject({
    ...entities[0],
    source: 'user',
  });
});

it("the legend's switches find patterns, and use the document's own names", async () => {
  await paste(page, '李明的电话是13800138000。');
  await button(page, 'What to find').click();
  await page.getByRole('switch', { name: 'Dates, sums and identifiers' }).check();
  await expectMarks(page, ['李明 PER 0-2', '13800138000 PHONE 6-17']);
  await page.getByRole('switch', { name: "Use the document's own names" }).check();
  await page.locator('[data-storage=saved]').waitFor();
  await page.reload();
  await expectMarks(page, ['李明 PER 0-2', '13800138000 PHONE 6-17']);
  await button(page, 'What to find').click();
  expect(await page.getByRole('switch', { name: "Use the document's own names" }).isChecked()).toBe(true);
  await page.getByRole('switch', { name: 'Dates, sums and identifiers' }).uncheck();
  await expectMarks(page, ['李明 PER 0-2']);
});
