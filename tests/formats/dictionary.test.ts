import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseDictionary, withEntry } from '../../src/formats/dictionary.ts';
import { fixture } from '../support/files.ts';

const brief = ({ entries }) => entries.map(({ text, type }) => `${text}=${type}`);
const parseFile = (name) => parseDictionary(fixture(name).bytes.toString(), name);

it.each([
  '南京大学\tORG\nNew York\tLOC\n小米\tO',
  '\ufeffName,Type\r\n南京大学,ORG,\r\n,,\r\n"New York",LOC\r\n小米,o\r\n',
  '# 词表\n南京大学；ORG\n\nNew York; LOC\n！小米',
  '南京大学 5 ORG\nNew York  LOC\n小米　O',
  '序号,类型,名称\n1,ORG,南京大学\n2,LOC,New York\n# 禁用\n小米,O,是粮食',
])('reads the same from %j', (source) => {
  const parsed = parseDictionary(source);
  expect([brief(parsed), parsed.problems]).toEqual([['南京大学=ORG', 'New York=LOC', '小米=null'], []]);
});

it.each([
  ['dict3.csv', '蓝湖=ORG'],
  ['digit-dict.txt', 'Mate 60=PRODUCT'],
  ['header-dict.csv', '王芳=PER'],
  ['lac-dict.txt', '蓝湖=ORG'],
])('reads %s', (name, entry) =>
  expect([brief(parseFile(name)), parseFile(name).problems]).toEqual([[entry], []]),
);

it('takes no word of a name for its type', () => {
  expect(parseFile('untyped-dict.txt')).toMatchObject({
    entries: [],
    problems: ['Bank of China', 'Li Ming'].map((name) => ({
      message: expect.stringContaining(`"${name}" has no type`),
    })),
  });
  expect(brief(parseDictionary('王芳\n李明\n张伟\nWindows XP\n卡尔 马克思\n蓝湖 ORG\n赵敏'))).toEqual([
    '蓝湖=ORG',
  ]);
  expect(brief(parseDictionary('蓝湖 tool\nVisual Studio tool\nLi Ming person'))).toEqual([
    '蓝湖=tool',
    'Visual Studio=tool',
    'Li Ming=person',
  ]);
});

it("tells a model's number from a frequency, and says so", () => {
  const parsed = parseDictionary('小米 14 PRODUCT\n云计算 5 n\niPhone 3 nz\nStudio 54 ORG');
  expect(brief(parsed)).toEqual(['小米 14=PRODUCT', '云计算=n', 'iPhone=nz', 'Studio 54=ORG']);
  expect(parsed.notices[0].message).toMatch(/line 2: 5 is taken for the frequency of "云计算"/);
});

it('reports the lines that it cannot read', () => {
  const { entries, problems } = parseDictionary('南京\n北京 LOC\n北京 ORG\na,b,c\nLOC,上海');
  expect(entries).toHaveLength(1);
  expect(problems.map(({ message }) => message)).toEqual([
    'line 1: "南京" has no type. Put a tab or a comma and its type after it, or O to forbid it',
    'line 3: line 2 gives this name another type',
    'line 4: expected a name and a type, got 3 columns',
    'line 5: expected the name first, and then its type',
  ]);
});

it('reads back whatever name is added', () => {
  const name = fc
    .string({ unit: fc.constantFrom(...'#!"/, \t京a1'), minLength: 1 })
    .filter((text) => text.trim() === text);
  const source = fc.constantFrom('', '京 LOC', '类型\t名称\nLOC\t京');
  fc.assert(
    fc.property(source, name, fc.constantFrom('产品/型号', 'PER', null), (source, text, type) => {
      expect(parseDictionary(withEntry(source, { text, type })).entries).toContainEqual({ text, type });
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(() => withEntry('', { text: '京', type: '12' })).toThrow(/has no type/);
});
