import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findPatterns, PATTERN_TYPES } from '../../src/patterns/index.ts';

function found(text: string, types = [...PATTERN_TYPES]) {
  return findPatterns(text, types).map(({ start, end, type, value }) => [
    [...text].slice(start, end).join(''),
    type,
    value,
  ]);
}

const CASES: Record<string, [written: string, value?: string][]> = {
  PHONE: [
    ['13800138000'],
    ['138 0013 8000', '13800138000'],
    ['138-0013-8000', '13800138000'],
    ['138.0013.8000', '13800138000'],
    ['１３８００１３８０００', '13800138000'],
    ['1 3 8 0 0 1 3 8 0 0 0', '13800138000'],
    ['138\u200b00138000', '13800138000'],
    ['13800\n138000', '13800138000'],
    ['+86 138 0013 8000', '13800138000'],
    ['（+86）13800138000', '13800138000'],
    ['幺三八零零幺三八零零零', '13800138000'],
    ['幺三八0013八零零零', '13800138000'],
    ['138/0013/8000', '13800138000'],
    ['138·0013·8000', '13800138000'],
    ['1380013800 0', '13800138000'],
    ['138 00 13 80 00', '13800138000'],
    ['13-80-01-38-00-0', '13800138000'],
    ['①③⑧⓪⓪①③⑧⓪⓪⓪', '13800138000'],
    ['❶38 00❶3 ⁸000', '13800138000'],
    ['𝟏𝟑𝟖𝟎𝟎𝟏𝟑𝟖𝟎𝟎𝟎', '13800138000'],
    ['1️⃣3️⃣8️⃣00138000', '13800138000'],
    ['138****8000'],
    ['138 **** 8000', '138****8000'],
    ['010-62345678', '01062345678'],
    ['（0571）8765 4321', '057187654321'],
    ['+86 10 6234 5678', '01062345678'],
    ['400-810-8888', '4008108888'],
    ['+1 202 555 0143', '+12025550143'],
  ],
  ID: [
    ['11010519491231002X'],
    ['11010519491231002x', '11010519491231002X'],
    ['110105 19491231 002X', '11010519491231002X'],
    ['1101051949\n1231002X', '11010519491231002X'],
    ['110105194912310021'], // fails its check
    ['110105********002X'],
    ['110105491231002'],
    ['91350100M000100Y43'],
    ['91350100M000100Y44'], // fails its check
    ['9135 0100 M000 100Y 43', '91350100M000100Y43'],
    ['E12345678'],
  ],
  CARD: [
    ['4111111111111111'],
    ['4111 1111 1111 1111', '4111111111111111'],
    ['4111-1111-1111-1112', '4111111111111112'], // fails its check
    ['6222 0212 3456 7890 128', '6222021234567890128'],
    ['622202123456789012'],
    ['6217 **** **** 1234', '6217********1234'],
    ['DE89 3704 0044 0532 0130 00', 'DE89370400440532013000'],
    ['wxid_abc123'],
    ['32001234567052501234'],
  ],
  EMAIL: [
    ['Wang.Fang+news@mail.example.com.cn', 'wang.fang+news@mail.example.com.cn'],
    ['13800138000@example.com'],
    ['ｗｆ＠ｅｘａｍｐｌｅ．ｃｏｍ', 'wf@example.com'],
    ['wf @ example.com', 'wf@example.com'],
    ['wf (at) example.com', 'wf@example.com'],
    ['wf#example.com', 'wf@example.com'],
    ['wf@exam\nple.com', 'wf@example.com'],
  ],
  URL: [
    ['https://example.com/a_(b)?q=1,2&tel=13800138000#top'],
    ['www.example.cn'],
    ['example.com/people/7'],
    ['example.xyz/u/9'],
    ['192.168.1.100'],
    ['https://example.com/peo\nple/7', 'https://example.com/people/7'],
  ],
  PLATE: [
    ['京A12345'],
    ['粤B·D12345', '粤BD12345'],
    ['浙Ａ ８Ｋ２３１', '浙A8K231'],
    ['鲁Q1234挂'],
    ['湘A×××××'],
  ],
  CASE: [
    ['（2019）京0105民初12345号', '(2019)京0105民初12345号'],
    ['(2014)浙杭商终字第 88 号', '(2014)浙杭商终字第88号'],
    ['（二〇一九）京01民终3号', '(2019)京01民终3号'],
    ['〔2021〕最高法执监17号之一', '(2021)最高法执监17号之一'],
    ['（2013）沪一中民一（民）终字第7号', '(2013)沪一中民一(民)终字第7号'],
  ],
  DATE: [
    ['2023年11月5日', '2023-11-05'],
    ['2023 年 11 月 5 日', '2023-11-05'],
    ['２０２３年１１月', '2023-11'],
    ['二〇二三年十一月五日', '2023-11-05'],
    ['二○二三年十二月三十一日', '2023-12-31'],
    ['贰零贰叁年零壹月贰拾日', '2023-01-20'],
    ['2023/11/5', '2023-11-05'],
    ['2023.11.05', '2023-11-05'],
    ['11月5号', '--11-05'],
    ['1998年', '1998'],
  ],
  MONEY: [
    ['1.35亿美元', '135000000 USD'],
    ['1.35 亿 美元', '135000000 USD'],
    ['US$1,350.50', '1350.5 USD'],
    ['￥３，０００', '3000 CNY'],
    ['人民币壹万贰仟叁佰肆拾伍元陆角柒分', '12345.67 CNY'],
    ['人民币拾万元整', '100000 CNY'],
    ['一亿三千五百万元', '135000000 CNY'],
    ['一万零五元', '10005 CNY'],
    ['一千零五十元', '1050 CNY'],
    ['十五元', '15 CNY'],
    ['三点五万欧元', '35000 EUR'],
    ['2.1万亿元', '2100000000000 CNY'],
    ['3万5千港元', '35000 HKD'],
    ['一万五块钱', '15000 CNY'],
    ['三块五', '3.5 CNY'],
    ['五毛钱', '0.5 CNY'],
    ['10万余元', '100000 CNY'],
    ['两三百元', '200 CNY'],
    ['100元人民币', '100 CNY'],
    ['13800138000元', '13800138000 CNY'],
  ],
};

