import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { openPage } from '../support/browser.ts';
import { CLI, scratchFolder, zhuanming } from '../support/cli.ts';
import { contentsOf } from '../support/files.ts';
import { button, documentNames, exported, textBox } from '../support/page.ts';
import { openPanel } from '../support/panels.ts';

const document = (name: string) => readFileSync(`tests/fixtures/documents/${name}`);

const STORY = '😀王芳到了昆明。她在花果山见到了高峰先生，电话是13800138000。高峰很高兴！';
const FILES = {
  'lines.txt': `${STORY}\r\n\r\n  \n=1+1，<b>張學文</b>在廣州\r没有结尾的北京`,
  'marked.txt': `\ufeff${STORY}\n`,
  'unbroken.txt': `${'大家把剩下的事情😀逐一商量妥当'.repeat(60)}王芳到了昆明`.repeat(70) + `\n${STORY}`,
  'packed.txt.gz': gzipSync(`${STORY}\n${STORY}`),
  'cells.csv': `id,text\r\n007,"王芳到了昆明\r\n又去了,上海"\r\n2,\r\n3,${STORY}\r\n`,
  'cells.tsv': `text\tid\n${STORY}\t=1+1\n高峰很高兴！\t2\n`,
  'records.jsonl': `${JSON.stringify({ text: `${STORY}\n北京` })}\n${JSON.stringify({ text: '高峰很高兴！' })}\n`,
  'page.html': `<!doctype html><title>题</title><p>王芳到了<b>昆明</b>。<p>${STORY}`,
  'report.docx': document('report.docx'),
  'wrapped.pdf': document('wrapped.pdf'),
  ...contentsOf('notepad-unicode.txt film.srt form.pdf ptab.docx'),
};
const FORMATS = {
  jsonl: 'JSONL',
  conll: 'CoNLL',
  csv: /^CSV/,
  names: 'Table of names',
  'label-studio': 'Label Studio',
  html: 'HTML',
};

async function withFiles(files: Record<string, string | Uint8Array>) {
  const cwd = scratchFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const page = await openPage({ query: '?backend=wasm' });
  await page.locator('mark').first().waitFor();
  const names = Object.keys(files);
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles(names.map((name) => join(cwd, name)));
  await expect.poll(() => documentNames(page)).toEqual(names);

  async function expectSame(format: keyof typeof FORMATS, flags: string[] = []) {
    const args = [CLI, 'tag', ...names, '--backend', 'wasm', '--format', format, ...flags];
    const [fromPage, { stdout }] = await Promise.all([
      exported(page, FORMATS[format]),
      promisify(execFile)(process.execPath, args, { cwd, encoding: 'buffer', maxBuffer: Infinity }),
    ]);
    // Short stretches keep a failure readable.
    const stretches = (bytes: Buffer) => bytes.toString('latin1').match(/[^\n]{0,300}\n?/g);
    expect(stretches(fromPage)).toEqual(stretches(stdout));
    expect(`${fromPage}`).toContain('LOC');
  }
  return { page, cwd, expectSame };
}

it('every kind of input exports the same bytes from the page and the command line', async () => {
  const { expectSame } = await withFiles(FILES);
  for (const format of Object.keys(FORMATS)) await expectSame(format);
}, 300_000);

it("a labelled file exports the command line's records, with its labels as the user's", async () => {
  const files = {
    'gold.txt': '王芳/nr 到/v 昆明/ns\n',
    'gold.conll': '李 B-PER\n明 I-PER\n来 O\n\n去 O\n京 B-LOC\n',
    'gold.jsonl': '{"text":"王芳到了\\n昆明","spans":[[0,2,"PER"]]}\n',
  };
  const { page, cwd } = await withFiles(files);
  const { stdout } = await zhuanming(['tag', ...Object.keys(files), '--backend', 'wasm'], { cwd });
  const [fromPage, fromCli] = [`${await exported(page, 'JSONL')}`, stdout].map((text) =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  expect(fromPage).toMatchObject(fromCli.map(({ file, line, text }) => ({ file, line, text })));
  expect(fromPage.at(-1)).toMatchObject({ entities: [{ text: '王芳', source: 'user' }], checked: [[0, 7]] });
});

it('a wrapped text exports the same bytes too, with a dictionary and patterns', async () => {
  const { page, cwd, expectSame } = await withFiles({
    'wrapped.txt': `他在北京\r\n大学教书，常去花果\r\n山。\r\n\r\n${STORY}`,
  });
  writeFileSync(join(cwd, 'names.txt'), '花果山 MOUNTAIN');
  await page.getByRole('switch', { name: 'Join wrapped lines' }).check();
  await button(page, 'What to find').click();
  await page.getByRole('switch', { name: 'Dates, sums and identifiers' }).check();
  await textBox(page).press('Escape');
  await openPanel(page, 'Dictionary');
  await page.getByRole('textbox', { name: 'Dictionary entries' }).fill('花果山 MOUNTAIN');
  await page.locator('mark[data-type=MOUNTAIN]').first().waitFor();
  await expectSame('jsonl', ['--join-lines', '--find', 'all', '--dictionary', 'names.txt']);
});
