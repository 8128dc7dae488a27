import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { blindTagger, DICTIONARY, fixture, leaksIn, mask, SECRETS } from '../support/masking.ts';

/** Opens a file in LibreOffice, and returns it as saved in another format. */
function convert(name: string, bytes: Uint8Array, format: string): Buffer {
  const folder = scratchFolder();
  writeFileSync(join(folder, name), bytes);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  execFileSync('soffice', [profile, '--headless', '--convert-to', format, '--outdir', 'out', name], {
    cwd: folder,
  });
  return readFileSync(join(folder, 'out', name.replace(/\w+$/, format)));
}

async function copyOf(name: string, bytes: Uint8Array, keepUnchecked = false) {
  return (await mask(await blindTagger(), { [name]: bytes }, { dictionary: DICTIONARY, keepUnchecked }))
    .copies[name]!;
}

/** A flat OpenDocument file, without its pictures' bytes. */
const flat = (name: string, bytes: Uint8Array) =>
  convert(name, bytes, name.endsWith('docx') ? 'fodt' : 'fods')
    .toString()
    .replace(/<office:binary-data>[^<]*|<office:settings>.*<\/office:settings>/gs, '');

test('a masked Word file opens with its paragraphs, tables, frames and comments', async () => {
  const [before, after] = [fixture('judgment.docx'), await copyOf('a.docx', fixture('judgment.docx'))].map(
    (bytes) => flat('a.docx', bytes),
  );
  expect(after).not.toMatch(SECRETS);
  expect(after!.replace(/<[^>]*>/g, '')).toContain('原告：[PER1]，女，[BIRTH1]出生');
  for (const element of ['text:h', 'table:table-cell', 'office:annotation', 'text:deletion', 'text:a'])
    expect(after!.split(new RegExp(`<${element}[ >]`)).length, element).toBe(
      before!.split(new RegExp(`<${element}[ >]`)).length,
    );
  // The one tracked insertion is the end of a name, and goes with it.
  expect([before, after].map((xml) => xml!.includes('<text:insertion>'))).toEqual([true, false]);
  expect(after).toContain('<draw:image');
});

test('a masked Excel file opens, and its formulas give what they gave', async () => {
  const after = flat('a.xlsx', await copyOf('a.xlsx', fixture('customers.xlsx')));
  expect(after).not.toMatch(SECRETS);
  // LibreOffice calculates anew whatever Excel did not save.
  expect(after).toMatch(/table:formula="of:=COUNTIF[^>]* office:value="18"/);
  expect(after).toMatch(/office:string-value="\[PER\d]已付"/);
  expect(after).toContain('<chart:chart');
});

test.each([
  ['judgment.docx', 'docx'],
  ['customers.xlsx', 'xlsx'],
])('%s, as LibreOffice saves it, gives a copy without names that opens again', async (name, format) => {
  const copy = await copyOf(name, convert(name, fixture(name), format));
  expect(leaksIn(copy)).toEqual([]);
  expect(flat(name, copy)).toContain('[PER1]');
});
