import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { readLabelled } from '../../src/formats/read/index.ts';
import { namesOf, read as open, readGold as read, sourceOf } from '../support/files.ts';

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
const lines = (toRecord) => GOLD.map((text, i) => JSON.stringify(toRecord(text, i))).join('\n');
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
      'tags before their tokens': columns(BIO, (token, tag) => `${tag}\t${token}`),
      'a character/tag a token': columns(BIO, (token, tag) => `${token}/${tag}`).replace(/\n(?!\n)/g, ' '),
      'a line of tags below each line': '😀赵敏在成都\nO B-PER I-PER O B-LOC I-LOC\n赴 京\nO B-LOC',
      "PaddleNLP's table":
        'text_a\tlabel\n😀\x02赵敏\x02在\x02成都\tO\x02B-PER\x02O\x02B-LOC\n赴\x02京\tO\x02B-LOC',
      'a text and its tags on each line': '😀 赵 敏 在 成 都\tO B-PER I-PER O B-LOC I-LOC\n赴 京\tO B-LOC',
      'tokens and tags': lines(({ text }, i) => ({
        id: i,
        tokens: [...text],
        ner_tags: BIO.split('|')[i].split(' '),
      })),
      'a text and its tags': lines(({ text }, i) => ({ text, label: BIO.split('|')[i] })),
      'spans that count tokens':
        '{"tokens":["😀","赵敏","在","成都"],"entities":[{"type":"PER","start":1,"end":2},{"type":"LOC","start":3,"end":4}]}\n{"tokens":["赴","京"],"entities":[[1,2,"LOC"]]}',
      'the type first': lines(({ text, spans }) => ({
        text,
        ner: spans.map(({ start, end, type }) => [type, start, end]),
      })),
      'a range under one key': lines(({ text, spans }) => ({
        文本: text,
        entity_list: spans.map(({ start, end, type }) => ({ entity_type: type, offset: [start, end] })),
      })),
      'UTF-8 offsets with their text':
        '{"text":"😀赵敏在成都","spans":[[4,10,"PER","赵敏"],[13,19,"LOC","成都"]]}\n{"text":"赴京","spans":[[3,6,"LOC"]]}',
      'names by type':
        '{"text":"😀赵敏在成都","entities":{"PER":["赵敏"],"LOC":["成都"]}}\n{"text":"赴京","entities":{"LOC":["京"],"PER":[]}}',
      'pairs of a name and a type':
        '{"text":"😀赵敏在成都","entities":[["赵敏","PER"],["成都","LOC"]]}\n{"text":"赴京","entities":[["LOC","京"]]}',
      Rasa: JSON.stringify({
        rasa_nlu_data: {
          common_examples: GOLD.map(({ text, spans }) => ({
            text,
            intent: 'go',
            entities: spans.map(({ start, end, type }) => ({ start, end, value: 'x', entity: type })),
          })),
        },
      }),
      'a wrapper around pairs': JSON.stringify({
        classes: ['PER'],
        annotations: GOLD.map(({ text, spans }) => [text, { entities: triples(spans) }]),
      }),
      'a pair a line': lines(({ text, spans }) => [text, { entities: triples(spans) }]),
      'Prodigy, with a task that was ignored': `${lines(({ text, spans }) => ({ text, tokens: [{ text, start: 0, end: 1, id: 0 }], spans: spans.map(({ start, end, type }) => ({ start, end, token_start: 0, token_end: 0, label: type })), answer: 'accept' }))}\n{"text":"甲","answer":"ignore"}`,
      W2NER:
        '[{"sentence":["😀","赵","敏","在","成","都"],"ner":[{"index":[1,2],"type":"PER"},{"index":[4,5],"type":"LOC"}]},{"sentence":["赴","京"],"ner":[{"index":[1],"type":"LOC"}]}]',
      "spaCy's to_json()": lines(({ text, spans }) => ({
        text,
        ents: spans.map(({ start, end, type }) => ({ start, end, label: type })),
        sents: [{ start: 0, end: 2 }],
        tokens: [{ id: 0, start: 0, end: 1, tag: 'NN', pos: 'NOUN', head: 0 }],
      })),
      "spaCy 2's training file": JSON.stringify([
        {
          id: 0,
          paragraphs: GOLD.map(({ text }, s) => ({
            raw: text,
            sentences: [
              {
                tokens: [...text].map((orth, id) => ({
                  id,
                  orth,
                  tag: 'NN',
                  ner: BIO.split('|')[s].split(' ')[id],
                })),
                brackets: [],
              },
            ],
          })),
        },
      ]),
      'an unknown key, and spans that have a text too': lines(({ text, spans }) => ({
        原文: text,
        entities: spans.map((s) => ({ ...s, text: [...text].slice(s.start, s.end).join('') })),
      })),
      'tuples with an id': lines(({ text, spans }) => ({
        text,
        labels: spans.map(({ start, end, type }, i) => [
          `T${i}`,
          type,
          start,
          end,
          [...text].slice(start, end).join(''),
        ]),
      })),
      "CoNLL-U's last column": columns(
        BIO,
        (token, tag, i) => `${i + 1}\t${token}\t_\tNOUN\t_\t_\t0\t_\t_\tSpaceAfter=No|NER=${tag}`,
      ),
      'commas between columns': columns(BIO, (token, tag) => `${token},${tag}`),
      'a last column that only parts words': columns(
        BIO,
        (token, tag, i) => `${token} ${tag} ${'SBESBE'[i]}`,
      ),
      word_tag: '😀_o 赵敏_PER 在_o 成都_LOC\n赴_o 京_LOC',
      'XML elements': '😀<PER>赵敏</PER>在<LOC>成都</LOC>\n赴<LOC>京</LOC>',
      YEDDA: '😀[@赵敏#PER*]在[@成都#LOC*]\n赴[$京#LOC*]',
      "Rasa's marks": '😀[赵敏](PER)在[成都](LOC)\n赴[京](LOC)',
      'word/tag': '😀/o 赵敏/PER 在/o 成都/LOC\n赴/O  京/LOC\n',
    }),
  )('are read from %s', async (_, content) => expect(await read(content)).toEqual(GOLD));

  it.each(
    Object.entries({
      'a token a row': `word,tag\n${columns(BIO, (token, tag) => `${token},${tag}`).replace('\n\n', '\n,\n')}`,
      'numbered sentences': `Sentence #,Word,Tag\n${columns(BIO, (token, tag, i) => `${i ? '' : `Sentence ${token}`},${token},${tag}`).replace('\n\n', '\n')}`,
      "pandas' lists": `,tokens,tags\n0,"['😀', '赵敏', '在', '成都']","['O', 'B-PER', 'O', 'B-LOC']"\n1,"['赴', '京']","['O', 'B-LOC']"`,
      'predictions before the gold tags': `text,pred,label\n😀赵敏在成都,O O O O B-X I-X,${BIO.replace('|', '\n赴京,B-X O,')}`,
      'predictions after the gold tags': `text,label,预测\n😀赵敏在成都,${BIO.replace('|', ',O O O O B-X I-X\n赴京,')},B-X O`,
      "Label Studio's CSV export": `annotation_id,annotator,created_at,id,label,lead_time,text\n${GOLD.map(({ text, spans }, id) => `${id},1,2031-03-04T09:30:00Z,${id},"${JSON.stringify(spans.map(({ start, end, type }) => ({ start, end, labels: [type] }))).replaceAll('"', '""')}",3.5,${text}`).join('\n')}`,
      "pandas' tuples": `句子;实体\n😀赵敏在成都;[(1, 3, 'PER'), (4, 6, 'LOC')]\n赴京;[(1, 2, 'LOC')]`,
    }),
  )('are read from a table with %s', async (_, content) =>
    expect(await read(content, 'gold.csv')).toEqual(GOLD),
  );

  it('are read from a gzipped file, whatever its name', async () => {
    expect(await read(gzipSync(columns(BIO)), 'gold')).toEqual(GOLD);
  });
});

