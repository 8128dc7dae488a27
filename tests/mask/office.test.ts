import { strToU8, unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Engine } from '../../src/engine/engine.ts';
import { maskFiles, type MaskOptions } from '../../src/mask/index.ts';
import { blindTagger, DICTIONARY, fixture, leaksIn, mask, partsOf } from '../support/masking.ts';

let blind: Engine;
beforeAll(async () => void (blind = await blindTagger()));

async function maskPackage(name: string, options?: MaskOptions, bytes: Uint8Array = fixture(name)) {
  const { copies, notices, batch } = await mask(
    blind,
    { [name]: bytes },
    { dictionary: DICTIONARY, ...options },
  );
  const placeholderOf = (name: string) => batch.key.find((row) => row.name === name)!.placeholder;
  return { copy: copies[name]!, parts: partsOf(copies[name]!), notices, batch, placeholderOf };
}

/** The fixture, with one of its parts changed. */
function altered(name: string, path: string, from: string | RegExp, to: string) {
  const part = partsOf(fixture(name))[path]!;
  expect(part).toMatch(from);
  return zipSync({ ...unzipSync(fixture(name)), [path]: strToU8(part.replace(from, to)) });
}

const textOf = (xml: string) => xml.replace(/<[^>]*>/g, '');

describe.each(['judgment.docx', 'customers.xlsx'])('%s', (name) => {
  test('holds no name anywhere in its package', async () => {
    expect(leaksIn(fixture(name)).length).toBeGreaterThan(5);
    expect(leaksIn((await maskPackage(name)).copy)).toEqual([]);
  });

  test('keeps a font that holds a masked name', async () => {
    const all = Object.values((await maskPackage(name)).parts).join('');
    expect(all).toContain('微软雅黑');
    expect(all).not.toContain('微软工作');
  });

  test('has no reference to a part that is gone', async () => {
    const { parts } = await maskPackage(name);
    for (const [, path] of parts['[Content_Types].xml']!.matchAll(/PartName="\/(.*?)"/g))
      expect(parts).toHaveProperty([path]);
    for (const [path, part] of Object.entries(parts)) {
      for (const [, id] of part.matchAll(/ r:(?:id|embed)="(.*?)"/g))
        expect(parts[path.replace(/[^/]*$/, '_rels/$&.rels')]).toContain(`Id="${id}"`);
      for (const [, target] of part.matchAll(/Target="([^"]*)"(?! TargetMode)/g))
        expect(parts).toHaveProperty([
          new URL(target!, `file:///${path.replace(/_rels.*/, '')}`).pathname.slice(1),
        ]);
    }
  });
});

describe('a Word file', () => {
  test('keeps its runs, tracked changes and tables', async () => {
    const { parts, batch } = await maskPackage('judgment.docx');
    const body = parts['word/document.xml']!;
    expect(textOf(body)).toContain(
      '原告：[PER1]，女，[BIRTH1]出生，身份证号[ID1]。被告：[PER2]，在[ORG1]工作，住[LOC1][LOC2][LOC3]。',
    );
    expect(body).toMatch(/<w:b\/><\/w:rPr><w:t[^>]*>\[PER1]</);
    const tags = (xml: string) => xml.match(/<w:(p|r|tc|ins|del|hyperlink|drawing)[ >/]/g)!.length;
    expect(tags(body)).toBe(tags(partsOf(fixture('judgment.docx'))['word/document.xml']!));
    expect(batch.key.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['张伟', '张强', '来春梅', '赵敏']),
    );
    expect(batch.key[0]!.places).toBe('judgment.docx: paragraphs 2, 7');
  });

  test('loses its pictures and embedded files unless they are kept, and its thumbnail in any case', async () => {
    const binary = (parts: object) =>
      Object.keys(parts)
        .filter((path) => !/\.(xml|rels)$/.test(path))
        .sort();
    const removed = await maskPackage('judgment.docx');
    expect(binary(removed.parts)).toEqual(['media/removed.png']);
    expect(removed.notices).toEqual([
      'judgment.docx: removed what cannot be checked for names: 1 picture, 1 embedded file.',
    ]);
    const kept = await maskPackage('judgment.docx', { keepUnchecked: true });
    expect(binary(kept.parts)).toEqual(['word/embeddings/list.bin', 'word/media/image1.png']);
    expect(kept.notices).toEqual([expect.stringContaining('kept what cannot be checked')]);
  });

  test('loses a name in markup that no one foresaw', async () => {
    const bytes = altered(
      'judgment.docx',
      'word/settings.xml',
      '</w:settings>',
      '<!--王芳--><w:new w:who="王芳">李明</w:new></w:settings>',
    );
    expect(leaksIn((await maskPackage('judgment.docx', {}, bytes)).copy)).toEqual([]);
  });

  test('gets no copy if a name survives where it cannot be masked', async () => {
    const bytes = altered(
      'judgment.docx',
      'word/settings.xml',
      '</w:settings>',
      '<w:new w:code="13800138000"/></w:settings>',
    );
    await expect(maskPackage('judgment.docx', {}, bytes)).rejects.toThrow(
      '13800138000 is still in the copy, in word/settings.xml',
    );
  });

  test('with a damaged part is a failure that names it', async () => {
    const bytes = altered('judgment.docx', 'word/header1.xml', '</w:hdr>', '');
    const { survey } = await maskFiles(blind, [{ name: 'a.docx', bytes }]);
    expect(survey.failures[0]!.message).toMatch(/a.docx.*word\/header1.xml/);
  });
});

