import { Inflate } from 'pako';
import { crc32 } from '../../crc.ts';
import { LIMITS } from '../../model/model.ts';
import { damaged, importProblems, truncated, unreadable } from '../problems.ts';
import { Cursor, hasMagic } from './cursor.ts';

export interface ZipEntry {
  name: string;
  size: number;
  /** A view of the archive where the entry is stored, as PyTorch's are. */
  read(): Uint8Array;
}

const END_BYTES = 22;
const IN_ZIP64 = 0xffffffff;
const DEFLATE_RATIO = 1032; // the most that a byte can inflate to

/** Lists an archive by its central directory, and refuses one that would inflate past the limit. */
export function readZip(bytes: Uint8Array): ZipEntry[] {
  const directory = new Cursor(bytes, directoryOffset(bytes));
  const entries: ZipEntry[] = [];
  while (hasMagic(bytes, 'PK\x01\x02', directory.at)) entries.push(readEntry(directory));
  if (entries.length === 0) throw damaged('its zip directory is empty');
  if (entries.reduce((total, { size }) => total + size, 0) > LIMITS.fileBytes)
    throw importProblems.error('overLimit');
  return entries.filter(({ name }) => !name.endsWith('/'));
}

function directoryOffset(bytes: Uint8Array): number {
  for (let end = bytes.length - END_BYTES; end >= Math.max(0, bytes.length - END_BYTES - 0xffff); end--) {
    if (bytes[end] !== 0x50 || !hasMagic(bytes, 'PK\x05\x06', end)) continue;
    if (!hasMagic(bytes, 'PK\x06\x07', end - 20)) return new Cursor(bytes, end + 16).uint(4);
    return new Cursor(bytes, new Cursor(bytes, end - 12).uint(8) + 48).uint(8);
  }
  throw truncated();
}

function inflate(packed: Uint8Array, size: number, name: string): Uint8Array {
  const contents = new Uint8Array(size);
  const stream = new Inflate({ raw: true });
  let length = 0;
  stream.onData = (chunk) => {
    if (length + chunk.length > size) throw damaged(`"${name}" has an impossible size`);
    contents.set(chunk, length);
    length += chunk.length;
  };
  if (!stream.push(packed, true)) throw importProblems.error('checksum', { name });
  return contents;
}

function readEntry(directory: Cursor): ZipEntry {
  const flags = directory.skip(8).uint(2);
  const method = directory.uint(2);
  const checksum = directory.skip(4).uint(4);
  const narrow = [directory.uint(4), directory.uint(4)].reverse();
  const [nameLength, extraLength, commentLength] = [directory.uint(2), directory.uint(2), directory.uint(2)];
  narrow.push(directory.skip(8).uint(4));
  const name = directory.text(nameLength).replaceAll('\\', '/');
  const extra = new Cursor(directory.take(extraLength));
  directory.skip(commentLength);

  if (narrow.includes(IN_ZIP64)) {
    while (extra.uint(2) !== 1) extra.skip(extra.uint(2));
    extra.skip(2);
  }
  const [size = 0, packedSize = 0, offset = 0] = narrow.map((n) => (n === IN_ZIP64 ? extra.uint(8) : n));

  function read(): Uint8Array {
    if (flags & 1) throw unreadable('zipEncryption');
    if (method !== 0 && method !== 8) throw unreadable('zipCompression');
    const local = new Cursor(directory.bytes, offset + 26);
    const packed = local.skip(local.uint(2) + local.uint(2)).take(packedSize);
    if (size > packedSize * (method ? DEFLATE_RATIO : 1)) throw damaged(`"${name}" has an impossible size`);
    const contents = method && size ? inflate(packed, size, name) : packed.subarray(0, size);
    // PyTorch can be told to write no checksums.
    if (checksum && crc32(contents) !== checksum) throw importProblems.error('checksum', { name });
    return contents;
  }

  let contents: Uint8Array | undefined;
  return { name, size, read: () => (contents ??= read()) };
}
