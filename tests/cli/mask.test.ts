import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, zhuanming } from '../support/cli.ts';
import { fixture, leaksIn } from '../support/masking.ts';

function folderWith(files: Record<string, string | Uint8Array>) {
  const cwd = scratchFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  return {
    path: (path: string) => join(cwd, path),
    read: (path: string) => readFileSync(join(cwd, path), 'utf8'),
    run: (command: string, input = '') => zhuanming(command.split(' '), { cwd, input }),
  };
}

const NOTE = '记者王芳在昆明采访，电话13800138000。\n';

test('masks a folder of every kind of file with the bundled model, and restores from the key', async () => {
  const { path, read, run } = folderWith({
    'cases/a note.txt': NOTE,
    'cases/judgment.docx': fixture('judgment.docx'),
    'cases/~$dgment.docx': 'a lock',
    'cases/王芳/customers.xlsx': fixture('customers.xlsx'),
    'cases/people.csv': '姓名,城市\n来春梅,昆明\nLucy Palmer,昆明\n박지훈,昆明\n',
    'cases/wrapped.pdf': readFileSync('tests/fixtures/documents/wrapped.pdf'),
  });
  const { status, stdout, stderr } = await run('mask cases -o out --key key.csv');
  expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: '' });
  expect(stderr).toMatch(/wrapped.pdf: its copy is plain text/);
  expect(stderr).toMatch(/judgment.docx: removed .*1 picture, 1 embedded file\. --keep-unchecked/);
  expect(readdirSync(path('out'), { recursive: true }).sort()).toEqual([
    '[PER1]',
    '[PER1]/customers.xlsx',
    'a note.txt',
    'judgment.docx',
    'people.csv',
    'wrapped.txt',
  ]);
  expect(read('out/a note.txt')).toBe('记者[PER1]在[LOC1]采访，电话[PHONE1]。\n');
  expect(read('out/people.csv')).toMatch(/^姓名,城市\n(\[PER\d+],\[LOC1]\n){3}$/);
  for (const copy of ['judgment.docx', '[PER1]/customers.xlsx'])
    expect(leaksIn(readFileSync(path(`out/${copy}`)))).toEqual([]);

  expect(statSync(path('key.csv')).mode & 0o777).toBe(0o600);
  expect((await run('unmask --key key.csv', read('out/a note.txt'))).stdout).toBe(NOTE);
  expect((await run('unmask out/people.csv --key key.csv')).stdout).toBe(read('cases/people.csv'));
});

test('names each file that it cannot read, writes the others and no key, and exits with 1', async () => {
  const { path, run } = folderWith({ 'a.txt': NOTE, 'bad.docx': 'not a package' });
  const { status, stderr } = await run('mask bad.docx gone.txt a.txt -o out --mask phone');
  expect(status).toBe(1);
  expect(stderr).toMatch(/gone.txt.*\n.*bad.docx/);
  expect(readdirSync(path('.'), { recursive: true }).sort()).toEqual([
    'a.txt',
    'bad.docx',
    'out',
    'out/a.txt',
  ]);
  expect(readFileSync(path('out/a.txt'), 'utf8')).toBe('记者王芳在昆明采访，电话[PHONE1]。\n');
});

test('adds to an earlier key, and does not mask its own copies again', async () => {
  const { path, read, run } = folderWith({ 'in/b.txt': NOTE });
  await run('mask in -o in/out --key in/key.csv');
  writeFileSync(path('in/a.txt'), '电话13900139000\n');
  expect((await run('mask in -o in/out --key in/key.csv')).status).toBe(0);
  expect(readdirSync(path('in/out'))).toEqual(['a.txt', 'b.txt']);
  expect(read('in/out/a.txt') + read('in/out/b.txt')).toMatch(/PHONE2.*PHONE1/s);
});

test.each([
  ['a.txt -o .', /a.txt is also an input/],
  ['a.txt -o link', /same file as the input/],
  ['. -o .', /holds the originals/],
  ['a.txt -o out --key out/key.csv', /key would lie among the copies/],
  ['a.txt -o out --key a.txt', /a.txt is also an input/],
  ['a.txt -o out --key b.csv', /b.csv: this is not a key/],
  ['a.txt -o out --mask PRE', /no type PRE/],
  ['b.csv -o out --column 客=PER', /No table has a column 客/],
  ['a.txt -o out --model words', /tags every word/],
])('refuses mask %s, and changes nothing', async (flags, message) => {
  const { path, read, run } = folderWith({ 'a.txt': NOTE, 'b.csv': '客户\n王芳\n' });
  symlinkSync('.', path('link'));
  const { status, stderr } = await run(`mask ${flags}`);
  expect(stderr).toMatch(message);
  expect([status, read('a.txt'), read('b.csv'), existsSync(path('out'))]).toEqual([
    1,
    NOTE,
    '客户\n王芳\n',
    false,
  ]);
});

test('--format masked masks the same, and shows where each file begins', async () => {
  const { run } = folderWith({ 'a.txt': '王\n芳', '王芳.txt': NOTE, 'c.csv': '姓名,城市\n박지훈,青岛\n' });
  const { stdout, stderr } = await run('tag --format masked a.txt 王芳.txt');
  expect(stdout).toBe(
    '==> a.txt <==\n[PER1]\n\n==> [PER1].txt <==\n记者[PER1]在[LOC1]采访，电话[PHONE1]。\n',
  );
  expect(stderr).toMatch(/read a copy before you share it/);
  expect((await run('tag --format masked c.csv --column 姓名')).stdout).toBe('[PER1]\n');
  expect((await run('tag --format masked --find DATE', '2020年1月2日，5万元')).stdout).toBe(
    '[DATE1]，5万元\n',
  );
});

test('--format names gives a row for each name, with its aliases and places', async () => {
  const { run } = folderWith({
    'a.txt': '云杉资本管理有限公司（以下简称“云杉资本”）\n\n云杉资本聘请张伟\n',
    'b.csv': 'id,text\n1,好\n2,張偉说=1+1\n',
    'names.txt': '云杉资本管理有限公司,ORG\n云杉资本,ORG\n张伟,PER\n=1+1,ORG\n',
  });
  const rows = (await run('tag --format names --dictionary names.txt a.txt b.csv')).stdout.split('\r\n');
  expect(rows).toEqual([
    'name,type,aliases,count,documents,places,context', // less the byte order mark, which decoding drops
    '云杉资本管理有限公司,ORG,云杉资本,3,a.txt,"a.txt: lines 1, 3",云杉资本管理有限公司（以下简称“云杉资本”）',
    '张伟,PER,張偉,2,a.txt; b.csv,a.txt: line 3; b.csv: row 3,云杉资本聘请张伟',
    "'=1+1,ORG,,1,b.csv,b.csv: row 3,張偉说=1+1",
    '',
  ]);
});