describe('an Excel file', () => {
  test('loses phone numbers and birth dates that are stored as numbers, and keeps its quantities', async () => {
    const { parts, batch } = await maskPackage('customers.xlsx');
    const sheet = parts['xl/worksheets/sheet1.xml']!;
    expect(sheet).toMatch(/<c r="B3" t="inlineStr"><is><t>\[PHONE1]/);
    expect(sheet).toMatch(/<c r="C3"[^>]*><is><t>\[BIRTH1]/);
    expect(sheet).toContain('<v>13512345678</v>');
    expect(batch.key.find(({ type }) => type === 'BIRTH')).toMatchObject({
      name: '1990-03-07',
      places: 'customers.xlsx: 客户 row 3',
    });
  });

  test('has formulas, tables and sheet names that still agree', async () => {
    const { parts, placeholderOf } = await maskPackage('customers.xlsx');
    const [wang, li] = ['王芳', '李明'].map((name) => placeholderOf(name).slice(1, -1));
    expect(parts['xl/workbook.xml']).toContain(`<sheet name="(${wang})"`);
    expect(parts['xl/workbook.xml']).toContain(`<definedName name="_${wang}_的天数">'(${wang})'!$A$1<`);
    expect(parts['xl/tables/table1.xml']).toContain(`name="[${li}]"`);
    expect(parts['xl/worksheets/sheet3.xml']).toContain(
      `<f>COUNTIF(客户!A:A,"[${wang}]")+'(${wang})'!A1+_${wang}_的天数+SUM(名单['[${li}']])</f>`,
    );
  });

  test('loses what it has cached of a linked workbook, and the string that connects to a database', async () => {
    const parts = partsOf(fixture('customers.xlsx'));
    const path = 'xl/_rels/workbook.xml.rels';
    const link = (type: string) => `<Relationship Id="${type}" Type="urn:x/${type}" Target="${type}.xml"/>`;
    const bytes = zipSync({
      ...unzipSync(fixture('customers.xlsx')),
      [path]: strToU8(parts[path]!.replace('</Rel', `${link('externalLink')}${link('connections')}</Rel`)),
      'xl/externalLink.xml': strToU8(
        '<externalLink><externalBook><sheetDataSet><sheetData><row><cell><v>15900001111</v></cell></row></sheetData></sheetDataSet></externalBook></externalLink>',
      ),
      'xl/connections.xml': strToU8(
        '<connections><connection><dbPr connection="UID=lei;PWD=secret"/></connection></connections>',
      ),
    });
    const copy = (await maskPackage('customers.xlsx', {}, bytes)).parts;
    expect(copy['xl/externalLink.xml']).toContain('<externalBook/>');
    expect(copy['xl/connections.xml']).toMatch(/connection="\[URL\d]"/);
  });

  test('keeps its drawings where they are when a column of small numbers is masked', async () => {
    const drawingOf = async (options?: MaskOptions) => {
      const bytes = altered(
        'customers.xlsx',
        'xl/worksheets/sheet1.xml',
        /<c r="B3"[^>]*><v>\d+/,
        '<c r="B3"><v>0',
      );
      return (await maskPackage('customers.xlsx', options, bytes)).parts['xl/drawings/drawing1.xml']!.match(
        /<(xdr:)?(col|row)(Off)?>[^<]*/g,
      )!.join();
    };
    expect(await drawingOf({ columns: [{ column: '2', treatment: 'PHONE' }] })).toBe(await drawingOf());
  });

  test('that is too large to hold is refused', async () => {
    const bytes = zipSync({
      ...unzipSync(fixture('customers.xlsx')),
      'xl/big.xml': [new Uint8Array(26e6), { level: 0 }],
    });
    const { survey } = await maskFiles(blind, [{ name: 'a.xlsx', bytes }]);
    expect(survey.failures).toMatchObject([{ code: 'mask.packageTooLarge' }]);
  });

  test('loses a shared string that no cell uses', async () => {
    const bytes = altered(
      'customers.xlsx',
      'xl/sharedStrings.xml',
      '</sst>',
      '<si><t>已删除的客户</t></si></sst>',
    );
    expect((await maskPackage('customers.xlsx', {}, bytes)).parts['xl/sharedStrings.xml']).not.toContain(
      '已删除',
    );
  });

  test('keeps a column that shares its strings with a masked one', async () => {
    const bytes = altered(
      'customers.xlsx',
      'xl/worksheets/sheet1.xml',
      /(<c r="A3" t="s">(<v>\d+<\/v>).*?<c r="E3" t="s">)<v>\d+<\/v>/,
      '$1$2',
    );
    const { parts, notices } = await maskPackage(
      'customers.xlsx',
      { columns: [{ column: '备注', treatment: 'keep' }] },
      bytes,
    );
    expect(parts['xl/sharedStrings.xml']).toMatch(/<t>\[PER\d]<\/t><\/si><si><t>王芳</);
    expect(notices).toContain('customers.xlsx: these columns are not masked: 备注.');
  });
});
