import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import type { SentenceTagger } from '../../src/document/pipeline.ts';
import { Engine } from '../../src/engine/engine.ts';
import { checkCopy } from '../../src/mask/copies/check.ts';
import { openOriginal } from '../../src/mask/copies/open.ts';
import { maskFiles, type MaskOptions } from '../../src/mask/index.ts';
import { readKey, unmasker, writeKey } from '../../src/mask/key.ts';
import { NameIndex } from '../../src/text/names.ts';
import { lookupModel } from '../support/lookup-model.ts';
import { blindTagger, copiesOf, DICTIONARY, type Guess, guessingTagger, mask } from '../support/masking.ts';

let blind: Engine;
beforeAll(async () => void (blind = await blindTagger()));

const guessing = (...guesses: Guess[]) => guessingTagger(blind.info, guesses);

const masked = async (text: string, options?: MaskOptions, tagger: SentenceTagger = blind) =>
  (await mask(tagger, { 'a.txt': text }, options)).texts['a.txt'];

describe('a name that is found once', () => {
  test.each<[string, Guess[], string, string]>([
    [
      'goes where it was not tagged',
      [['是', '赵敏', 'PER', 1]],
      '😀赵敏\r\n\r\n是赵敏',
      '😀[PER1]\r\n\r\n是[PER1]',
    ],
    [
      'goes in any script, spacing, width and case',
      [
        ['是', '张伟', 'PER', 1],
        ['在', 'IBM', 'ORG', 1],
      ],
      '是张伟，張偉，张 伟在IBM ｉｂｍ',
      '是[PER1]，[PER1]，[PER1]在[ORG1] [ORG1]',
    ],
    [
      'goes across a wrapped line',
      [['是', '高峰', 'PER', 1]],
      '是高峰。同事高\n峰来了',
      '是[PER1]。同事[PER1]\n来了',
    ],
    [
      'gives way to a longer one',
      [
        ['在', '北京大学', 'ORG', 1],
        ['，', '北京', 'LOC', 1],
      ],
      '在北京大学，北京大学，北京',
      '在[ORG1]，[ORG1]，[LOC1]',
    ],
    [
      'leaves nothing of one that it overlaps',
      [
        ['在', '南京', 'LOC', 1],
        ['和', '京东', 'ORG', 1],
      ],
      '在南京和京东，南京东',
      '在[LOC1]和[ORG1]，[LOC1][ORG2]',
    ],
    [
      'does not give way to a faint guess',
      [
        ['他一直住在', '卫国路边', 'PER', 0.01],
        ['住在', '卫国路', 'LOC', 1],
      ],
      '他一直住在卫国路边',
      '他一直住在[LOC1][PER1]',
    ],
    ['stays inside a Latin word', [['是', 'Li', 'PER', 1]], '是Li，Linux', '是[PER1]，Linux'],
    [
      'goes beside a number',
      [['是', 'Lucy', 'PER', 1]],
      '是Lucy，Lucy13800138000',
      '是[PER1]，[PER1][PHONE1]',
    ],
    ['does not spread if it is one character', [['其中', '中', 'LOC', 1]], '其中中方', '其中[LOC1]方'],
    [
      'does not spread if it is a weak guess',
      [['该', '工厂', 'ORG', 0.54]],
      '该工厂。别的工厂',
      '该[ORG1]。别的工厂',
    ],
    ['stays if it is a role', [['该', '公司', 'ORG', 0.9]], '该公司。', '该公司。'],
    [
      'spreads through its own text if it is probably a person',
      [['碰到', '狗剩', 'PER', 0.4]],
      '他碰到狗剩。狗剩笑了',
      '他碰到[PER1]。[PER1]笑了',
    ],
    ['goes by its given name too', [['是', '赵德柱', 'PER', 1]], '是赵德柱。德柱说', '是[PER1]。[PER2]说'],
    [
      'is one name with the last character that the model doubts',
      [
        ['是', '欧阳修', 'PER', 0.9],
        ['修', '远', 'PER', 0.3],
      ],
      '签字的是欧阳修远',
      '签字的是[PER1]',
    ],
    [
      'ends at a wide gap',
      [['：', '乐天成   乙方', 'PER', 0.9]],
      '甲：乐天成   乙方：',
      '甲：[PER1]   乙方：',
    ],
    ['stays if it is a faint guess at a lone word', [['', '转正', 'PER', 0.09]], '转正', '转正'],
    [
      'goes if it is a faint guess at an ordinary word in a sentence',
      [['怎么，', '老王', 'PER', 0.02]],
      '怎么，老王想吃鸡了',
      '怎么，[PER1]想吃鸡了',
    ],
    ['goes if it is merely likely', [['叫', '连杰', 'PER', 0.2]], '他叫连杰', '他叫[PER1]'],
  ])('%s', async (_, guesses, text, copy) => expect(await masked(text, {}, guessing(...guesses))).toBe(copy));

  test('stays if it is half of a wrapped word', async () => {
    const byLine = guessing(['当事人', '陈', 'PER', 0.3]);
    const tagger: SentenceTagger = {
      ...byLine,
      tagSentences: (sentences, options) =>
        byLine.tagSentences(
          sentences.map(({ text }) => ({ text: text.includes('\n') ? '' : text })),
          options,
        ),
    };
    const wrapped = '本院予以确认。根据当事人陈\n述和经审查确认的证据，认定\n如下。';
    expect(await masked(wrapped, {}, tagger)).toBe(wrapped);
    expect(await masked('根据当事人陈', {}, tagger)).toBe('根据当事人[PER1]');
  });

  test('is found in the first place across a wrapped line', async () => {
    const tagger = await Engine.open(lookupModel({ 高: 'B-PER', 峰: 'I-PER' }), { backend: 'wasm' });
    const { texts, batch } = await mask(tagger, { 'a.txt': '我的同事高\r\n峰来了。\n高峰\n高峰' });
    expect(texts['a.txt']).toBe('我的同事[PER1]\r\n来了。\n[PER1]\n[PER1]');
    expect(batch.key).toMatchObject([{ name: '高峰', count: '3', places: 'a.txt: lines 1, 3–4' }]);
  });
});

