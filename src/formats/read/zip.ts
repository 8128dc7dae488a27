import { type FileEntry, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { type CodedError, isProblem, messageOf } from '../../errors.ts';
import { problems } from '../problems.ts';
import { collectBytes } from './bytes.ts';
import { byteBudget, MAX_WHOLE_BYTES } from './limits.ts';

/** An Office package. Its parts are unpacked when they are read, with their sizes and CRCs checked. */
export interface Zip {
  file: string;
  paths: string[];
  chunks(path: string): AsyncIterable<Uint8Array>;
  bytes(path: string): Promise<Uint8Array>;
}

export function damagedPackage(file: string, cause: unknown): CodedError {
  if (isProblem(cause)) return cause as CodedError;
  const kind = /\.(docx|xlsx)$/i.exec(file)?.[0].toLowerCase() ?? 'zip';
  return problems.error('damaged', { kind, cause: messageOf(cause) }, { file });
}

export async function openZip(bytes: Uint8Array, file: string): Promise<Zip> {
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkCrc32: true });
  const entries = new Map<string, FileEntry>();
  try {
    for (const entry of await reader.getEntries()) if (!entry.directory) entries.set(entry.filename, entry);
  } catch (error) {
    throw damagedPackage(file, error);
  }
  const spend = byteBudget(MAX_WHOLE_BYTES, file);
  const paidFor = new Set<string>();

  async function* chunks(path: string): AsyncGenerator<Uint8Array> {
    const entry = entries.get(path);
    if (!entry) throw damagedPackage(file, `it has no ${path}`);
    if (entry.encrypted) throw problems.error('password', {}, { file });
    // zip.js stops at the first byte past the size that the entry declares.
    if (!paidFor.has(path)) spend(entry.uncompressedSize);
    paidFor.add(path);

    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const output = readable.getReader();
    let failure: unknown;
    const unpacking = entry.getData(writable).catch((error) => {
      failure = error;
      return output.cancel().catch(() => {});
    });
    try {
      for (let next; !(next = await output.read()).done;) yield next.value;
      await unpacking;
      if (failure) throw failure;
    } catch (error) {
      throw damagedPackage(file, error);
    } finally {
      await output.cancel().catch(() => {});
    }
  }
  return { file, paths: [...entries.keys()], chunks, bytes: (path) => collectBytes(chunks(path), file) };
}
