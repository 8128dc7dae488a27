import { expect, test } from 'vitest';
import { NameIndex, nameKey } from '../../src/text/names.ts';
import { longestFirst, withoutOverlaps } from '../../src/text/ranges.ts';

test.each([
  ['張偉', '张伟'],
  ['ＩＢＭ', 'ibm'],
  ['北京\n大 学\u200b', '北京⼤学'],
  ['⻄安', '西安'],
  ['卡尔•马克思', '卡尔･马克思'],
  ['Jose\u0301', 'JOSÉ'],
])('%j and %j are the same name', (a, b) => expect(nameKey(a)).toBe(nameKey(b)));

test('digits tell names apart', () => expect(nameKey('王某1')).not.toBe(nameKey('王某2')));

const found = (names, text) => {
  const index = new NameIndex();
  for (const name of names) index.set(name, name);
  return index.find(text);
};

test.each([
  [['Li'], 'Li说他喜欢Linux和Lisa、ｌｉ。', ['0-2', '17-19']],
  [['王某1'], '王某12和王某１', ['5-8']],
  [['Jose'], 'Jose\u0301', []],
  [['张伟'], '😀 張\r\n偉 ', ['2-6']],
  [['北京', '北京大学', '大学'], '北京大学', ['0-2', '0-4', '2-4']],
  [[' '], 'a b', []],
])('%j in %j', (names, text, expected) => {
  expect(found(names, text).map(({ start, end }) => `${start}-${end}`)).toEqual(expected);
});

test('the longest of overlapping names wins', () => {
  const matches = withoutOverlaps(longestFirst(found(['南京', '京大学城', '城的'], '南京大学城的南京')));
  expect(matches.map(({ value }) => value)).toEqual(['京大学城', '南京']);
});

test('a deleted name is gone, and a longer one stays', () => {
  const index = new NameIndex().set('北京', 1).set('北京大学', 2);
  index.delete('北 京');
  expect(index.find('北京大学')).toEqual([{ start: 0, end: 4, value: 2 }]);
});