describe('columns', () => {
  it('may have a space or # as a token', async () => {
    expect(await read('# O\n甲 B-X\n  O\n\u3000 O\n乙 O\n')).toEqual([
      { text: '#甲 \u3000乙', spans: [span(1, 2, 'X')] },
    ]);
  });

  it('read illegal sequences as conlleval does', async () => {
    expect((await read('甲 I-LOC\n乙 I-LOC\n丙 O\n丁 B-PER\n戊 I-ORG'))[0].spans).toEqual([
      span(0, 2, 'LOC'),
      span(3, 4, 'PER'),
      span(4, 5, 'ORG'),
    ]);
  });

  it('keep Latin words apart, and spelled-out ones together', async () => {
    expect(await read('New B-LOC\nYork I-LOC\n的 O\nU B-ORG\nN I-ORG')).toEqual([
      { text: 'New York的UN', spans: [span(0, 8, 'LOC'), span(9, 11, 'ORG')] },
    ]);
  });

  it('give each word its own part of speech', async () => {
    expect((await read('图书 n\n目录 n\n丢 v'))[0].spans).toEqual([
      span(0, 2, 'n'),
      span(2, 4, 'n'),
      span(4, 5, 'v'),
    ]);
  });

  it('are spaced for a model that reads words', async () => {
    expect(await read('去 O\n成都 B-LOC', 'a', { tokenSeparator: ' ' })).toEqual([
      { text: '去 成都', spans: [span(2, 4, 'LOC')] },
    ]);
  });
});

