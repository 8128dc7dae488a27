import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import type { Passage } from '../../document/passage.ts';
import type { Problem } from '../../errors.ts';
import { unzipped } from '../../formats/read/bytes.ts';
import { decodeText, encodingName } from '../../formats/read/decode.ts';
import { readFile } from '../../formats/read/index.ts';
import { kindOfBytes } from '../../formats/read/kinds.ts';
import { formatOfName, formatOfSample, isNamedAsTsv } from '../../formats/read/recognise.ts';
import { problems } from '../problems.ts';
import { throughEscapes } from './escapes.ts';
import type { CopyOptions, Rewrite } from './format.ts';
import { officeRewrite } from './office/index.ts';
import { csvRewrite, jsonRewrite, passagesRewrite, textRewrite } from './plain.ts';

/** A file to mask, or the passages of one that has been read already, which gives a text copy. */
export type Original = {
  /** What messages and the table of names call it. */
  name: string;
  /** Its path among the copies, before that is masked; its name by default. */
  path?: string;
} & ({ bytes: Uint8Array; encoding?: string } | { passages: readonly Passage[] });

export interface OpenFile {
  rewrite: Rewrite;
  /** Whether its copy is plain text, whatever the original was. */
  isTextCopy?: boolean;
  notices?: Problem[];
}

const SAMPLE_LENGTH = 2000;
/** What the reader says of how it read a file matters only if it left something out. */
const OMISSIONS = /^formats\.(skipped|xfaForm)$/;
/** A mail, or a web page saved as one, hides its text from any search. */
const ENCODED_MAIL = /^Content-Transfer-Encoding: *(base64|quoted-printable)/im;

export async function openOriginal(original: Original, options: CopyOptions): Promise<OpenFile> {
  const { rewrite, ...rest } = await openByKind(original, options);
  return { ...rest, rewrite: (edit) => rewrite(throughEscapes(edit)) };
}

/** One encoding is given for a whole folder. Read in it, a UTF-8 file would turn to mojibake that hides no name. */
function isChineseUtf8(bytes: Uint8Array): boolean {
  const text = new TextDecoder().decode(bytes.subarray(0, 1 << 20), { stream: true });
  return !text.includes('\ufffd') && /\p{sc=Han}/u.test(text);
}

async function openByKind(original: Original, options: CopyOptions): Promise<OpenFile> {
  if ('passages' in original) return { rewrite: passagesRewrite(original.passages), isTextCopy: true };
  const { name: file } = original;
  const bytes = unzipped(original.bytes, file);
  const kind = kindOfBytes(bytes, file.replace(/\.gz$/i, ''));
  if (kind === 'zip') return { rewrite: officeRewrite(bytes, file, options) };

  const encoding = kind || isChineseUtf8(bytes) ? undefined : original.encoding;
  const text = kind ? '' : decodeText(bytes, file, encoding);
  if (ENCODED_MAIL.test(text)) throw problems.error('encodedMail', {}, { file });
  const sample = text
    .slice(0, SAMPLE_LENGTH)
    .split(/[\r\n]+/)
    .filter((line) => line.trim());
  const format = formatOfName(file) ?? (isNamedAsTsv(file) ? 'csv' : undefined);
  // Markup can cut a name in two, so of a web page only the visible text is copied.
  if (kind || format === 'html' || formatOfSample(sample, file, {}) === 'html') {
    const reading = { encoding, labels: 'ignored', format: kind ? undefined : 'html' } as const;
    const { passages, notices } = await readFile({ name: file, bytes }, reading);
    return {
      rewrite: passagesRewrite(passages),
      isTextCopy: true,
      notices: [
        problems.notice('textCopy', {}, { file }),
        ...notices.filter(({ code }) => OMISSIONS.test(code)),
      ],
    };
  }
  if (format === 'jsonl') return { rewrite: jsonRewrite(text) };
  // A copy is UTF-8. It says so, as Excel needs it to, unless the original was UTF-8 and did not.
  const mark = getBOMEncoding(bytes) || encodingName(encoding ?? 'utf-8') !== 'UTF-8' ? '\ufeff' : '';
  return { rewrite: format === 'csv' ? csvRewrite(text, mark, file, options) : textRewrite(text, mark) };
}