describe.each(Object.entries(CASES))('%s', (type, cases) => {
  test.each(cases)('%j', (written, value = written) => {
    expect(found(`😀见${written}。`)).toEqual([[written, type, value]]);
  });
});

test.each([
  '十分感谢',
  '一元二次方程',
  '第3.14节',
  '二元论与三元催化器',
  '我们一块去搬3块砖',
  '五角大楼',
  '单位：万元',
  '几十万元',
  '2023元旦',
  '2023年代',
  '2月30日',
  '版本1.2023.1.5',
  '2019 2020 2021 2022',
  '135 20 300 450',
  '圆周率是3.1415926535',
  '0.13800138000',
  '共1234567890股',
  '新iPhone和新A4纸',
  '国发〔2019〕12号',
  '人民币3月走强',
  '股票代码600519和00700.HK',
  '大三元酒家',
  '版本1.2.3.4',
  '共12345678901股',
  '2019/2020/2021',
  '13 15 22 28 30 5 7 12',
])('%s is nothing', (text) => expect(found(text)).toEqual([]));

test.each([
  ['①', '②'],
  ['1️⃣', '2️⃣'],
])('the mark %s of a list is no part of its number', (...marks) => {
  expect(found(`${marks[0]}13800138000${marks[1]}13900139000³`).map(([text]) => text)).toEqual([
    '13800138000',
    '13900139000',
  ]);
});

test('the words before a number tell what it is', () => {
  expect(found('电话：62345678、62345679，账号 12345678，尾号8000，微信号：wf_2024，另有62345678')).toEqual([
    ['62345678', 'PHONE', '62345678'],
    ['62345679', 'PHONE', '62345679'],
    ['12345678', 'CARD', '12345678'],
    ['8000', 'CARD', '8000'],
    ['wf_2024', 'CARD', 'wf_2024'],
  ]);
});

test.each([
  ['住院号 998877', '998877', 'ID'],
  ['工号：A10293', 'A10293', 'ID'],
  ['组织机构代码55138508-2', '55138508-2', 'ID'],
  ['护照号 PE1234567', 'PE1234567', 'ID'],
  ['军官证军字第1234567号', '1234567', 'ID'],
  ['身份证号110105 19491231 002X', '110105 19491231 002X', 'ID'],
  ['加我vx：abc12345', 'abc12345', 'CARD'],
  ['请打62345670找我', '62345670', 'PHONE'],
  ['好，1 3 8 0 0 1 3 8 0 0 0，好', '1 3 8 0 0 1 3 8 0 0 0', 'PHONE'],
  ['京朝检刑诉〔2019〕123号', '〔2019〕123号', 'CASE'],
  ['www.example.cn，OK', 'www.example.cn', 'URL'],
])('%s holds %s', (text, written, type) =>
  expect(found(text)).toEqual([[written, type, expect.any(String)]]),
);

test.each([' ', '\n', '/', ',', '，'])('neighbours parted by %j stay apart', (between) => {
  const numbers = ['13800138000', '11010519491231002X', '13900139000', '4111111111111111', '13700137000'];
  expect(found(numbers.join(between)).map(([text]) => text)).toEqual(numbers);
});

test('a type that was not asked for hides no other', () => {
  expect(found('13800138000@example.com', ['PHONE'])).toEqual([['13800138000', 'PHONE', '13800138000']]);
});

test('any amount reads back from its financial numerals', () => {
  const section = (n: number) =>
    [...String(n)]
      .map(
        (digit, i, all) =>
          '零壹贰叁肆伍陆柒捌玖'[+digit] + (+digit ? ['', '拾', '佰', '仟'][all.length - 1 - i]! : ''),
      )
      .join('')
      .replace(/零+/g, '零')
      .replace(/零$/, '');
  const spell = (n: number): string => {
    const [unit, name] = n >= 1e8 ? [1e8, '亿'] : [1e4, '万'];
    if (n < unit) return section(n);
    const rest = n % unit;
    return (
      spell(Math.floor(n / unit)) + name + (rest === 0 ? '' : (rest < unit / 10 ? '零' : '') + spell(rest))
    );
  };
  const sparse = fc
    .array(fc.constantFrom(0, 0, 1, 5, 9), { maxLength: 12 })
    .map((digits) => +`7${digits.join('')}`);
  fc.assert(
    fc.property(sparse, (n) => void expect(found(`${spell(n)}元整`)[0]![2]).toBe(`${n} CNY`)),
    { seed: 1, numRuns: 500 },
  );
});

test('matches are in order, apart, and never start or end in a blank', () => {
  const piece = fc.constantFrom(
    ...'0138 \n-.,()+*X@年月日元万点十三京A😀',
    '.com',
    '2023',
    '13800138000',
    'www.',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      const text = [...pieces.join('')];
      let covered = 0;
      for (const { start, end } of findPatterns(text.join(''), PATTERN_TYPES)) {
        expect(start).toBeGreaterThanOrEqual(covered);
        expect(text.slice(start, end).join('')).toMatch(/^\S(.*\S)?$/s);
        covered = end;
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
