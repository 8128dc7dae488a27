import { gzipSync, strToU8 } from 'fflate';
import { describe, expect, it } from 'vitest';
import { readLabelled, unmistakableFormat } from '../../src/formats/labelled/index.ts';

const read = (content, name = 'gold.txt', options = {}) => readLabelled(strToU8(content), name, options);
const span = (start, end, type) => ({ start, end, type });

const GOLD = [
  { text: '😀赵敏在成都', spans: [span(1, 3, 'PER'), span(4, 6, 'LOC')] },
  { text: '赴京', spans: [span(1, 2, 'LOC')] },
];

function columns(tags, row = (token, tag) => `${token} ${tag}`) {
  return GOLD.map(({ text }, s) =>
    [...text].map((token, i) => row(token, tags.split('|')[s].split(' ')[i], i)).join('\n'),
  ).join('\n\n');
}
const BIO = 'O B-PER I-PER O B-LOC I-LOC|O B-LOC';
const lines = (toRecord) => GOLD.map((text) => JSON.stringify(toRecord(text))).join('\n');
const triples = (spans) => spans.map(({ start, end, type }) => [start, end, type]);

describe('the same labels', () => {
  it.each(
    Object.entries({
      BIO: columns(BIO),
      BIOES: columns('O B-PER E-PER O B-LOC E-LOC|O S-LOC'),
      BILOU: columns('O B_PER L_PER O B_LOC L_LOC|O U_LOC'),
      IOB1: columns('O I-PER I-PER O I-LOC I-LOC|O I-LOC'),
      'suffixes, with 0 for O': columns('0 PER-B PER-I 0 LOC-B LOC-I|0 LOC-B'),
      'bare types': columns('O PER PER O LOC LOC|O LOC'),
      'tabs and a middle column': columns(BIO, (token, tag) => `${token}\tx\t${tag}`),
      'numbered rows and trailing columns': `# sent_id = 1\n${columns(BIO, (token, tag, i) => `${i + 1}\t${token}\t${tag}\t-\t-`)}`,
      'characters numbered within their word': columns(BIO, (token, tag, i) => `${token}${i % 2}\t${tag}`),
      'a header, a document mark and extra blank lines': `word tag\n-DOCSTART- O\n\n${columns(BIO).replace('\n\n', '\n \n\n')}\n\n\n`,
      'a BOM and CRLF': `\ufeff${columns(BIO).replaceAll('\n', '\r\n')}`,
      'our JSONL': lines(({ text, spans }) => ({ text, entities: spans })),
      triples: lines(({ text, spans }) => ({ text, spans: triples(spans) })),
      doccano: lines(({ text, spans }) => ({ id: 1, text, label: triples(spans).reverse() })),
      'doccano with relations': lines(({ text, spans }) => ({
        text,
        entities: spans.map(({ start, end, type }) => ({
          start_offset: start,
          end_offset: end,
          label: type,
        })),
      })),
      CLUENER:
        '{"text":"😀赵敏在成都","label":{"LOC":{"成都":[[4,5]]},"PER":{"赵敏":[[1,2]]}}}\n\n{"text":"赴京","label":{"LOC":{"京":[[1,1]]}}}',
      'an indented JSON array': JSON.stringify(GOLD, null, 2),
      'Label Studio, where a person overrules the model': JSON.stringify(
        GOLD.map(({ text, spans }) => ({
          data: { text },
          predictions: [{ result: [] }],
          annotations: [
            { result: [{ type: 'relation' }, ...spans.map((s) => ({ value: { ...s, labels: [s.type] } }))] },
          ],
        })),
      ),
      'word/tag': '😀/o 赵敏/PER 在/o 成都/LOC\n赴/O  京/LOC\n',
    }),
  )('are read from %s', (_, content) => expect(read(content)).toEqual(GOLD));

  it('are read from a gzipped file, whatever its name', () => {
    expect(readLabelled(gzipSync(strToU8(columns(BIO))), 'gold')).toEqual(GOLD);
  });
});

