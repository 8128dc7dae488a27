import { exposeApi } from '../../workers.ts';
import { type FileOptions, readWholeFile, type WholeFile } from '../../formats/read/whole-file.ts';
import { unzipped } from '../../formats/read/decode.ts';
import { FileError, type FileProblem } from '../../formats/errors.ts';

/** One way to read a file again, with what that would give. */
export interface Choice {
  label: string;
  preview?: string;
  options: FileOptions;
}

/** A FileError, in a form that survives the trip from the worker. */
export interface Refusal {
  problem: FileProblem;
  message: string;
  headings: string[];
  encodings: Choice[];
}

const ENCODINGS = {
  gb18030: 'GB18030 / GBK',
  big5: 'Big5',
  'utf-16le': 'UTF-16 LE',
  'utf-16be': 'UTF-16 BE',
};
const PREVIEW_BYTES = 160;

/** Several encodings accept the same bytes, so the user chooses by eye. */
function encodingChoices(bytes: Uint8Array): Choice[] {
  const firstOddByte = bytes.findIndex((byte) => byte > 0x7f);
  const from = Math.max(0, firstOddByte - 16) & ~1;
  return Object.entries(ENCODINGS).map(([encoding, label]) => ({
    label,
    preview: new TextDecoder(encoding).decode(bytes.subarray(from, from + PREVIEW_BYTES), { stream: true }),
    options: { encoding },
  }));
}

async function read(file: File, options: FileOptions): Promise<WholeFile | Refusal> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return await readWholeFile(bytes, file.name, options);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    const { problem, message, choices: headings } = error;
    const encodings = problem === 'encoding' ? encodingChoices(unzipped(bytes, file.name)) : [];
    return { problem, message, headings, encodings };
  }
}

export type Read = typeof read;

exposeApi(read);
