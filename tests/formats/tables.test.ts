import { strToU8, zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseCsv } from '../../src/formats/read/table/csv.ts';
import { read, sourceOf } from '../support/files.ts';

describe('CSV', () => {
  const open = (content, column?) => read(sourceOf('a.csv', content), { columns: column && [column].flat() });
  const cells = async (content, column?) => (await open(content, column)).texts;
  const rows = async (content) =>
    (await open(content)).passages.map(({ text, origin }) => ({ text, line: origin.line }));

  it.each([
    ['commas', 'id,text\n1,赵敏来了。\n2,去成都\n'],
    ['semicolons, CRLF and empty rows', '\r\nid;Text\r\n1;赵敏来了。\r\n;\r\n\r\n2;去成都'],
    ['a space after each comma', 'id, text\n1, 赵敏来了。\n2, 去成都'],
    ['tabs', '正文\t日期\n赵敏来了。\t1,2\n去成都\t3,4'],
    ['a title', '出差记录\n\nid,text\n1,赵敏来了。\n2,去成都'],
    ['a padded title', '出差记录,\nid,text\n1,赵敏来了。\n2,去成都'],
    ["Excel's separator hint", 'sep=|\nid|text\n1|赵敏来了。\n2|去成都'],
    [
      'a title and a header of unknown words',
      '出差记录,,\n第几次,行程,花费\n1,赵敏来了。,30\n2,去成都,45',
      '2',
    ],
    ['a separator at the end of each row', 'id,text\n1,赵敏来了。,\n2,去成都,'],
    ['a title above one column', '出差记录\n\n留言\n赵敏来了。\n去成都'],
    ['one column', 'text\n"赵敏来了。"\n去成都'],
    ['one column and no header', '赵敏来了。\n去成都'],
    ['a column chosen by name', 'id, 备注 \n1,赵敏来了。\n2,去成都', '备注'],
    ['a column chosen by number', 'id,备注\n1,赵敏来了。\n2,去成都', '2'],
    ['no header', '1,赵敏来了。\n2,去成都', '2'],
    ["pandas' unnamed index", ',text\n0,赵敏来了。\n1,去成都'],
  ])('is read with %s', async (_, content, column?) =>
    expect(await cells(content, column)).toEqual(['赵敏来了。', '去成都']),
  );

  it('keeps what is inside quotation marks, and numbers the rows as a spreadsheet does', async () => {
    expect(await rows('id,text\n1,"甲,""乙""\n\n丙"\n2,"丁"说5"屏\n3,')).toEqual([
      { text: '甲,"乙"\n\n丙', line: 2 },
      { text: '"丁"说5"屏', line: 3 },
      { text: '', line: 4 },
    ]);
  });

  it.each([
    ['id,备注\n1,甲', undefined, /a.csv: there are several columns.*1 "id", 2 "备注"/],
    ['id,text\n1,甲', 'body', /there are no columns called "body"/],
    ['id,text\n1,甲\n2,乙,丙\n3,丁', undefined, /line 3: row 3 has 3 cells/],
    ['id,text\n1,甲\n2,"乙\n3,丁', undefined, /line 3: a quotation mark in row 3 is not closed/],
  ])('names what is wrong with %j', (content, column, message) =>
    expect(cells(content, column)).rejects.toThrow(message),
  );

  it('gives up on an unclosed quotation mark before the end of an endless file', async () => {
    async function* bytes() {
      yield Buffer.from('id,text\n1,"');
      for (;;) yield Buffer.from('甲\n'.repeat(1000));
    }
    await expect(read({ name: 'a.csv', bytes: bytes() })).rejects.toThrow(/in row 2 is not closed/);
  });

  it('names every row that it passes over', async () => {
    expect((await open('出差记录\n\n2031年\nid,text\n1,甲')).notices).toMatchObject({
      titles: 'a.csv: passed over rows 1, 3 above the header: "出差记录"',
      header: 'a.csv: passed over row 4 as the header: "id", "text"',
    });
  });

  it('warns where quotation marks may have merged rows', async () => {
    expect((await open('id,text\n1,"王芳\n2,李明\n3,屏幕是27"\n4,张伟')).notices.mergedLines).toMatch(
      /line 2: .* to 4/,
    );
  });

  it("brings a row's other cells along", async () => {
    const { passages } = await open('id,标题,正文,,id\n7,甲,乙,丙,丁', ['标题', '3']);
    expect(passages.map(({ origin }) => origin)).toEqual([
      { file: 'a.csv', line: 2, column: '标题', cells: { id: '7', 正文: '乙', 4: '丙', 5: '丁' } },
      { file: 'a.csv', line: 2, column: '正文', cells: { id: '7', 标题: '甲', 4: '丙', 5: '丁' } },
    ]);
  });

  it('tells a table from CoNLL columns in a .tsv file', async () => {
    expect((await read(sourceOf('a.tsv', 'id\ttext\n1\t去成都'))).texts).toEqual(['去成都']);
    expect((await read(sourceOf('a.tsv', '去\tO\n京\tB-LOC'))).texts).toEqual(['去京']);
  });

  it('says where each cell stands in the text', () => {
    const text = 'sep=;\r\nid;text\r\n1;"甲\r\n乙"\r\n\r\n2;丙';
    const written = parseCsv(text, 'a.csv').rows.map(({ ranges }) =>
      ranges.map((range) => text.slice(...range)),
    );
    expect(written).toEqual([['id', 'text'], ['1', '"甲\r\n乙"'], [''], ['2', '丙']]);
  });
});

