import fc from 'fast-check';
import { gzipSync, strToU8 } from 'fflate';
import { describe, expect, it } from 'vitest';
import { csvParser } from '../../src/formats/read/csv.ts';
import { decodeText } from '../../src/formats/read/decode.ts';
import { createLineSplitter, LINE_BREAK, parseLines, sampleOf } from '../../src/formats/read/lines.ts';
import { createLineJoiner } from '../../src/formats/read/paragraphs.ts';

describe('encodings', () => {
  it.each([
    ['gb18030', 'c4cfbea9'],
    ['big5', 'ab6ea8ca'],
    ['utf-16le', 'fffe5753ac4e'],
    ['utf-16be', 'feff53574eac'],
  ])('%s is refused until it is named', (encoding, hex) => {
    const bytes = Buffer.from(hex, 'hex');
    expect(() => decodeText(bytes, 'a.txt')).toThrow(/a.txt is not UTF-8 text.*--encoding/);
    expect(decodeText(bytes, 'a.txt', encoding)).toBe('南京');
  });

  it('refuses UTF-16 that would pass for something else', () => {
    expect(() => decodeText(Buffer.from('id\n', 'utf16le'), 'a.txt')).toThrow(/--encoding/);
    expect(() => decodeText(Buffer.from('feff53574eac', 'hex'), 'a.txt', 'utf-16le')).toThrow(/utf-16be/);
  });

  it('drops a byte order mark', () => expect(decodeText(strToU8('\ufeff南京'), 'a.txt')).toBe('南京'));

  it('names a truncated gzip file', () => {
    const cut = gzipSync(strToU8('南京市长江大桥'.repeat(9))).slice(0, -12);
    expect(() => decodeText(cut, 'a.gz')).toThrow(/a.gz is a damaged or truncated gzip/);
  });
});

it('finds the same lines wherever the text is cut', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom('甲', '\r', '\n') })), (pieces) => {
      const split = createLineSplitter();
      const whole = pieces.join('').split(LINE_BREAK);
      if (whole.at(-1) === '') whole.pop();
      expect([...pieces.flatMap((piece) => split(piece)), ...split()]).toEqual(whole);
    }),
    { seed: 1 },
  );
});

it('joins wrapped lines until a sentence or a paragraph ends', () => {
  const join = createLineJoiner();
  const lines = ['他在北京', '大学教书。', '标题', '', '甲', '\u3000\u3000乙', '丙'].map((text, i) => ({
    text,
    line: i + 1,
  }));
  expect([...lines.flatMap((line) => join([line])), ...join()]).toEqual([
    { text: '他在北京\n大学教书。', line: 1 },
    { text: '标题', line: 3 },
    { text: '', line: 4 },
    { text: '甲', line: 5 },
    { text: '\u3000\u3000乙\n丙', line: 6 },
  ]);
});

describe('CSV', () => {
  function rows(content, column?) {
    const lines = content.split(LINE_BREAK);
    return parseLines(lines, csvParser(sampleOf(lines), 'a.csv', column), 'a.csv');
  }
  const cells = (content, column?) => rows(content, column).map(({ text }) => text);

  it.each([
    ['commas', 'id,text\n1,赵敏来了。\n2,去成都\n'],
    ['semicolons, CRLF and empty rows', '\r\nid;Text\r\n1;赵敏来了。\r\n;\r\n\r\n2;去成都'],
    ['a space after each comma', 'id, text\n1, 赵敏来了。\n2, 去成都'],
    ['tabs', '正文\t日期\n赵敏来了。\t1,2\n去成都\t3,4'],
    ['a title', '出差记录\n\nid,text\n1,赵敏来了。\n2,去成都'],
    ['a padded title', '出差记录,\nid,text\n1,赵敏来了。\n2,去成都'],
    ["Excel's separator hint", 'sep=|\nid|text\n1|赵敏来了。\n2|去成都'],
    ['one column', 'text\n"赵敏来了。"\n去成都'],
    ['one column and no header', '赵敏来了。\n去成都'],
    ['a column chosen by name', 'id, 备注 \n1,赵敏来了。\n2,去成都', '备注'],
    ['a column chosen by number', 'id,备注\n1,赵敏来了。\n2,去成都', '2'],
    ['no header', '1,赵敏来了。\n2,去成都', '2'],
    ["pandas' unnamed index", ',text\n0,赵敏来了。\n1,去成都'],
  ])('is read with %s', (_, content, column?) =>
    expect(cells(content, column)).toEqual(['赵敏来了。', '去成都']),
  );

  it('keeps what is inside quotation marks, and the line that each row starts on', () => {
    expect(rows('id,text\n1,"甲,""乙""\n\n丙"\n2,"丁"说5"屏\n3,')).toEqual([
      { text: '甲,"乙"\n\n丙', line: 2 },
      { text: '"丁"说5"屏', line: 5 },
      { text: '', line: 6 },
    ]);
  });

  it.each([
    ['id,备注\n1,甲', undefined, /a.csv has several columns.*--column.*1 "id", 2 "备注"/],
    ['id,text\n1,甲', 'body', /a.csv has no columns called "body"/],
    ['id,text\n1,甲\n2,乙,丙\n3,丁', undefined, /line 3: expected 2 cells, got 3/],
    ['id,text\n1,甲\n2,"乙\n3,丁', undefined, /line 3: a quotation mark is not closed/],
  ])('names what is wrong with %j', (content, column, message) =>
    expect(() => cells(content, column)).toThrow(message),
  );
});
