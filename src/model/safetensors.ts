import * as v from 'valibot';
import { crc32 } from '../crc.ts';
import type { CodedError } from '../errors.ts';
import { modelProblems } from './problems.ts';

/** A tensor as stored: little-endian and row-major. */
export interface StoredTensor {
  dtype: string;
  shape: number[];
  bytes: Uint8Array;
}

export interface Safetensors {
  tensors: Map<string, StoredTensor>;
  metadata: Record<string, string>;
}

const ARRAYS = {
  F64: Float64Array,
  F32: Float32Array,
  F16: Uint16Array,
  BF16: Uint16Array,
  I64: BigInt64Array,
  U64: BigUint64Array,
  I32: Int32Array,
  U32: Uint32Array,
  I16: Int16Array,
  U16: Uint16Array,
  I8: Int8Array,
  U8: Uint8Array,
  BOOL: Uint8Array,
};
const MAX_HEADER_BYTES = 100_000_000; // the format's own limit

const CHECKSUM_KEY = 'zhuanming.crc32';

const Size = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const Entry = v.object({ dtype: v.string(), shape: v.array(Size), data_offsets: v.tuple([Size, Size]) });
const Header = v.objectWithRest({ __metadata__: v.nullish(v.record(v.string(), v.string()), {}) }, Entry);

export function isSafetensors(bytes: Uint8Array): boolean {
  return bytes[8] === 0x7b /* { */ && bytes.subarray(4, 8).every((byte) => byte === 0);
}

/** Throws if a download brought something else in the place of the weights. */
export function refuseStandIn(bytes: Uint8Array): void {
  const opening = new TextDecoder().decode(bytes.subarray(0, 200));
  if (opening.startsWith('version https://git-lfs')) throw modelProblems.error('lfsPointer');
  if (/^\s*<(!doctype html|html|head)\b/i.test(opening)) throw modelProblems.error('webPage');
}

/** The tensors are views of `bytes`, each checked against the file's length, and all against its checksum if it has one. */
export function readSafetensors(bytes: Uint8Array): Safetensors {
  if (bytes.length === 0) throw modelProblems.error('empty');
  refuseStandIn(bytes);
  if (bytes.length <= 8) throw truncated(10, bytes.length);
  if (!isSafetensors(bytes)) throw modelProblems.error('notSafetensors');
  const dataStart = 8 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  if (dataStart > MAX_HEADER_BYTES) throw damaged('its header claims over 100 MB');
  if (dataStart > bytes.length) throw truncated(dataStart, bytes.length);

  const header = v.safeParse(
    v.pipe(v.string(), v.parseJson(), Header),
    new TextDecoder().decode(bytes.subarray(8, dataStart)),
  );
  if (!header.success) throw damaged(`in its header, ${describeIssue(header.issues[0])}`);
  const { __metadata__, ...rest } = header.output;
  const { [CHECKSUM_KEY]: checksum, ...metadata } = __metadata__;
  const entries = Object.entries<v.InferOutput<typeof Entry>>(rest);

  const needed = dataStart + entries.reduce((most, [, entry]) => Math.max(most, entry.data_offsets[1]), 0);
  if (needed > bytes.length) throw truncated(needed, bytes.length);

  const tensors = new Map<string, StoredTensor>();
  let claimed = 0;
  for (const [name, { dtype, shape, data_offsets }] of entries) {
    if (!Object.hasOwn(ARRAYS, dtype)) throw modelProblems.error('tensorType', { name, dtype });
    const [from, to] = data_offsets;
    const size = shape.reduce(
      (count, n) => count * n,
      ARRAYS[dtype as keyof typeof ARRAYS].BYTES_PER_ELEMENT,
    );
    if (to - from !== size)
      throw damaged(`"${name}", ${dtype} [${shape}], takes ${size} bytes but has ${to - from}`);
    claimed += size;
    tensors.set(name, { dtype, shape, bytes: bytes.subarray(dataStart + from, dataStart + to) });
  }
  if (dataStart + claimed > needed) throw damaged('its tensors overlap');
  if (checksum !== undefined && checksum !== checksumOf({ tensors, metadata }))
    throw modelProblems.error('checksum');
  return { tensors, metadata };
}

/** Over the metadata's values and then the tensors' bytes, each in the order of their names. */
function checksumOf({ tensors, metadata }: Safetensors): string {
  const texts = Object.keys(metadata)
    .sort()
    .map((key) => new TextEncoder().encode(metadata[key]));
  const data = [...tensors.keys()].sort().map((name) => tensors.get(name)!.bytes);
  return String([...texts, ...data].reduce((crc, bytes) => crc32(bytes, crc), 0));
}

/** The file in pieces: its header, and then each tensor's own memory. */
export function safetensorsParts(contents: Safetensors): Uint8Array[] {
  const { tensors } = contents;
  const metadata = { ...contents.metadata, [CHECKSUM_KEY]: checksumOf(contents) };
  // Widest elements first, after a header padded to 8 bytes, so that every tensor is aligned.
  const width = ({ dtype }: StoredTensor): number => ARRAYS[dtype as keyof typeof ARRAYS].BYTES_PER_ELEMENT;
  const ordered = [...tensors].sort(([, a], [, b]) => width(b) - width(a));
  let size = 0;
  const entries = ordered.map(([name, { dtype, shape, bytes }]) => [
    name,
    { dtype, shape, data_offsets: [size, (size += bytes.length)] },
  ]);
  const header = new TextEncoder().encode(
    JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }),
  );

  const head = new Uint8Array(8 + Math.ceil(header.length / 8) * 8).fill(0x20);
  new DataView(head.buffer).setBigUint64(0, BigInt(head.length - 8), true);
  head.set(header, 8);
  return [head, ...ordered.map(([, { bytes }]) => bytes)];
}

export function writeSafetensors(contents: Safetensors): Uint8Array<ArrayBuffer> {
  const parts = safetensorsParts(contents);
  const file = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => (file.set(part, at), at + part.length), 0);
  return file;
}

export function storedTensor(
  dtype: keyof typeof ARRAYS,
  shape: number[],
  data: ArrayBufferView,
): StoredTensor {
  return { dtype, shape, bytes: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) };
}

/** A copy of a tensor's elements, as numbers. */
export function valuesOf({ dtype, bytes }: StoredTensor): ArrayLike<number> & Iterable<number> {
  const values = new ARRAYS[dtype as keyof typeof ARRAYS](new Uint8Array(bytes).buffer);
  if (values instanceof BigInt64Array || values instanceof BigUint64Array)
    return Float64Array.from(values, Number);
  if (dtype === 'BF16') return new Float32Array(new Uint32Array(values).map((bits) => bits << 16).buffer);
  return dtype === 'F16' ? new Float32Array(values).map(halfToNumber) : values;
}

function halfToNumber(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return (sign * (exponent ? (1024 + fraction) * (1 << (exponent - 1)) : fraction)) / 2 ** 24;
}

export function describeIssue(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);

  if (path && issue.input === undefined) return `"${path}" is missing`;
  return path ? `"${path}": ${issue.message}` : issue.message;
}

function truncated(expected: number, actual: number): CodedError {
  return modelProblems.error('truncated', { expected, actual });
}

function damaged(detail: string): CodedError {
  return modelProblems.error('damaged', { detail });
}
