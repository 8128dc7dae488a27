import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { createDecoder, damagedGzip, isGzip } from '../formats/read/decode.ts';
import { type Extracted, extractText, isDocument } from '../formats/read/extract.ts';
import { createLineSplitter } from '../formats/read/lines.ts';

export const STANDARD_INPUT = '-';
const CHUNK_BYTES = 1 << 16;

export const nameOf = (path: string): string => (path === STANDARD_INPUT ? 'standard input' : path);

/** The files' total size, if all have one. A missing file stops the run before any work is done. */
export async function totalBytes(paths: string[]): Promise<number | undefined> {
  let total = 0;
  for (const path of paths) {
    const stats = path === STANDARD_INPUT ? undefined : await stat(path).catch(explainMissing(path));
    if (stats?.isDirectory()) throw new Error(`${path} is a folder. Name its files, as in ${path}/*.txt`);
    total += stats?.isFile() ? stats.size : NaN;
  }
  return total || undefined;
}

export function readWhole(path: string): Promise<Uint8Array> {
  return readFile(path).catch(explainMissing(path));
}

function explainMissing(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    throw new Error(
      `Cannot read ${path}: ${error.code === 'ENOENT' ? 'there is no such file' : error.message}`,
    );
  };
}

type Chunks = AsyncGenerator<Uint8Array>;

/** The first chunk, and all the chunks with that one still among them. */
async function peek(chunks: Chunks): Promise<[Uint8Array, Chunks]> {
  const first = await chunks.next();
  async function* again(): Chunks {
    try {
      if (!first.done) yield first.value;
      yield* chunks;
    } finally {
      await chunks.return(undefined);
    }
  }
  return [first.value ?? new Uint8Array(), again()];
}

async function* gunzipped(chunks: Chunks, name: string): Chunks {
  try {
    yield* pipeline(
      Readable.from(chunks, { objectMode: false }),
      createGunzip({ chunkSize: CHUNK_BYTES }),
      () => {},
    );
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith('Z_') ? damagedGzip(name) : error;
  }
}

export interface LineOptions {
  encoding?: string;
  onBytes(count: number): void;
  /** Called for a PDF or Word file, before its lines. */
  onDocument?(document: Extracted): void;
}

/** A file's lines, in batches of whatever has arrived: large from a file, a line at a time from a slow pipe. */
export async function* readLines(path: string, options: LineOptions): AsyncGenerator<string[]> {
  const name = nameOf(path);
  async function* raw(): Chunks {
    const stream =
      path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: CHUNK_BYTES });
    for await (const chunk of stream) {
      options.onBytes(chunk.length);
      yield chunk;
    }
  }
  const [signature, stored] = await peek(raw());
  const [head, chunks] = await peek(isGzip(signature) ? gunzipped(stored, name) : stored);
  const split = createLineSplitter();

  if (isDocument(head, name)) {
    const bytes = await buffer(chunks);
    const document = await extractText(bytes, name);
    options.onDocument?.(document);
    // Progress is counted again, now as the text is taken.
    const { text } = document;
    if (text) options.onBytes(-bytes.length);
    for (let at = 0; at < text.length; at += CHUNK_BYTES) {
      const piece = text.slice(at, at + CHUNK_BYTES);
      options.onBytes((bytes.length * piece.length) / text.length);
      yield split(piece);
    }
  } else {
    const decode = createDecoder(name, options.encoding);
    for await (const chunk of chunks) yield split(decode(chunk));
    decode();
  }
  yield split();
}
