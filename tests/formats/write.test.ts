import { csvParse } from 'd3-dsv';
import { describe, expect, it } from 'vitest';
import { exportPassages } from '../../src/formats/write/index.ts';
import { readGold } from '../support/files.ts';

/** `[name TYPE]` marks an entity. */
function passage(marked, index = 0) {
  const entities = [];
  let text = '';
  for (const [plain, name, type] of marked.matchAll(/\[(.+?) (\S+?)\]|./gsu)) {
    const start = [...text].length;
    text += name ?? plain;
    if (name)
      entities.push({ start, end: [...text].length, type, text: name, confidence: 0.75, source: 'model' });
  }
  return { text, entities, lineEnd: '\n', origin: { file: 'a.txt', line: index + 1 }, standalone: false };
}

const write = (format, lines, severalFiles = false) =>
  [...exportPassages(format, lines.map(passage), { model: { name: 'ner' }, severalFiles })].join('');
const labelsOf = (lines) =>
  lines.map(passage).map(({ text, entities }) => ({
    text,
    spans: entities.map(({ start, end, type }) => ({ start, end, type })),
  }));

describe('what we write, we read back', () => {
  const lines = ['😀[𠮷田 PER]在[北京 LOC][上海 LOC]', '#"{1}",\\[京 LOC]', '没有名字'];

  it.each(['jsonl', 'conll', 'label-studio'])('as %s', async (format) => {
    expect(await readGold(write(format, lines))).toEqual(labelsOf(lines));
  });

  it.each(['jsonl', 'label-studio'])('with its whitespace, as %s', async (format) => {
    const spaced = ['\t [赵\u3000敏 PER]\u2028来\n了 '];
    expect(await readGold(write(format, spaced))).toEqual(labelsOf(spaced));
  });

  it('without its whitespace, as CoNLL', async () => {
    expect(write('conll', [' [赵\u3000敏 PER] 来', ' '])).toBe('赵\tB-PER\n敏\tI-PER\n来\tO\n\n');
  });
});

it('names the file and line in JSONL only when there are several files', () => {
  expect(write('jsonl', [''])).toBe('{"text":"","entities":[]}\n');
  expect(write('jsonl', [''], true)).toBe('{"file":"a.txt","line":1,"text":"","entities":[]}\n');
});

it("writes predictions for Label Studio's named entity template", () => {
  expect(JSON.parse(write('label-studio', []))).toEqual([]);
  const value = { start: 1, end: 3, text: '成都', labels: ['LOC'] };
  expect(JSON.parse(write('label-studio', ['😀[成都 LOC]', '']))).toMatchObject([
    {
      data: { text: '😀成都' },
      predictions: [
        {
          model_version: 'ner',
          score: 0.75,
          result: [{ from_name: 'label', to_name: 'text', type: 'labels', value }],
        },
      ],
    },
  ]);
});

describe('CSV', () => {
  it('has a byte order mark, CRLF and a row for each entity', () => {
    expect(write('csv', ['无', '"[成都 LOC]",好'])).toBe(
      '\ufefffile,line,start,end,type,text,confidence,source,context\r\n' +
        'a.txt,2,1,3,LOC,成都,0.7500,model,"""成都"",好"\r\n',
    );
  });

  it.each(['=1+1', '+1', '-1', '@A1', '＝1'])('keeps %s as text in every cell', (formula) => {
    const [row] = csvParse(write('csv', [` [${formula} ${formula}]`]));
    expect(row).toMatchObject({ type: `'${formula}`, text: `'${formula}`, context: `' ${formula}` });
  });
});

it('keeps markup as text in HTML', () => {
  const html = write('html', ['<img src=x onerror=alert(1)>[<b> "><i>]']);
  expect(html).not.toMatch(/<(img|b|i)[ >]/);
  expect(html).toContain('data-type="&#34;&#62;&#60;i&#62;"');
});

describe('a line that comes in parts', () => {
  const whole = passage(`😀"[赵敏 PER]${'在[北京大学 ORG]的一个很长很长的句子里，'.repeat(4)}[李明 PER]`);

  it.each(['jsonl', 'conll', 'csv', 'label-studio', 'html'])(
    'is written as if it were whole, as %s',
    (format) => {
      const written = (passages) =>
        [...exportPassages(format, passages, { model: { name: 'ner' } })].join('');
      const characters = [...whole.text];
      for (const length of [1, 3, 7, 30]) {
        const parts = [];
        for (let from = 0; from < characters.length; from += length) {
          const entities = whole.entities
            .filter(({ start }) => start >= from && start < from + length)
            .map((entity) => ({ ...entity, start: entity.start - from, end: entity.end - from }));
          const text = characters.slice(from, from + length).join('');
          parts.push({
            ...whole,
            text,
            entities,
            ...(from + length < characters.length && { continues: true, lineEnd: '' }),
          });
        }
        expect(written([...parts, ...parts])).toBe(written([whole, whole]));
      }
    },
  );
});

describe("a row's other cells", () => {
  const row = (file, cells) => ({
    ...passage('[成都 LOC]'),
    origin: { file, line: 2, column: '正文', cells },
  });
  const rows = [row('a.csv', { 编号: '007', type: '=1' }), row('b.csv', { 日期: '5月' })];
  const written = (format) =>
    [...exportPassages(format, rows, { model: { name: 'ner' }, severalFiles: true })].join('');

  it('come along into CSV, under headings of their own', () => {
    expect(written('csv').split('\r\n')).toEqual([
      '\ufefffile,line,start,end,type,text,confidence,source,context,column,编号,_type,日期',
      "a.csv,2,0,2,LOC,成都,0.7500,model,成都,正文,007,'=1,",
      'b.csv,2,0,2,LOC,成都,0.7500,model,成都,正文,,,5月',
      '',
    ]);
  });

  it('come along into JSON', () => {
    expect(JSON.parse(written('jsonl').split('\n')[1])).toMatchObject(rows[1].origin);
    expect(JSON.parse(written('label-studio'))[1].data).toMatchObject(rows[1].origin);
  });
});

it('keeps rejections and checked sentences in JSONL, and lines together where an entity runs across them', () => {
  const first = passage('高峰在北');
  first.entities = [{ start: 3, end: 7, type: 'LOC', text: '北\r\n京', confidence: 1, source: 'user' }];
  Object.assign(first, { lineEnd: '\r\n', corrections: [{ start: 0, end: 2, type: null }] });
  const second = { ...passage('京。好。', 1), checked: [{ start: 2, end: 4 }] };
  expect(JSON.parse([...exportPassages('jsonl', [first, second], { model: {} })].join(''))).toEqual({
    text: '高峰在北\r\n京。好。',
    entities: first.entities,
    rejected: [{ start: 0, end: 2, text: '高峰' }],
    checked: [[8, 10]],
  });
});
