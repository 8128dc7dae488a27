import axe from 'axe-core';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { contentsOf } from '../support/files.ts';
import {
  alerts,
  button,
  drop,
  expectMarks,
  expectText,
  exported,
  modelFile,
  openWithKnownModels,
  selectWords,
  setMode,
  shownText,
} from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

const fixture = (name) => readFileSync(`tests/fixtures/documents/${name}`);

describe('opening files', () => {
  it('reads Word and PDF files from its own origin, and says what it skipped or cannot read', async () => {
    const page = await openWithKnownModels();
    const origins = new Set();
    page.context().on('request', (request) => origins.add(new URL(request.url()).origin));

    await drop(page, {
      'scan.pdf': fixture('scan.pdf'),
      'wrapped.pdf': fixture('wrapped.pdf'),
      'old.doc': Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    });
    await expectText(page, '李明来了。他在北京大学教书。\n王芳到了昆明。\n');
    expect(await alerts(page)).toEqual([
      expect.stringMatching(/scan.pdf.*OCR/),
      expect.stringMatching(/old.doc.*\.docx/),
    ]);

    await drop(page, { 'report.docx': fixture('report.docx') });
    await page.getByText('report.docx: skipped 1 image, 1 comment.').waitFor();
    expect(await shownText(page)).toContain('李明\n杭州');
    expect([...origins]).toEqual([new URL(page.url()).origin]);
  });

  it('asks for the encoding and then the column, and lets a guessed column be changed', async () => {
    const page = await openWithKnownModels();
    const gb18030 = Buffer.concat([Buffer.from('id,note\n1,'), Buffer.from('b1b1bea9', 'hex')]);
    await drop(page, { 'old.csv': gb18030 });
    await expect.poll(() => alerts(page)).toEqual([expect.stringMatching(/old.csv: this is not UTF-8/)]);
    await button(page, /GB18030.*北京/).click();
    await page.getByLabel('2 note').check();
    await button(page, 'Read this column').click();
    await expectMarks(page, ['北京 LOC 0-2']);

    await drop(page, { 'new.csv': 'text,city\n李明,上海' });
    await expectText(page, '李明\n');
    await page
      .getByText('read the column "text"')
      .locator('..')
      .getByRole('button', { name: 'Read another way' })
      .click();
    await page.getByLabel('2 city').check();
    await button(page, 'Read 2 columns').click();
    await expectText(page, '李明\n上海\n');
    await page.getByLabel('Header').selectOption('None: read every row');
    await expectText(page, 'text\ncity\n李明\n上海\n');
    await button(page, 'Forget my choices').click();
    await expectText(page, '李明\n');
  });

  it("asks for a workbook's sheet and column, and exports a row's other cells", async () => {
    const page = await openWithKnownModels();
    await drop(page, { 'complaints.xlsx': fixture('complaints.xlsx') });
    await button(page, 'Sheet: 三月').click();
    await page.getByLabel('5 投诉内容 王芳在昆明').check();
    await button(page, 'Read this column').click();
    await expect.poll(() => shownText(page)).toContain('李明说快递丢了');
    expect(String(await exported(page, 'CSV'))).toMatch(
      /,李明,.*三月,投诉内容,2,西南,2031年3月2日,13800000001/s,
    );
  });

  it('asks which of two columns holds the labels', async () => {
    const page = await openWithKnownModels();
    await drop(page, { 'a.conll': '王 B-PER O\n芳 I-PER B-PER' });
    await button(page, 'Labels in: 2').click();
    await expectMarks(page, ['王芳 PER 0-2']);
  });

  it('keeps a corrected document open when its file is read another way', async () => {
    const page = await openWithKnownModels();
    await drop(page, { 'a.csv': 'text,city\n赵敏来了,上海' });
    await expectText(page, '赵敏来了\n');
    await setMode(page, 'Review');
    await selectWords(page, '赵敏');
    await page.keyboard.press('1');
    await expectMarks(page, ['赵敏 PER 0-2']);

    await button(page, 'File notes').click();
    await page.getByLabel('1 text').uncheck();
    await page.getByLabel('2 city').check();
    await button(page, 'Read this column').click();
    await expectMarks(page, ['上海 LOC 0-2']);
    await page.getByText('a.csv stays open too').waitFor();
    await page.locator('[data-documents]').click();
    await page
      .getByRole('button', { name: /^a\.csv(?! \()/ })
      .first()
      .click();
    await expectMarks(page, ['赵敏 PER 0-2']);
  });

  it('names both readings of offsets that follow an emoji, and asks', async () => {
    const page = await openWithKnownModels();
    await drop(page, contentsOf('doccano-utf16.jsonl'));
    await button(page, 'Code points 州看').waitFor();
    await button(page, 'UTF-16 units 杭州').click();
    await expectMarks(page, ['杭州 LOC 5-7']);
  });

  it('opens notes on vocabulary as text, and refuses a gzip bomb', async () => {
    const page = await openWithKnownModels();
    await drop(page, { 'HSK vocabulary notes.txt': '北京\n上海' });
    await expectText(page, '北京\n上海');
    const member = gzipSync('王芳到了昆明。'.repeat(1e6));
    await page
      .locator('input[type=file]')
      .first()
      .setInputFiles({ name: 'bomb.txt.gz', mimeType: '', buffer: Buffer.concat(Array(85).fill(member)) });
    await expect
      .poll(() => alerts(page))
      .toEqual([expect.stringMatching(/limit of 20 million.*command line/)]);
  });

  it('names the bad line of a labelled file, which can still open as text', async () => {
    const page = await openWithKnownModels({ locale: 'zh-CN' });
    await drop(page, { 'a.txt': '李 B-PER\n明 I-PER\n来了\n' });
    await expect.poll(() => alerts(page)).toEqual([expect.stringMatching(/第 3 行：应有 2 列/)]);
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
  expect(await save('Masked')).toBe('==> a.txt <==\n😀[PER1]\n\n去[LOC1]\n==> b.txt <==\n[LOC2]的[PER1]\n');
  expect(await page.locator('[data-panel]').innerText()).toMatch(/read the copy before you share it/);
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

  await openPanel(page, 'Index');
  await openPanel(page, 'Score');
  await expect.poll(overall).toEqual(['50.00 B 100.00', '66.67 B 66.67', '57.14 B 80.00', '3']);

  await page.evaluate(axe.source);
  expect(
    await page.evaluate(async () =>
      (await window.axe.run('[data-panel]')).violations.filter(({ impact }) =>
        /serious|critical/.test(impact),
      ),
    ),
  ).toEqual([]);
});

it("leaves the first model's score alone when `words` is the second", async () => {
  const page = await openWithKnownModels();
  await drop(page, { 'gold.txt': '李明/nr 在/p 北京/ns 读书/v' });
  const panel = page.locator('[data-panel=score]');
  const f1 = () => panel.getByRole('row', { name: /^All/ }).locator('td').nth(2).textContent();
  await expect.poll(f1).toBe('100.00');
  await panel.getByLabel('Compare with another model').selectOption('words');
  await expect.poll(f1).toMatch(/^100.00 B \d/);
});

describe('the dictionary', () => {
  it('asks for the encoding of a file, and has one type for 人名 and nr', async () => {
    const page = await openWithKnownModels({ locale: 'zh-CN' });
    await drop(page, { 'a.txt': '王芳和赵敏见李明' });
    await openPanel(page, '词典');
    const buffer = Buffer.from('cdf5b7bc20c8cbc3fb0ad5d4c3f4206e72', 'hex'); // 王芳 人名⏎赵敏 nr
    await page
      .locator('[data-panel] input[type=file]')
      .setInputFiles({ name: 'names.txt', mimeType: '', buffer });
    await button(page, /GB18030.*王芳/).click();
    await expectMarks(page, ['王芳 PER 0-2', '赵敏 PER 3-5', '李明 PER 6-8']);
    expect(await page.getByLabel('词典条目').inputValue()).toBe('王芳 人名\n赵敏 nr');
    expect((await page.locator('[data-tagged]').innerText()).match(/人名/g)).toHaveLength(1);
  });

  it('takes a topic between hashes, and a type with a slash', async () => {
    const page = await openWithKnownModels();
    const labelled = {
      text: '#城市马拉松#用蓝湖',
      entities: [
        [0, 7, 'EVENT'],
        [8, 10, '产品/型号'],
      ],
    };
    await drop(page, { 'a.jsonl': JSON.stringify(labelled) });
    for (const name of ['#城市马拉松#', '蓝湖']) {
      await page.locator('mark', { hasText: name }).click();
      await page.getByRole('button', { name: /Add to dictionary/ }).click();
      await page
        .getByText(/is now in your dictionary/)
        .filter({ hasText: name })
        .waitFor();
    }
    await drop(page, { 'b.txt': '蓝湖赞助#城市马拉松#' });
    await expectMarks(page, ['蓝湖 产品/型号 0-2', '#城市马拉松# EVENT 4-11']);
  });
});