test.each([
  [
    '王某1向王某2借款，王某1称王某某、刘某甲和陈××在场，向某公司汇款',
    '[PER1]向[PER2]借款，[PER1]称[PER3]、[PER4]和[PER5]在场，向某公司汇款',
  ],
  ['王某1借给王某15万元，王某12016年还款，李某3万元', '[PER1]借给[PER1]5万元，[PER1]2016年还款，[PER2]3万元'],
  [
    '被告席勇辩称已付清。\n审　判　员　　连　杰\n原告方诉称',
    '被告[PER1]辩称已付清。\n审　判　员　　[PER2]\n原告方诉称',
  ],
  [
    '面试是 何平 13800000000\nping 连杰 on slack @爱吃面的小周 ',
    '面试是 [PER1] [PHONE1]\nping [PER2] on slack @[PER3] ',
  ],
  ['138 0013 8000，即１３８００１３８０００', '[PHONE1]，即[PHONE1]'],
  ['号码1101051949\n1231002X和13800138000\nwf@example.com', '号码[ID1]\n和[PHONE1]\n[EMAIL1]'],
  ['京A12345，（2019）京0105民初1号，见www.example.cn', '[PLATE1]，[CASE1]，见[URL1]'],
  [
    '1990年3月7日出生，生于1985年，2020年1月2日借款5万元',
    '[BIRTH1]出生，生于[BIRTH2]，2020年1月2日借款5万元',
  ],
  ['住昆明市青年路88号2栋301室，乘昆明市1号线', '住[LOC1][LOC2][LOC3]，乘[LOC1]1号线'],
  ['住昆明市青年路\r\n2幢2单元1303室房产', '住[LOC1][LOC2]\r\n[LOC3]房产'],
  ['住昆明市青年路二段106號5樓，住某某村三组15号', '住[LOC1][LOC2][LOC3]，住[LOC4][LOC5]'],
  ['住微软3-2-501，微软3-2获胜', '住[ORG1][ORG2]，[ORG1]3-2获胜'],
  ['證人葉某到庭。\n書記官　龔　琳\n1990年3月7日\n出生', '證人[PER1]到庭。\n書記官　[PER2]\n[BIRTH1]\n出生'],
  ['周总和王队长说，资金总额不变', '[PER1]总和[PER2]队长说，资金总额不变'],
  ['\\u738b\\u82b3\\u8bf4 ?q=%E7%8E%8B%E8%8A%B3 &#29579;芳', '[PER1]\\u8bf4 ?q=[PER1] [PER1]'],
  [
    '| 姓名 | 电话 |\n| - | - |\n| 冬梅 | 62345679 |\n\n姓名\t城市\n夏天\t大理',
    '| 姓名 | 电话 |\n| - | - |\n| [PER1] | [PHONE1] |\n\n姓名\t城市\n[PER2]\t大理',
  ],
  ['原有[PER1]和【PER2】，王芳', '原有[PER1]和【PER2】，[PER3]'],
])('masks %j', async (text, copy) => expect(await masked(text, { dictionary: DICTIONARY })).toBe(copy));

