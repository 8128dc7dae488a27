import fc from 'fast-check';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { decodeText } from '../../src/formats/read/decode.ts';
import { readPassages } from '../../src/formats/read/index.ts';
import { createLineSplitter, linesOf, MAX_PIECE_LENGTH } from '../../src/formats/read/text-lines.ts';
import { read, sourceOf } from '../support/files.ts';

const hex = (digits) => Buffer.from(digits, 'hex');

describe('encodings', () => {
  it.each([
    ['gb18030', 'c4cfbea9'],
    ['big5', 'ab6ea8ca'],
    ['utf-16le', '5753ac4e'],
    ['utf-16be', '53574eac'],
  ])('%s is refused until it is named', (encoding, digits) => {
    expect(() => decodeText(hex(digits), 'a.txt')).toThrow(/a.txt: this is not UTF-8 text/);
    expect(decodeText(hex(digits), 'a.txt', encoding)).toBe('南京');
  });

  it.each(['efbbbfe58d97e4baac', 'fffe5753ac4e', 'feff53574eac'])(
    'the mark that starts %s overrules the label',
    (digits) => {
      expect([decodeText(hex(digits), 'a'), decodeText(hex(digits), 'a', 'big5')]).toEqual(['南京', '南京']);
    },
  );

  it('refuses UTF-16 that would pass for UTF-8', () => {
    expect(() => decodeText(Buffer.from('id\n', 'utf16le'), 'a.txt')).toThrow(/not UTF-8/);
  });

  it('names the line of a stray byte far into a file, though a true U+FFFD comes before it', () => {
    const bytes = Buffer.concat([Buffer.from('南京\ufffd市\n'.repeat(20_000)), hex('a00a')]);
    expect(() => decodeText(bytes, 'a.txt')).toThrow(/line 20001: .*not valid in UTF-8/);
  });
});

describe('gzip', () => {
  const packed = gzipSync('南京市长江大桥\n'.repeat(9));
  const wrongCrc = Buffer.from(packed).fill(7, packed.length - 8, packed.length - 4);

  it.each([[packed.subarray(0, -12)], [wrongCrc], [Buffer.concat([packed, packed.subarray(0, 20)])]])(
    'is refused when damaged',
    async (bytes) => {
      expect(() => decodeText(bytes, 'a.gz')).toThrow(/a.gz: this gzip file is damaged/);
      await expect(read({ name: 'a.gz', bytes })).rejects.toThrow(/damaged/);
    },
  );

  it('gives every member, wherever a chunk ends', async () => {
    async function* members() {
      yield* [packed, packed, Buffer.alloc(512)];
    }
    expect((await read({ name: 'a.gz', bytes: members() })).texts).toHaveLength(18);
  });

  it.each([
    ['a.txt.gz', '王芳到了昆明。\n', /limit of 1 million characters/],
    ['a.txt.gz', '\n', /0.2 million lines/],
    ['a.json.gz', ' ', /limit of 10 MB/],
  ])('%s of endless %j is refused as soon as it passes the limit', async (name, text, cause) => {
    const member = gzipSync(text.repeat(1e5));
    let taken = 0;
    async function* endless() {
      for (; ; taken++) yield member;
    }
    await expect(read({ name, bytes: endless() }, { maxCharacters: 1e6 })).rejects.toThrow(cause);
    expect(taken * text.length * 1e5).toBeLessThanOrEqual(1e7);
  });
});

it('finds the same lines wherever the text is cut, and loses nothing', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom('甲', '\r', '\n') })), (chunks) => {
      const split = createLineSplitter();
      const lines = [...chunks.flatMap((chunk) => split(chunk)), ...split()];
      const whole = chunks.join('').split(/\r{0,2}\n|\r/);
      if (whole.at(-1) === '') whole.pop();
      expect(lines.map(({ text }) => text)).toEqual(whole);
      expect(lines.map(({ text, end }) => text + end).join('')).toBe(chunks.join(''));
    }),
    { seed: 1 },
  );
});

it.each(['他说：“王芳到了昆明。”', '𠮷', 'a𠮷'])(
  'gives one long line of %s in bounded pieces',
  async (unit) => {
    const text = `${unit.repeat(100_000)}\n完`;
    const { passages, texts } = await read(sourceOf('a.txt', text));
    expect(passages.map(({ text, lineEnd }) => text + lineEnd).join('')).toBe(text);
    expect(texts).toEqual(linesOf(text).map(({ text }) => text));
    for (const { text, continues, origin } of passages.slice(0, -2)) {
      expect([text.length <= MAX_PIECE_LENGTH, text.isWellFormed(), continues, origin.line]).toEqual([
        true,
        true,
        true,
        1,
      ]);
      if (unit.includes('。')) expect(text.at(-1)).toBe('”');
    }
  },
);

it("passes on a slow pipe's line before the next one comes", async () => {
  async function* pipe() {
    yield Buffer.from('京\n');
    await new Promise(() => {});
  }
  const { value } = await readPassages(
    { name: 'pipe', bytes: pipe() },
    { format: 'text', standalone: true },
  ).next();
  expect(value).toEqual([{ text: '京', lineEnd: '\n', origin: { file: 'pipe', line: 1 }, standalone: true }]);
});

it('takes Markdown for text, whatever it holds', async () => {
  expect((await read(sourceOf('a.md', '去/v 成都/ns'))).texts).toEqual(['去/v 成都/ns']);
});
