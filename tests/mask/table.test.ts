import { beforeAll, describe, expect, test } from 'vitest';
import type { Engine } from '../../src/engine/engine.ts';
import type { MaskOptions } from '../../src/mask/index.ts';
import { blindTagger, DICTIONARY, guessingTagger, mask } from '../support/masking.ts';

let blind: Engine;
beforeAll(async () => void (blind = await blindTagger()));

describe('a table', () => {
  const TABLE =
    '名单\r\n\r\n姓名;城市;备注;电话\r\n来春梅;昆明市;"说""王芳;好""";6234 5678\r\nLucy Palmer、박지훈;大理;;无\r\n';
  const copyOf = async (options?: MaskOptions) =>
    (await mask(blind, { 'a.csv': TABLE }, { dictionary: DICTIONARY, ...options })).texts['a.csv']!.split(
      '\r\n',
    ).slice(3, 5);

  test('keeps every row, column and quotation mark, and loses its columns of names whole', async () => {
    const { texts, batch } = await mask(blind, { 'a.csv': `\ufeff${TABLE}` }, { dictionary: DICTIONARY });
    expect(texts['a.csv']).toBe(
      '\ufeff名单\r\n\r\n姓名;城市;备注;电话\r\n[PER1];[LOC1];"说""[PER2];好""";[PHONE1]\r\n[PER3]、[PER4];大理;;无\r\n',
    );
    expect(batch.key[0]).toMatchObject({ name: '来春梅', places: 'a.csv: row 4' });
  });

  test('can be narrowed, or have a column masked whole or kept', async () => {
    expect((await copyOf({ columns: [{ column: '备注', treatment: 'read' }] }))[0]).toBe(
      '来春梅;昆明市;"说""[PER1];好""";6234 5678',
    );
    expect((await copyOf({ columns: [{ column: '2', treatment: 'CITY' }] }))[1]).toBe(
      '[PER3]、[PER4];[CITY2];;无',
    );
    expect((await copyOf({ columns: [{ column: '城市', treatment: 'keep' }] }))[0]).toMatch(
      /^\[PER1];昆明市;/,
    );
    await expect(copyOf({ columns: [{ column: '城', treatment: 'LOC' }] })).rejects.toThrow(
      /no table has a column 城.*姓名, 城市/i,
    );
  });

  test('without a header loses the names in its first row too', async () => {
    const { texts } = await mask(
      blind,
      { 'a.tsv': '王芳\t13800138000\n姓名\t来春梅\n' },
      { dictionary: DICTIONARY },
    );
    expect(texts['a.tsv']).toBe('[PER1]\t[PHONE1]\n姓名\t[PER2]\n');
  });

  test.each([
    [
      'is a form, with a table below it',
      '姓　名,乐乐,性别,男\n籍贯,大理,微信,le_88\n家庭住址,幸福里,,\n称谓,姓名,年龄,\n父亲,阿山,66,',
      '姓　名,[PER1],性别,男\n籍贯,大理,微信,[CARD1]\n家庭住址,[LOC1],,\n称谓,姓名,年龄,\n父亲,[PER2],66,',
    ],
    [
      'has a second one after a gap',
      '姓名,数量\n乐乐,1\n,\n名称,联系人\n水杯,阿山',
      '姓名,数量\n[PER1],1\n,\n名称,联系人\n水杯,[PER2]',
    ],
    [
      'has cells that could be headings',
      '身份,姓名,来源\n原告,乐乐,电话\n被告,李正文,电话\n其他,阿山,网站',
      '身份,姓名,来源\n原告,[PER1],电话\n被告,[PER2],电话\n其他,[PER3],网站',
    ],
    [
      'has two rows of headings',
      '序号,联系方式,\n,姓名,电话\n1,乐乐,62345678',
      '序号,联系方式,\n,姓名,电话\n1,[PER1],[PHONE1]',
    ],
    [
      'has names under no heading',
      '向阳,苏州\n黄金,常州\n王建国,温州\n李秀英,金华',
      '[PER1],苏州\n[PER2],常州\n[PER3],温州\n[PER4],金华',
    ],
    ['has names under an occupation', '序号,业务员\n1,常胜\n2,待定', '序号,业务员\n1,[PER1]\n2,待定'],
    [
      'has a date cut from an identity number',
      '身份证,甲,乙\n11010519491231002X,1949/12/31,2020/1/2',
      '身份证,甲,乙\n[ID1],[BIRTH1],2020/1/2',
    ],
  ])('that %s', async (_, table, copy) =>
    expect((await mask(blind, { 'a.csv': table })).texts['a.csv']).toBe(copy),
  );

  test('loses a rare name among its headings, but no ordinary word', async () => {
    const tagger = guessingTagger(blind.info, [
      ['', '仉文博', 'PER', 0.4],
      ['', '高温', 'PER', 0.05],
      ['', '休息', 'PER', 0.4],
    ]);
    const { texts } = await mask(tagger, { 'a.csv': '日期,仉文博,高温,休息\n周一,早,1,2' });
    expect(texts['a.csv']).toBe('日期,[PER1],高温,休息\n周一,早,1,2');
  });

  test('in another encoding gives a copy that Excel reads as UTF-8', async () => {
    const gbk = Uint8Array.of(0xd0, 0xd5, 0xc3, 0xfb, 10, 0xcd, 0xf5, 0xb7, 0xbc);
    expect((await mask(blind, { 'a.csv': gbk }, { encoding: 'gbk' })).texts['a.csv']).toBe(
      '\ufeff姓名\n[PER1]',
    );
  });
});