test('masks only the chosen types, and refuses one that does not exist', async () => {
  const text = '王芳2020年1月2日在昆明市，13800138000';
  expect(await masked(text, { dictionary: DICTIONARY, types: ['per', 'DATE'] })).toBe(
    '[PER1][DATE1]在昆明市，13800138000',
  );
  await expect(masked(text, { types: ['PRE'] })).rejects.toThrow(/no type PRE.*PER, LOC, ORG, PHONE/);
});

test('a firm and its short name are one in every file, but a role is no short name', async () => {
  const tagger = guessing(['', '云杉资本管理有限公司', 'ORG', 1]);
  const { texts, batch } = await mask(tagger, {
    '云杉资本.txt': '云杉资本很好，公司很好',
    'b.txt': '云杉资本管理有限公司（以下简称“云杉资本”或“公司”）',
  });
  expect(texts).toEqual({
    '[ORG1].txt': '[ORG1]很好，公司很好',
    'b.txt': '[ORG1]（以下简称“[ORG1]”或“公司”）',
  });
  expect(batch.key).toMatchObject([{ name: '云杉资本管理有限公司', aliases: '云杉资本', count: '4' }]);
});

test('near misses come most likely first, and one choice masks or spares each', async () => {
  const tagger = guessing(
    ['找', '来春', 'PER', 0.003],
    ['问', '连杰', 'PER', 0.004],
    ['在', '大理', 'LOC', 1],
  );
  const { batch } = await mask(tagger, { 'a.txt': '找来春，问连杰，在大理。连杰说' });
  expect(batch.nearMisses.map(({ text }) => text)).toEqual(['连杰', '来春']);
  const chosen = batch.choose({
    names: [
      { text: '连杰', type: 'PER' },
      { text: '大理', type: null },
    ],
  });
  expect(Buffer.from((await copiesOf(chosen))['a.txt']!).toString()).toBe(
    '找来春，问[PER1]，在大理。[PER1]说',
  );
  expect(chosen.nearMisses.map(({ text }) => text)).toEqual(['来春']);
});

test('escapes and markup hide no name', async () => {
  const files = {
    'a.jsonl': '{"text": "\\u738b\\u82b3说\\"好\\"", "tel": 13800138000, "n": 5}\n',
    'b.html': '<!doctype html><p>王<b>芳</b>和&#26446;明',
  };
  const { texts, notices } = await mask(blind, files, { dictionary: DICTIONARY });
  expect(texts['a.jsonl']).toBe('{"text": "[PER1]说\\"好\\"", "tel": "[PHONE1]", "n": 5}\n');
  expect(texts['b.txt']).toBe('[PER1]和[PER2]\n');
  expect(notices[0]).toMatch(/b.html: its copy is plain text/);
});

test('a UTF-8 file among others is read as UTF-8, whatever their encoding', async () => {
  const files = { 'a.txt': '王芳', 'b.txt': Uint8Array.of(0xcd, 0xf5, 0xb7, 0xbc) };
  const { texts } = await mask(blind, files, { dictionary: DICTIONARY, encoding: 'gb18030' });
  expect(texts).toEqual({ 'a.txt': '[PER1]', 'b.txt': '\ufeff[PER1]' });
});

test('a batch that is too large is refused before the model runs', async () => {
  const tagger = { info: blind.info, tagSentences: () => Promise.reject(new Error('It ran')) };
  const bytes = Buffer.alloc(11e6, 'a');
  await expect(
    maskFiles(
      tagger,
      ['a.txt', 'b.txt'].map((name) => ({ name, bytes })),
    ),
  ).rejects.toThrow(/12 million characters/);
});

