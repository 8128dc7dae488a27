import axe from 'axe-core';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import {
  alerts,
  button,
  drop,
  expectMarks,
  expectText,
  modelFile,
  openWithKnownModels,
  shownText,
} from '../support/page.ts';

const fixture = (name) => readFileSync(`tests/fixtures/documents/${name}`);

describe('opening files', () => {
  it('reads Word and PDF files from its own origin, and says what it skipped or cannot read', async () => {
    const page = await openWithKnownModels();
    const origins = new Set();
    page.context().on('request', (request) => origins.add(new URL(request.url()).origin));

    await drop(page, {
      'scan.pdf': fixture('scan.pdf'),
      'wrapped.pdf': fixture('wrapped.pdf'),
      'old.doc': 'x',
    });
    await expectText(page, '李明来了。他在北京\n大学教书。\n王芳到了昆明。');
    expect(await alerts(page)).toEqual([
      expect.stringMatching(/scan.pdf.*OCR/),
      expect.stringMatching(/old.doc.*\.docx/),
    ]);

    await drop(page, { 'report.docx': fixture('report.docx') });
    await page.getByText('report.docx: skipped 1 image, 1 page header or footer, 1 comment.').waitFor();
    expect(await shownText(page)).toContain('李明\n杭州');
    expect([...origins]).toEqual([new URL(page.url()).origin]);
  });

  it('asks for the encoding and then the column, and lets a guessed column be changed', async () => {
    const page = await openWithKnownModels();
    const gb18030 = Buffer.concat([Buffer.from('id,note\n1,'), Buffer.from('b1b1bea9', 'hex')]);
    await drop(page, { 'old.csv': gb18030 });
    await expect.poll(() => alerts(page)).toEqual([expect.stringMatching(/old.csv is not UTF-8/)]);
    await button(page, /GB18030.*北京/).click();
    await button(page, '2 note').click();
    await expectMarks(page, ['北京 LOC 0-2']);

    await drop(page, { 'new.csv': 'text,city\n李明,上海' });
    await expectText(page, '李明');
    await button(page, 'Choose another').click();
    await button(page, '2 city').click();
    await expectText(page, '上海');
  });

  it('names the bad line of a labelled file, which can still open as text', async () => {
    const page = await openWithKnownModels({ locale: 'zh-CN' });
    await drop(page, { 'a.txt': '李 B-PER\n明 I-PER\n来了\n' });
    await expect.poll(() => alerts(page)).toEqual([expect.stringMatching(/无法读取.*line 3/)]);
    await button(page, '按纯文本打开').click();
    await expect.poll(() => shownText(page)).toContain('B-PER');
  });
});

it('exports every open document, and masks names across them', async () => {
  const page = await openWithKnownModels();
  await drop(page, { 'a.txt': '😀李明\n\n去北京', 'b.md': '上海的李明' });
  await expectText(page, '😀李明\n\n去北京');
  await button(page, 'Export').click();
  async function save(format) {
    await page.getByRole('radio', { name: format }).check();
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
    return readFileSync(await download.path(), 'utf8');
  }

  expect(
    (await save('JSONL'))
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { file: 'a.txt', line: 1, entities: [{ start: 1, end: 3 }] },
    { file: 'a.txt', line: 2, entities: [] },
    { file: 'a.txt', line: 3, entities: [{ start: 1, end: 3, text: '北京' }] },
    { file: 'b.md', line: 1, entities: [{ text: '上海' }, { text: '李明' }] },
  ]);
  expect(await save('CSV')).toMatch(/^\ufefffile,line.*\r\na.txt,1,1,3,PER,李明,/);
  expect(await save('Masked')).toBe('😀[PER1]\n\n去[LOC1]\n[LOC2]的[PER1]\n');
  expect(await page.locator('[data-panel]').innerText()).toMatch(/no measured recall.*Phone and ID numbers/);
});

it('scores a labelled file, opens an error in the lattice, and compares two models', async () => {
  const page = await openWithKnownModels();
  await drop(page, { 'gold.txt': '李明/nr 在/o 成都/ns\n北京大学/nt 在/o 上海/ns\n' });
  const panel = page.locator('[data-panel=score]');
  const overall = () => panel.getByRole('row', { name: /^All/ }).locator('td').allTextContents();
  const errors = panel.getByRole('listitem');
  await expect.poll(overall).toEqual(['50.00', '50.00', '50.00', '4']);
  expect(await errors.locator('[data-kind]').allTextContents()).toEqual(['missed', 'boundary']);

  await errors.last().getByRole('button').click();
  // 北京大学 as one ORG leaves the best path at its first three characters.
  await expect.poll(() => page.locator('[data-path=gold] rect').count()).toBe(3);
  expect(await page.locator('[data-on-path]').count()).toBe(7);

  const buffer = modelFile({ 成: 'B-LOC', 都: 'I-LOC', 上: 'B-LOC', 海: 'I-LOC' });
  await panel
    .locator('[accept=".safetensors"]')
    .setInputFiles({ name: 'b.safetensors', mimeType: '', buffer });
  await expect.poll(overall).toEqual(['50.00 B 100.00', '50.00 B 50.00', '50.00 B 66.67', '4']);
  await panel.getByLabel('Which model errs').selectOption('first');
  expect(await errors.locator('[data-kind]').allTextContents()).toEqual(['missed', 'right']);

  await panel.getByText('Types: 3 renamed').click();
  await panel.getByLabel('Score nt as').selectOption('no entity');
  await expect.poll(async () => (await overall()).at(-1)).toBe('3');

  await page.evaluate(axe.source);
  expect(
    await page.evaluate(async () =>
      (await window.axe.run('[data-panel]')).violations.filter(({ impact }) =>
        /serious|critical/.test(impact),
      ),
    ),
  ).toEqual([]);
});