describe('a workbook', () => {
  const inline = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  const sheets = {
    空白: '',
    隐藏: `<row>${inline('秘密')}</row>`,
    留言: `<row r="1">${inline('三月留言')}</row>
      <row r="3">${['日期', '手机', '内容', '编号'].map(inline).join('')}</row>
      <row r="4"><c r="A4" s="1"><v>47848</v></c><c r="B4"><v>1.38E10</v></c><c r="C4" t="s"><v>0</v></c><c r="D4" s="2"><v>7</v></c></row>
      <row r="6" hidden="1"><c r="C6" t="str"><f>A1</f><v>李明_x000D_\n来了</v></c></row>`,
    名单: `<row>${inline('王芳')}</row>`,
  };
  const names = Object.keys(sheets);
  const relation = (Id, kind, Target) => `<Relationship Id="${Id}" Type="urn:x/${kind}" Target="${Target}"/>`;
  const parts = {
    'xl/workbook.xml': names
      .map((name, i) => `<sheet name="${name}" r:id="r${i}"${i === 1 ? ' state="hidden"' : ''}/>`)
      .join(''),
    'xl/_rels/workbook.xml.rels':
      names.map((_, i) => relation(`r${i}`, 'worksheet', `/xl/s${i}.xml`)).join('') +
      relation('a', 'styles', 'styles.xml') +
      relation('b', 'sharedStrings', 'strings.xml'),
    'xl/styles.xml':
      '<numFmt numFmtId="164" formatCode="0000"/><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>',
    'xl/strings.xml': '<si><r><t>王</t></r><r><t>芳到了昆明</t></r><rPh><t>wáng</t></rPh></si>',
    ...Object.fromEntries(names.map((name, i) => [`xl/s${i}.xml`, sheets[name]])),
  };
  const bytes = zipSync(
    Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(`<root>${xml}</root>`)])),
  );
  const open = (options) => read({ name: 'a.xlsx', bytes }, options);

  it('opens at the first sheet that shows anything, with cells as they are shown', async () => {
    const { passages, texts, notices } = await open({});
    expect(texts).toEqual(['王芳到了昆明', '李明\n来了']);
    expect(passages[0].origin).toEqual({
      file: 'a.xlsx',
      line: 4,
      sheet: '留言',
      column: '内容',
      cells: { 日期: '2030-12-31', 手机: '13800000000', 编号: '0007' },
    });
    expect(Object.keys(notices)).toEqual(['readSheet', 'titles', 'header', 'readColumn', 'hiddenRows']);
  });

  it('takes a sheet by name or number', async () => {
    expect([(await open({ sheet: '名单' })).texts, (await open({ sheet: '2' })).texts]).toEqual([
      ['王芳'],
      ['秘密'],
    ]);
    await expect(open({ sheet: '九' })).rejects.toThrow(/no sheet called "九".*3 "留言"/);
  });
});

it('finds a column on a later sheet, below titles and a header of two rows, with merged cells filled in', async () => {
  const bytes = readFileSync('tests/fixtures/documents/complaints.xlsx');
  const { passages, notices } = await read({ name: 'a.xlsx', bytes }, { columns: ['投诉内容'] });
  expect(passages[1]).toMatchObject({
    text: '李明说快递丢了，\n要求赔偿。',
    origin: {
      line: 6,
      sheet: '三月',
      cells: { 序号: '2', 片区: '西南', 日期: '2031年3月2日', 电话: '13800000001', 赔付: '¥1,200.50' },
    },
  });
  expect([passages.length, notices.titles]).toEqual([4, expect.stringContaining('rows 1, 2, 3')]);
});

it('passes over empty columns, and takes a year for a heading', async () => {
  expect((await read(sourceOf('a.csv', ',,留言\n,,王芳来了。'))).texts).toEqual(['王芳来了。']);
  expect((await read(sourceOf('a.csv', '姓名,单位,2031\n甲,乙,丙'), { columns: ['2031'] })).texts).toEqual([
    '丙',
  ]);
});