test('a mail, whose text cannot be searched, gets no copy', async () => {
  const bytes = Buffer.from('Subject: x\nContent-Transfer-Encoding: base64\n\n546L6Iqz\n');
  const { survey } = await maskFiles(blind, [{ name: 'a.eml', bytes }]);
  expect(survey.failures).toMatchObject([{ code: 'mask.encodedMail' }]);
});

test('no two copies share a path, and a file that cannot be read gets none', async () => {
  const bytes = Buffer.from('张伟');
  const originals = [
    { name: '张伟/张伟.txt', bytes },
    { name: 'bad.docx', bytes },
    { name: '張偉/張偉.txt', bytes },
  ];
  const batch = await maskFiles(blind, originals, { dictionary: DICTIONARY });
  expect(batch.paths()).toEqual(['[PER1]/[PER1].txt', '[PER1]/[PER1] (2).txt']);
  expect(batch.survey.failures).toMatchObject([{ place: { file: 'bad.docx' } }]);
});

test('reading a copy back finds a name that survived', async () => {
  const bytes = Buffer.from('还有王\n芳');
  const search = { names: new NameIndex().set('王芳', true), withoutPlaceholders: String };
  const open = await openOriginal({ name: 'a.txt', bytes }, {});
  await expect(checkCopy(bytes, 'a.txt', open, {}, search)).rejects.toThrow(
    /a.txt: 王\s芳 is still in the copy/,
  );
});

describe('the key', () => {
  const roundTrip = (key: Parameters<typeof writeKey>[0]) => readKey(Buffer.from(writeKey(key)), 'key.csv');

  test('restores whatever was masked, exactly', async () => {
    const piece = fc.constantFrom(
      '王芳',
      '李明',
      '王某1',
      '王某',
      '[PER1]',
      '(PER2)',
      '13800138000，',
      '，+1 202 555 0143，',
      '昆明市',
      '8号',
      '😀',
      '\n',
      '[',
      '说',
      '。',
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
        const { texts, batch } = await mask(blind, { 'a.txt': pieces.join('') }, { dictionary: DICTIONARY });
        expect(texts['a.txt']).not.toMatch(/王|李明|138|555|昆明/);
        expect(unmasker(roundTrip(batch.key))(texts['a.txt']!)).toBe(pieces.join(''));
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  test("restores a language model's spellings, and leaves what it does not know", async () => {
    const { batch } = await mask(blind, { 'a.txt': '王芳' }, { dictionary: DICTIONARY });
    expect(unmasker(batch.key)('【PER1】\\[PER1\\][per 1]［ＰＥＲ１］[PER12] PER1')).toBe(
      '王芳王芳王芳王芳[PER12] PER1',
    );
  });

  test('has cells that stay text in a spreadsheet', async () => {
    const names = ['=1+1', "'t Hooft", '110105194912310021', '01062345678'];
    const { batch } = await mask(
      blind,
      { 'a.csv': `x\n${names.join('\n')}` },
      { columns: [{ column: 'x', treatment: 'PER' }] },
    );
    for (const name of names) expect(writeKey(batch.key)).toContain(`,'${name},`);
    expect(roundTrip(batch.key).map(({ name }) => name)).toEqual(names);
  });

  test('of an earlier batch keeps its placeholders', async () => {
    const { batch } = await mask(blind, { 'a.txt': '王芳和李明' }, { dictionary: DICTIONARY });
    const later = await mask(
      blind,
      { 'b.txt': '刘洋和李明' },
      { dictionary: DICTIONARY, earlierKey: roundTrip(batch.key) },
    );
    expect(later.texts['b.txt']).toBe('[PER3]和[PER2]');
    expect(later.batch.key.map(({ name }) => name)).toEqual(['王芳', '李明', '刘洋']);
  });

  test.each([
    ['name,type\n王芳,PER', /not a key/],
    ['placeholder,name\n[PER1],王芳\n[PER1],李明', /line 3: the key gives \[PER1] two names/],
    ['placeholder,name\n[PER1],\n', /line 2: .*needs both/],
  ])('%j is refused', (text, message) =>
    expect(() => readKey(Buffer.from(text), 'key.csv')).toThrow(message),
  );
});
