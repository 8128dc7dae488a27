import { strToU8, zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { paragraphsOf } from '../../src/formats/read/documents/pdf-layout.ts';
import { lineOfRuns } from '../../src/formats/read/documents/pdf-lines.ts';
import { read, sourceOf } from '../support/files.ts';

const fixture = (name) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));

async function extractText(bytes, name) {
  const { texts, notices } = await read({ name, bytes });
  return { text: texts.join('\n'), skipped: notices.skipped?.split('skipped ')[1] };
}

it('reads a Word file with its tables and header, and says what it skipped', async () => {
  expect(await extractText(fixture('report.docx'), 'report.docx')).toEqual({
    text: '出差报告\n王芳到了昆明。\n姓名\n城市\n李明\n杭州\n\n甲\t乙\n<丙> & 丁\n内部资料',
    skipped: '1 image, 1 comment',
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
  expect(await extractText(docx, 'a.docx')).toEqual({ text: '框\n赵敏\n注', skipped: '1 tracked deletion' });
});

it('reads a PDF that needs a character map, and counts its scanned pages', async () => {
  expect(await extractText(fixture('wrapped.pdf'), 'wrapped.pdf')).toEqual({
    text: '李明来了。他在北京大学教书。\n王芳到了昆明。',
    skipped: '1 page with no text layer',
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
  ['old.xls', OLE, /save it as .xlsx or CSV/],
  ['files.zip', zipSync({ 'a.txt': strToU8('甲') }), /Unpack it/],
  ['train.pkl', Buffer.from('80049505', 'hex'), /pickled data.*JSON lines/],
  ['train.spacy', Buffer.from('789c', 'hex'), /spaCy's binary format.*to_json/],
  ['train.parquet', strToU8('PAR1\x15\x04'), /Parquet data.*JSON lines/],
])('says what to do with %s', async (name, bytes, advice) => {
  await expect(extractText(bytes, name)).rejects.toThrow(advice);
});

it('leaves text that starts like a zip file to be read as text', async () => {
  expect((await read(sourceOf('a.txt', 'PK赛在成都举行'))).texts).toEqual(['PK赛在成都举行']);
});

it('leaves out text that a style hides, and reads a repeated header once', async () => {
  const part = (xml) => strToU8(`<w:root xmlns:w="urn:w">${xml}</w:root>`);
  const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
  const bytes = zipSync({
    'word/styles.xml': part(
      '<w:style w:styleId="a"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>',
    ),
    'word/document.xml': part(
      `<w:p>${run('王')}${run('密', '<w:rStyle w:val="b"/>')}${run('芳', '<w:vanish w:val="0"/>')}</w:p>`,
    ),
    'word/header1.xml': part(`<w:p>${run('云南大学')}</w:p>`),
    'word/header2.xml': part(`<w:p>${run('云南大学')}</w:p>`),
  });
  expect(await read({ name: 'a.docx', bytes })).toMatchObject({
    texts: ['王芳', '云南大学'],
    notices: { hiddenText: expect.stringMatching(/1 character/) },
  });
});

it.each([
  [500e6, /passes the limit of 400 MB/],
  [1000, /not a readable .docx/],
])('refuses a large part that declares %i bytes', async (size, cause) => {
  const bytes = Buffer.from(zipSync({ 'word/document.xml': strToU8(`<a>${' '.repeat(1e6)}</a>`) }));
  bytes.writeUInt32LE(size, 22);
  bytes.writeUInt32LE(size, bytes.lastIndexOf('PK\x01\x02') + 24);
  await expect(read({ name: 'a.docx', bytes })).rejects.toThrow(cause);
});

it("reads a web page's visible text", async () => {
  const html = `<!DOCTYPE html><title>题</title><script>if (a<b) "<p>码"</script>
    <h1>出差 <i>New\nYork</i></h1><p>王
    芳&amp;<ruby>李<rt>lǐ</rt></ruby>明<span style="display: none">密</span><br>来了<img src=a>
    <table><tr><td>北京<td>大学</table><pre>甲\n乙</pre>`;
  expect(await read(sourceOf('saved.txt', html))).toMatchObject({
    texts: ['出差 New York', '王芳&李明', '来了', '北京', '大学', '甲', '乙'],
    notices: { hiddenText: 'saved.txt: left out 1 character of hidden text' },
  });
});

it.each([
  ['a.vtt', 'WEBVTT\n\nNOTE 注\n释\n\n开场\n00:01.000 --> 00:03.000 align:left\n<v 甲>王<b>芳</b>\n2031\n'],
  [
    'a.txt',
    '1\r\n00:00:01,000 --> 00:00:03,000\r\n{\\an8}王芳\r\n2\r\n00:00:04,000 --> 00:00:05,000\r\n2031',
  ],
  [
    'a.ass',
    '[Script Info]\nTitle: 题\n[Events]\nDialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,{\\b1}王芳\\N2031',
  ],
])('reads the spoken lines of %s', async (name, content) => {
  expect((await read(sourceOf(name, content))).texts).toEqual(['王芳', '2031']);
});

it("joins a PDF's lines across pages, but not its headings, lists or running heads", () => {
  const page = (number, ...lines) => ({
    width: 160,
    lines: lines.map(([text, baseline, indent = 0, size = 10]) => {
      const left = 20 + indent * size;
      return { text, page: number, left, right: left + text.length * size, baseline, size };
    }),
  });
  const pages = [
    page(
      1,
      ['年报', 10],
      ['关于出差考察情况的报告', 40, 0, 12],
      ['去年秋天，王芳来到云', 60, 2],
      ['南大学教书，随后又去了北', 75],
      ['- 1 -', 200],
    ),
    page(
      2,
      ['年报', 10],
      ['京。', 40],
      ['一、考察的第一站是杭州市', 55],
      ['二、考察的第二站是南京市', 70],
      ['- 2 -', 200],
    ),
  ];
  expect(paragraphsOf(pages).map(({ text }) => text)).toEqual([
    '年报',
    '关于出差考察情况的报告',
    '去年秋天，王芳来到云南大学教书，随后又去了北京。',
    '- 1 -',
    '年报',
    '一、考察的第一站是杭州市',
    '二、考察的第二站是南京市',
    '- 2 -',
  ]);
});

it('puts a line in reading order, where LibreOffice drew it font by font', () => {
  const run = (text, left, width) => ({ text, page: 1, left, right: left + width, baseline: 0, size: 10 });
  const runs = [
    run('“', 30, 5),
    run('她说： 我们在', 0, 65),
    run('年到', 89, 20),
    run('2031', 67, 20),
    run('昆明', 119, 20),
  ];
  expect(lineOfRuns(runs)).toMatchObject({ text: '她说：“我们在2031年到 昆明', left: 0, right: 139 });
});

it('refuses a PDF with a stream that unpacks past the limit, in one go or in two', async () => {
  const once = deflateSync(Buffer.alloc(101e6, ' '), { level: 1 });
  for (const [filter, stream] of [
    ['/FlateDecode', once],
    ['[/Fl /FlateDecode]', deflateSync(once)],
  ]) {
    const bytes = Buffer.concat([
      Buffer.from(`%PDF-1.4\n1 0 obj\n<< /Filter ${filter} >>\nstream\r\n`),
      stream,
    ]);
    await expect(read({ name: 'a.pdf', bytes })).rejects.toThrow(/passes the limit of 100 MB/);
  }
});

const paragraphsIn = (lines) => paragraphsOf([{ width: 600, lines }]).map(({ text }) => text);
const printed = (baseline, ...cells) =>
  lineOfRuns(
    cells.map(([text, left]) => ({
      text,
      page: 1,
      left,
      right: left + 10 * text.length,
      baseline,
      size: 10,
    })),
  );

it("joins the lines of a row's last cell where they fill it", () => {
  const lines = [
    printed(100, ['李明', 20], ['由经办人诸葛文', 80]),
    printed(114, ['斌转交赵德明处', 80]),
    printed(128, ['理', 80]),
    printed(144, ['黄丽', 20], ['转交法务专员刘', 80]),
    printed(158, ['思远', 105]),
    printed(174, ['王芳', 20], ['孙丽华', 80]),
    printed(188, ['吴志强', 80]),
    printed(204, ['陈东', 20], ['材料已经交给他', 80]),
    printed(218, ['以上已核对', 20]),
  ];
  expect(paragraphsIn(lines)).toEqual([
    '李明 由经办人诸葛文斌转交赵德明处理',
    '黄丽 转交法务专员刘思远',
    '王芳 孙丽华',
    '吴志强',
    '陈东 材料已经交给他',
    '以上已核对',
  ]);
});

it('joins a tall cell, but not a list of names in two columns', () => {
  const stack = (texts, left) => texts.map((text, i) => printed(100 + 14 * i, [text, left]));
  const note = '已与其配偶欧阳明月及儿子王小川取得联系由周海燕跟进材料已交给孙丽华和吴志强';
  expect(paragraphsIn([...stack(note.match(/.{1,5}/g), 20), ...stack(['同意'], 90)])).toEqual([note, '同意']);
  const names = ['王建国', '李秀英', '陈晓东', '孙丽华', '吴志强', '郑雅文'];
  expect(paragraphsIn([...stack(names, 20), ...stack(names, 300)])).toEqual([...names, ...names]);
});

it("joins the lines of a table's cell, but not its rows", () => {
  const cells = [
    ['王芳', 20, 100],
    ['中国科学院', 60, 100],
    ['成都生物所', 60, 114],
    ['同意', 130, 100],
    ['欧阳修', 20, 130],
    ['李明', 20, 146],
    ['云南大学', 60, 146],
  ];
  expect(paragraphsIn(cells.map(([text, left, baseline]) => printed(baseline, [text, left])))).toEqual([
    '王芳',
    '中国科学院成都生物所',
    '同意',
    '欧阳修',
    '李明',
    '云南大学',
  ]);
});