describe('columns', () => {
  it('may have a space or # as a token', () => {
    expect(read('# O\n甲 B-X\n  O\n\u3000 O\n乙 O\n')).toEqual([
      { text: '#甲 \u3000乙', spans: [span(1, 2, 'X')] },
    ]);
  });

  it('read illegal sequences as conlleval does', () => {
    expect(read('甲 I-LOC\n乙 I-LOC\n丙 O\n丁 B-PER\n戊 I-ORG')[0].spans).toEqual([
      span(0, 2, 'LOC'),
      span(3, 4, 'PER'),
      span(4, 5, 'ORG'),
    ]);
  });

  it('keep Latin words apart, and spelled-out ones together', () => {
    expect(read('New B-LOC\nYork I-LOC\n的 O\nU B-ORG\nN I-ORG')).toEqual([
      { text: 'New York的UN', spans: [span(0, 8, 'LOC'), span(9, 11, 'ORG')] },
    ]);
  });

  it('give each word its own part of speech', () => {
    expect(read('图书 n\n目录 n\n丢 v')[0].spans).toEqual([
      span(0, 2, 'n'),
      span(2, 4, 'n'),
      span(4, 5, 'v'),
    ]);
  });

  it('are spaced for a model that reads words', () => {
    expect(read('去 O\n成都 B-LOC', 'a', { separator: ' ' })).toEqual([
      { text: '去 成都', spans: [span(2, 4, 'LOC')] },
    ]);
  });
});

describe('word/tag text', () => {
  const line = '20310102-03-004-005/m  赵/nr  敏/nr  李/nr  明/nr  进/v  [成都/ns  书店/n]nt  [/w  1/2/m';

  it('drops the article id, and reads the words inside a group', () => {
    const [{ text, spans }] = read(line);
    expect(text).toBe('赵敏李明进成都书店[1/2');
    expect(spans.map(({ type }) => type).join(' ')).toBe('nr nr nr nr v ns n w m');
  });

  it('gives a group, or a surname and given name, as one name', () => {
    expect(read(line, 'a', { names: true })[0].spans.slice(0, 4)).toEqual([
      span(0, 2, 'nr'),
      span(2, 4, 'nr'),
      span(4, 5, 'v'),
      span(5, 9, 'nt'),
    ]);
  });
});

it('reads segmented text and BMES columns as the same untyped words', () => {
  const words = [{ text: '我去成都', spans: [span(0, 1, 'WORD'), span(1, 2, 'WORD'), span(2, 4, 'WORD')] }];
  expect(read('我  去\u3000成都 \n\n')).toEqual(words);
  expect(read('我 S\n去 S\n成 B\n都 E')).toEqual(words);
});

it.each([
  ['赵敏住在成都。'],
  ['我 明 天 去 杭 州'],
  ['https://example.org/a', 'https://example.org/b'],
  ['北京 0', '上海 0'],
])('does not take %j for labels', (...sample) => expect(unmistakableFormat(sample)).toBeUndefined());

it.each([
  [`我的语料\n${columns(BIO)}`, /line 1: expected 2 columns, got "我的语料"/],
  [columns(BIO).replace('I-PER', 'PER'), /line 3: expected a tag/],
  [
    '{"text":"甲","spans":[]}\n{"text":"甲","spans":[[0,2,"X"]]}',
    /line 2: the span 0..2 is empty or outside/,
  ],
  ['{"text":"😀甲乙","entities":[{"start":2,"end":3,"type":"X","text":"甲"}]}', /covers "乙".*code points/],
  ['{"text":"甲","label":["sport"]}', /line 1: expected "label" to list spans/],
  ['{"sentence":"甲"}', /line 1: expected an object with a "text"/],
  ['{"text":"甲"}\n{"text":"乙"', /line 2: the file ends inside/],
  ['{"text":"甲"\n{"text":"乙"}', /line 2: the object on the line before/],
  ['title\n{"text":"甲"}', /line 1: expected a JSON object/],
  ['甲/n 乙/n 丙/n\n丁/n 戊', /line 2: expected word\/tag, got "戊"/],
  ['赵敏住在成都。', /gold.txt has no labels/],
])('names the cause and the line in %j', (content, message) => expect(() => read(content)).toThrow(message));