describe('word/tag text', () => {
  const line = '20310102-03-004-005/m  赵/nr  敏/nr  李/nr  明/nr  进/v  [成都/ns  书店/n]nt  [/w  1/2/m';

  it('drops the article id, and reads the words inside a group', async () => {
    const [{ text, spans }] = await read(line);
    expect(text).toBe('赵敏李明进成都书店[1/2');
    expect(spans.map(({ type }) => type).join(' ')).toBe('nr nr nr nr v ns n w m');
  });

  it('reads a group that closes with a slash', async () => {
    expect(await read('[云南/ns 大学/nis]/ntu 的/u', 'a', { wholeNames: true })).toEqual([
      { text: '云南大学的', spans: [span(0, 4, 'ntu'), span(4, 5, 'u')] },
    ]);
  });

  it('gives a group, or a surname and given name, as one name', async () => {
    expect((await read(line, 'a', { wholeNames: true }))[0].spans.slice(0, 4)).toEqual([
      span(0, 2, 'nr'),
      span(2, 4, 'nr'),
      span(4, 5, 'v'),
      span(5, 9, 'nt'),
    ]);
  });
});

it('reads segmented text and BMES columns as the same untyped words', async () => {
  const words = [{ text: '我去成都', spans: [span(0, 1, 'WORD'), span(1, 2, 'WORD'), span(2, 4, 'WORD')] }];
  expect(await read('我  去\u3000成都 \n\n')).toEqual(words);
  expect(await read('我 S\n去 S\n成 B\n都 E')).toEqual(words);
});

it.each([
  ['赵敏住在成都。'],
  ['我 明 天 去 杭 州'],
  ['https://example.org/a', 'https://example.org/b'],
  ['北京 0', '上海 0'],
  ['王芳 B', '李明 E', '张伟 S'],
  ['王 芳 到 了|||B-PER I-PER O O'],
  ['王芳 A', '李明 B', '张伟 O', '刘洋 O'],
  ['120km/h 80km/h'],
  ['王芳/CEO 李明/CTO'],
  ['见[文档](link)和<b>说明</b>'],
  ['{{name}}你好'],
  ['[1] 王芳，2020'],
])('does not take %j for labels', async (...lines) =>
  expect((await open(sourceOf('a.txt', lines.join('\n')))).texts).toEqual(lines),
);

