import { TextDecoder } from '@exodus/bytes/encoding.js';
import { contentOf } from '../../document/editing/content.ts';
import { openBytes } from '../../formats/read/bytes.ts';
import { pairSources, readFile, type Source } from '../../formats/read/index.ts';
import { readListFile } from '../../formats/read/list-file.ts';
import { exposeApi } from '../../workers.ts';
import type { Choice, FileRequest, Reading } from './store.ts';

const ENCODINGS = {
  gb18030: 'GB18030 / GBK',
  big5: 'Big5',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
};
const PREVIEW_BYTES = 160;

const sourceOf = (file: File): Source => ({ name: file.name, bytes: file });

const api = {
  /** For each file that is to open, its index and that of the file with its labels, or -1. */
  async pair(files: readonly File[]): Promise<[text: number, labels: number][]> {
    const indexOf = (source?: Source) => files.indexOf(source?.bytes as File);
    return (await pairSources(files.map(sourceOf))).map((source) => [
      indexOf(source),
      indexOf(source.labels),
    ]);
  },

  async read({ file, labels, options }: FileRequest): Promise<Reading> {
    const { passages, notices } = await readFile(
      { ...sourceOf(file), labels: labels && sourceOf(labels) },
      options,
    );
    return { content: contentOf(passages), notices };
  },

  readList: (file: File, encoding?: string): Promise<string> => readListFile(sourceOf(file), encoding),

  /** Several encodings accept the same bytes, so the user chooses by eye. */
  async encodings(file: File): Promise<Choice[]> {
    let excerpt: Uint8Array | undefined;
    for await (const chunk of (await openBytes(sourceOf(file))).chunks) {
      const firstOddByte = chunk.findIndex((byte) => byte > 0x7f || byte === 0);
      if (firstOddByte < 0) continue;
      excerpt = chunk.subarray(Math.max(0, firstOddByte - 16) & ~1).subarray(0, PREVIEW_BYTES);
      break;
    }
    return Object.entries(ENCODINGS).map(([encoding, label]) => ({
      label,
      preview: new TextDecoder(encoding).decode(excerpt, { stream: true }),
      options: { encoding },
    }));
  },
};

export type ReaderApi = typeof api;

exposeApi(api);
