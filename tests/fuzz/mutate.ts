import { unzipSync, zipSync } from 'fflate';

/** A seeded source of choices (mulberry32). */
export function chooser(seed: number) {
  function below(limit: number) {
    let bits = (seed = (seed + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }
  return { below, oneOf: <Item>(items: readonly Item[]) => items[below(items.length)] };
}
export type Chooser = ReturnType<typeof chooser>;

const MARKS = [
  ...'\n\r\t ,;|"\'\\/#[]{}()<>&:=-0😀京。\u3000\ufeff\x02',
  ...'\r\n \n\n "" null -1 1e99 B-PER I- O \\ud800 __proto__ constructor text label --> </p> <w:p>'.split(
    ' ',
  ),
];
const VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  2 ** 31,
  1e99,
  '',
  '0',
  '京',
  '\ud800',
  [],
  {},
  [[]],
  [null],
  [0, 1],
  [''],
];
const KEYS = 'text tokens tags label entities start end type data result value prompt __proto__'.split(' ');
const NUMBERS = [
  '00',
  '01',
  '7f',
  '80',
  'ff',
  'ffff',
  'ffffff7f',
  'ffffffff',
  '00000000',
  'ffffffffffffff7f',
];

function mutateBytes(bytes: Buffer, { below, oneOf }: Chooser) {
  // Headers and directories lie at the ends.
  const near = below(Math.min(400, bytes.length));
  const at = oneOf([below(bytes.length), below(bytes.length), near, Math.max(0, bytes.length - 1 - near)]);
  const overwrite = (patch: Uint8Array) =>
    Buffer.concat([bytes.subarray(0, at), patch, bytes.subarray(at + patch.length)]);
  const from = below(bytes.length);
  return oneOf([
    () => overwrite(Buffer.of(below(256))),
    () => overwrite(Buffer.of(bytes[at] ^ (1 << below(8)))),
    () => overwrite(Buffer.from(oneOf(NUMBERS), 'hex')),
    () => overwrite(bytes.subarray(from, from + 1 + below(16))),
    () => Buffer.concat([bytes.subarray(0, at), bytes.subarray(oneOf([at + 1 + below(8), bytes.length]))]),
  ])();
}

function mutateText(text: string, { below, oneOf }: Chooser) {
  const at = below(text.length + 1);
  const [before, after] = [text.slice(0, at), text.slice(at)];
  const lines = text.split('\n');
  // A long run of one thing shows up work that grows faster than the input.
  const run = oneOf([oneOf(MARKS), after.slice(0, 1 + below(12)) || ' ']);
  return oneOf([
    () => before + oneOf(MARKS) + after,
    () => before + oneOf(MARKS) + after.slice(1),
    () => before + after.slice(1 + below(10)),
    () => before + after.replace(/\d+/, String(oneOf([0, 1, 7, -1, 99_999, 2 ** 32]))),
    () => lines.toSpliced(below(lines.length), below(2), oneOf(lines)).join('\n'),
    () => before + run.repeat(below(40) === 0 ? 60_000 / run.length : 3) + after,
  ])();
}

function mutateJson(value: unknown, choose: Chooser): unknown {
  const entries = value instanceof Object ? Object.entries(value) : [];
  if (entries.length === 0 || choose.below(8) === 0) return choose.oneOf([...VALUES, [value]]);
  const i = choose.below(entries.length);
  const [key, item] = entries[i];
  const change = choose.below(8);
  if (change === 0) entries.splice(i, 1);
  else entries[i] = change === 1 ? [choose.oneOf(KEYS), item] : [key, mutateJson(item, choose)];
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

function mutateJsonText(text: string, choose: Chooser) {
  try {
    return JSON.stringify(mutateJson(JSON.parse(text), choose));
  } catch {
    return mutateText(text, choose);
  }
}

/** Damages a file. Most changes are made inside its container, so that they get past its lengths and checksums. */
export function mutate(original: Uint8Array, choose: Chooser): Buffer {
  const bytes = Buffer.from(original);
  if (choose.below(8) === 0) return mutateBytes(bytes, choose);
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') {
    const parts = unzipSync(bytes);
    const path = choose.oneOf(Object.keys(parts));
    const changed = { ...parts, [path]: mutate(parts[path], choose) };
    return Buffer.from(zipSync(changed, { level: 0, mtime: new Date(2000, 0, 1) }));
  }
  if (bytes.toString('latin1', 4, 10) === '\0\0\0\0{"') {
    const end = 8 + bytes.readUInt32LE(); // of a safetensors header
    const header = Buffer.from(
      choose.oneOf([mutateText, mutateJsonText])(bytes.toString('utf8', 8, end), choose),
    );
    bytes.writeUInt32LE(header.length);
    return Buffer.concat([bytes.subarray(0, 8), header, bytes.subarray(end)]);
  }
  const isText = Buffer.from(bytes.toString()).equals(bytes) && !bytes.includes(0);
  let changed: Buffer = bytes;
  for (let changes = 1 + choose.below(3); changes > 0; changes--) {
    changed = isText
      ? Buffer.from(choose.oneOf([mutateText, mutateJsonText])(changed.toString(), choose))
      : mutateBytes(changed, choose);
  }
  return changed;
}