it.each([
  [`我的语料\n${columns(BIO)}`, /line 1: expected 2 columns, got "我的语料"/],
  [columns(BIO).replace('I-PER', 'PER'), /line 3: expected a tag/],
  [
    '{"text":"甲","spans":[]}\n{"text":"甲","spans":[[0,2,"X"]]}',
    /line 2: the span 0..2 is empty or outside/,
  ],
  ['{"text":"甲丙乙","entities":[{"start":2,"end":3,"type":"X","text":"甲"}]}', /covers "乙", not "甲"/],
  ['{"text":"甲","label":["sport"]}', /line 1: found no spans under "label"/],
  ['{"id":"1"}', /line 1: expected a record with a "text"/],
  ['{"text":"甲"}\n{"text":"乙"', /line 2: the JSON record that starts here is not closed/],
  ['{"text":"甲"\n{"text":"乙"}', /line 1: the JSON record that starts here is not closed/],
  ['title\n{"text":"甲"}', /line 1: expected a JSON object/],
  ['甲/n 乙/n 丙/n\n丁/n 戊', /line 2: expected word\/tag, got "戊"/],
  ['{"tokens":["甲","乙"],"ner_tags":[1,2]}', /"ner_tags" holds numbers/],
  ['{"tokens":["甲","乙"],"tags":["B-X"]}', /line 1: there are 1 tag for 2 tokens/],
  ['{"text":"甲","entities":[{"word":"乙","type":"X"}]}', /the name "乙" is not in its text/],
  ['{"text":"甲乙","entities":[[0,1,"X"],{"at":1}]}', /no spans under "entities"/],
  ['{"问":"甲","答":"乙","entities":[]}', /several keys could hold the text: "问", "答"/],
  ['[{"text":"甲","entities":[[0,1,"X"]]},', /the array is not closed/],
  ['<PER>王芳</PER>在<ORG><LOC>云南</LOC>大学</ORG>', /lies inside another/],
  ['今天天气不错 我们去杭州玩\n你吃饭了吗 还没有呢', /no labels/],
  ['王芳 昆明\n李明 杭州\n张伟 北京', /no labels/],
  ['体育\t王芳 到 了 昆明\n财经\t李明 去 杭州 玩 了', /no labels/],
  ['__label__a 王芳 到 了 昆明\n__label__b 李明 去 杭州 玩 了', /no labels/],
  ['王芳/ 到/ 了/ 昆明\n李明/ 去/ 杭州/ 玩/ 了', /no labels/],
  ['[["王","芳"],["B-PER","I-PER"]]', /expected a JSON object/],
  ['赵敏住在成都。', /gold.txt: there are no labels/],
])('names the cause and the line in %j', (content, message) =>
  expect(read(content)).rejects.toThrow(message),
);

it('reads a review back from our own export, and leaves other readings out', async () => {
  const record = {
    text: '高峰来了。王芳去昆明',
    cells: { id: '7' },
    entities: [
      { ...span(5, 7, 'PER'), source: 'user' },
      { ...span(8, 10, 'LOC'), source: 'model' },
    ],
    rejected: [{ start: 0, end: 2, text: '高峰' }],
    checked: [[0, 5]],
    nbest: [{ entities: [span(2, 3, 'X')] }],
  };
  const { passages } = await open(sourceOf('a.jsonl', JSON.stringify(record)));
  expect(namesOf(passages)).toEqual(['高峰 null', '王芳 PER', '昆明 LOC']);
  expect(passages[0]).toMatchObject({
    corrections: [{ start: 0 }, { start: 5 }],
    checked: [{ start: 0, end: 5 }],
    origin: { cells: { id: '7' } },
  });
});

it('labels a name without offsets wherever it occurs, but not inside a longer one', async () => {
  const record = {
    text: '北京大学在北京，北京很大',
    entities: [
      { name: '北京', type: 'LOC' },
      { name: '北京大学', type: 'ORG' },
    ],
  };
  expect((await read(JSON.stringify(record)))[0].spans).toEqual([
    span(0, 4, 'ORG'),
    span(5, 7, 'LOC'),
    span(8, 10, 'LOC'),
  ]);
});

it("gathers a text's prompts from anywhere in the file", async () => {
  const row = (content, prompt, text, start) =>
    JSON.stringify({ content, prompt, result_list: text ? [{ text, start, end: start + 2 }] : [] });
  const content = [
    row('王芳去昆明', '人名', '王芳', 0),
    row('下雨', '人名'),
    row('王芳去昆明', '地名', '昆明', 3),
  ].join('\n');
  expect(await read(content)).toEqual([
    { text: '王芳去昆明', spans: [span(0, 2, '人名'), span(3, 5, '地名')] },
    { text: '下雨', spans: [] },
  ]);
});

