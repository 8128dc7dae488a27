import { Inflate } from 'pako';
import { problems } from '../problems.ts';
import { byteBudget, MAX_WHOLE_BYTES } from './limits.ts';
import type { Source } from './options.ts';

export type Chunks = AsyncGenerator<Uint8Array>;

export const CHUNK_BYTES = 1 << 16;
const BLOB_READ_BYTES = 1 << 20;
/** Deflate packs at most 1,032 to 1, so this much never unpacks to more than 4.3 MB. */
const PACKED_SLICE_BYTES = 1 << 12;
const HEAD_BYTES = 16;

export function* slices(bytes: Uint8Array, size = CHUNK_BYTES): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export function concatenate(chunks: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  chunks.reduce((at, chunk) => (whole.set(chunk, at), at + chunk.length), 0);
  return whole;
}

async function* chunksOf(bytes: Source['bytes']): Chunks {
  if (ArrayBuffer.isView(bytes)) yield* slices(bytes);
  else if (bytes instanceof Blob) {
    for (let at = 0; at < bytes.size; at += BLOB_READ_BYTES) {
      yield* slices(new Uint8Array(await bytes.slice(at, at + BLOB_READ_BYTES).arrayBuffer()));
    }
  } else for await (const chunk of bytes) yield* slices(chunk);
}

/** A file's start, long enough to hold a signature, and all its chunks with that start still among them. */
export interface OpenFile {
  head: Uint8Array;
  chunks: Chunks;
}

async function peek(chunks: Chunks): Promise<OpenFile> {
  let head: Uint8Array = new Uint8Array();
  // A slow pipe's first line is not kept waiting for more.
  while (head.length < HEAD_BYTES && !head.includes(0x0a)) {
    const next = await chunks.next();
    if (next.done) break;
    head = concatenate([head, next.value]);
  }
  async function* again(): Chunks {
    try {
      yield head;
      yield* chunks;
    } finally {
      await chunks.return(undefined);
    }
  }
  return { head, chunks: again() };
}

export function isGzip(head: Uint8Array): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** Unpacks every member of a gzip file and checks its CRC, a little at a time. The call without bytes ends it. */
function createGunzip(file: string): (bytes?: Uint8Array) => Generator<Uint8Array> {
  let member = new Inflate();
  return function* (bytes) {
    for (const slice of bytes ? slices(bytes, PACKED_SLICE_BYTES) : []) {
      // Zeros after a member are padding.
      if (member.ended && slice.some(Boolean)) member = new Inflate();
      const unpacked: Uint8Array[] = [];
      member.onData = (chunk) => unpacked.push(chunk);
      if (!member.push(slice)) throw problems.error('damagedGzip', {}, { file });
      yield* unpacked;
    }
    if (!bytes && !member.ended) throw problems.error('damagedGzip', {}, { file });
  };
}

/** Opens a file, and unpacks it on the way if it is gzipped. Reading stops as soon as it passes `maxBytes`. */
export async function openBytes({ name, bytes }: Source, maxBytes = Infinity): Promise<OpenFile> {
  const stored = await peek(chunksOf(bytes));
  const gunzip = isGzip(stored.head) ? createGunzip(name) : undefined;
  const spend = byteBudget(maxBytes, name);
  async function* unpacked(): Chunks {
    for await (const chunk of stored.chunks) {
      for (const piece of gunzip?.(chunk) ?? [chunk]) {
        spend(piece.length);
        yield piece;
      }
    }
    if (gunzip) yield* gunzip();
  }
  return peek(unpacked());
}

/** All of a file that cannot be read as a stream. */
export async function collectBytes(chunks: AsyncIterable<Uint8Array>, file: string): Promise<Uint8Array> {
  const spend = byteBudget(MAX_WHOLE_BYTES, file);
  const all: Uint8Array[] = [];
  for await (const chunk of chunks) {
    spend(chunk.length);
    all.push(chunk);
  }
  return concatenate(all);
}

/** A whole file's bytes, unpacked if it is gzipped. */
export function unzipped(bytes: Uint8Array, file: string): Uint8Array {
  if (!isGzip(bytes)) return bytes;
  const gunzip = createGunzip(file);
  const spend = byteBudget(MAX_WHOLE_BYTES, file);
  const all = Array.from(gunzip(bytes), (chunk) => (spend(chunk.length), chunk));
  return concatenate([...all, ...gunzip()]);
}
