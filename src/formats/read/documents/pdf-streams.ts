import { Inflate } from 'pako';
import { byteBudget } from '../limits.ts';

const MAX_STREAM_BYTES = 100e6;
const KEYWORD = new TextEncoder().encode('stream');
/** Reading text unpacks no picture or attachment. */
const NEVER_UNPACKED = /\/(Image|EmbeddedFile)\b/;

/** PDF.js unpacks each stream whole, with no limit. This measures them first, and keeps none of their bytes. */
export function checkStreamSizes(bytes: Uint8Array, file: string): void {
  for (let at = 0; (at = bytes.indexOf(KEYWORD[0]!, at + 1)) >= 0;) {
    if (bytes[at + 1] !== KEYWORD[1] || !KEYWORD.every((byte, i) => bytes[at + i] === byte)) continue;
    const dictionary = String.fromCharCode(...bytes.subarray(Math.max(0, at - 1000), at))
      .split(/\bobj\b/)
      .at(-1)!;
    if (dictionary.endsWith('end') || !dictionary.includes('/Fl') || NEVER_UNPACKED.test(dictionary))
      continue;
    const afterKeyword = at + KEYWORD.length;
    const spend = byteBudget(MAX_STREAM_BYTES, file);
    const stream = new Inflate();
    stream.onData = ({ length }) => spend(length);
    stream.push(bytes.subarray(afterKeyword + (bytes[afterKeyword] === 0x0d ? 2 : 1)));
  }
}