it.each([
  ['a.txt', '王 B-PER O\n芳 I-PER B-PER', '2', /from column "3", and passed over those in "2"/],
  ['a.csv', 'text,甲,乙\n王芳,O B-PER,B-PER I-PER', '乙', /from column "甲", and passed over those in "乙"/],
  ['a.jsonl', '{"text":"王芳","a":[[0,2,"PER"]],"b":[[1,2,"PER"]]}', 'a', /all of "a", "b"/],
])(
  'names each set of labels in %s, and takes the one that is chosen',
  async (name, content, labelColumn, notice) => {
    const source = sourceOf(name, content);
    expect(Object.values((await open(source)).notices).join()).toMatch(notice);
    expect(namesOf((await open(source, { labelColumn })).passages)).toEqual(['王芳 PER']);
    await expect(open(source, { labelColumn: '9' })).rejects.toThrow(/no (labels under|columns called) "9"/);
  },
);

it('says that a task has earlier annotations', async () => {
  const annotation = (end) => ({ result: [{ value: { start: 0, end, labels: ['PER'] } }] });
  const task = { data: { text: '王芳' }, annotations: [annotation(1), annotation(2)] };
  const { passages, notices } = await open(sourceOf('a.json', JSON.stringify([task])));
  expect([namesOf(passages), Object.keys(notices)]).toEqual([['王芳 PER'], ['earlierAnnotations']]);
});

it('keeps a name that reads like a key', async () => {
  const record = {
    text: 'Meta的实体店',
    label: { company: { Meta: [[0, 3]] }, scene: { 实体店: [[5, 7]] } },
  };
  expect((await read(JSON.stringify(record)))[0].spans).toEqual([span(0, 4, 'company'), span(5, 8, 'scene')]);
});

it.each([
  ['a byte order mark', '\ufeff王芳\n昆明', 4],
  ['CRLF, in a text that has lost it', '王芳\n昆明', 4],
  ['LF, in a text that Windows has saved', '王芳\r\n昆明', 3],
  ['CRLF', '王芳\r\n昆明', 4],
])("reads brat's offsets that count %s, from streams", async (_, text, start) => {
  const files = {
    'a.txt': text,
    'a.ann': `T1\tLOC ${start} ${start + 2}\t昆明\n#1\tAnnotatorNotes T1\t省会`,
  };
  const sources = Object.entries(files).map(([name, content]) => ({
    name,
    bytes: Readable.from([Buffer.from(content)]),
  }));
  expect(namesOf(await readLabelled(sources))).toEqual(['昆明 LOC']);
});

it('takes a column for a key where a file without a name holds JSON', async () => {
  expect((await open(sourceOf('input', '{"问":"甲","答":"乙"}'), { columns: ['答'] })).texts).toEqual(['乙']);
});

it('takes no other string for a text that is null or missing', async () => {
  const first = '{"text":null,"city":"昆明"}\n{"text":"甲","city":"杭州"}\n';
  expect((await open(sourceOf('a.jsonl', first))).texts).toEqual(['', '甲']);
  await expect(open(sourceOf('a.jsonl', `${first}{"city":"北京"}`))).rejects.toThrow(
    /line 3: expected a record/,
  );
});

it('pairs each file of tags with the text that is named like it', async () => {
  const files = {
    'in/dev_label.txt': 'B-PER',
    'in/train_label.txt': 'B-LOC',
    'in/train_content.txt': '京',
    'in/dev_content.txt': '王',
  };
  const sources = Object.entries(files).map(([name, content]) => sourceOf(name, content));
  expect(namesOf(await readLabelled(sources))).toEqual(['京 LOC', '王 PER']);
});

it('names both readings of ends that look inclusive', async () => {
  const source = sourceOf('a.jsonl', '{"text":"王芳到了昆明","spans":[[0,1,"PER"],[4,5,"LOC"]]}');
  expect((await open(source)).notices.unsureEnds).toMatch(/such as "王".*inclusive, that one is "王芳"/);
  const { passages, notices } = await open(source, { offsets: 'inclusive' });
  expect([namesOf(passages), notices]).toEqual([['王芳 PER', '昆明 LOC'], {}]);
});
