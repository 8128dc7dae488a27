import { strToU8, zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { extractText, isDocument } from '../../src/formats/read/extract.ts';

const fixture = (name) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));

it('reads a Word file with its tables, and says what it skipped', async () => {
  expect(await extractText(fixture('report.docx'), 'report.docx')).toEqual({
    text: '出差报告\n王芳到了昆明。\n姓名\n城市\n李明\n杭州\n\n甲\t乙\n<丙> & 丁',
    skipped: { images: 1, headers: 1, comments: 1 },
  });
});

it('reads text boxes once, footnotes last, and tracked changes as accepted', async () => {
  const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;
  const part = (xml) => strToU8(`<w:root xmlns:w="urn:w" xmlns:mc="urn:mc">${xml}</w:root>`);
  const box = `<w:txbxContent><w:p>${run('框')}</w:p></w:txbxContent>`;
  const docx = zipSync({
    'word/footnotes.xml': part(`<w:p/><w:p>${run('注')}</w:p>`),
    'word/document.xml': part(`<w:p>
      <w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>
      <w:del><w:r><w:delText>李明</w:delText></w:r></w:del><w:ins>${run('赵')}</w:ins>
      <mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback>
      <w:ruby><w:rt>${run('mǐn')}</w:rt><w:rubyBase>${run('敏')}</w:rubyBase></w:ruby>
      <w:r><w:instrText>PAGE</w:instrText></w:r>
    </w:p>`),
  });
  expect(await extractText(docx, 'a.docx')).toEqual({ text: '框\n赵敏\n注', skipped: { deletions: 1 } });
});

it('reads a PDF that needs a character map, and counts its scanned pages', async () => {
  expect(await extractText(fixture('wrapped.pdf'), 'wrapped.pdf')).toEqual({
    text: '李明来了。他在北京\n大学教书。\n王芳到了昆明。',
    skipped: { scannedPages: 1 },
  });
});

const OLE = Buffer.from('d0cf11e0a1b11ae1', 'hex');

it.each([
  ['scan.pdf', fixture('scan.pdf'), /no text layer.*OCR/],
  ['page.jpg', Buffer.from('ffd8ffe0', 'hex'), /no text layer.*OCR/],
  ['locked.pdf', fixture('locked.pdf'), /has a password/],
  ['cut.pdf', fixture('wrapped.pdf').subarray(0, 100), /not a readable PDF/],
  ['cut.docx', fixture('report.docx').subarray(0, 1000), /not a readable .docx/],
  ['locked.docx', OLE, /has a password/],
  ['old.doc', OLE, /save it as .docx/],
  ['old.wps', OLE, /save it as .docx/],
  ['sheet.xlsx', zipSync({ 'xl/workbook.xml': strToU8('') }), /CSV UTF-8/],
])('says what to do with %s', async (name, bytes, advice) => {
  expect(isDocument(bytes, name)).toBe(true);
  await expect(extractText(bytes, name)).rejects.toThrow(advice);
});

it('leaves text that starts like a zip file to be read as text', () => {
  expect(isDocument(strToU8('PK赛在成都举行'), 'a.txt')).toBe(false);
});
