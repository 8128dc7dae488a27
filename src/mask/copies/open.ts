import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import type { Passage } from '../../document/passage.ts';
import type { Problem } from '../../errors.ts';
import { unzipped } from '../../formats/read/bytes.ts';
import { decodeText, encodingName } from '../../formats/read/decode.ts';
import { readFile } from '../../formats/read/index.ts';
import { kindOfBytes } from '../../formats/read/kinds.ts';
import { problems } from '../problems.ts';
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

/** Markup can cut a name in two or spell it in escapes, so only its visible text is copied. */
const MARKUP_NAME = /\.(x?html?|mht|xml)$/i;
const MARKUP_START = /^\s*<(!doctype html|html|\?xml)/i;

export async function openOriginal(original: Original, options: CopyOptions): Promise<OpenFile> {
  if ('passages' in original) return { rewrite: passagesRewrite(original.passages), isTextCopy: true };
  const bytes = unzipped(original.bytes, original.name);
  const { name: file, encoding } = original;
  const name = file.replace(/\.gz$/i, '');
  const kind = kindOfBytes(bytes, name);
  if (kind === 'zip') return { rewrite: officeRewrite(bytes, file, options) };

  const text = kind ? '' : decodeText(bytes, file, encoding);
  if (kind || MARKUP_NAME.test(name) || MARKUP_START.test(text)) {
    const { passages, notices } = await readFile({ name: file, bytes }, { encoding, labels: 'ignored' });
    const textCopy = problems.notice('textCopy', {}, { file });
    return { rewrite: passagesRewrite(passages), isTextCopy: true, notices: [textCopy, ...notices] };
  }
  // A copy is UTF-8. It says so, as Excel needs it to, unless the original was UTF-8 and did not.
  const mark = getBOMEncoding(bytes) || encodingName(encoding ?? 'utf-8') !== 'UTF-8' ? '\ufeff' : '';
  if (/\.(json|jsonl|ndjson)$/i.test(name)) return { rewrite: jsonRewrite(text) };
  return {
    rewrite: /\.[ct]sv$/i.test(name) ? csvRewrite(text, mark, file, options) : textRewrite(text, mark),
  };
}
