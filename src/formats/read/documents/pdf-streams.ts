import { Inflate } from 'pako';
import { byteBudget } from '../limits.ts';

const MAX_STREAM_BYTES = 100e6;
const KEYWORD = new TextEncoder().encode('stream');
const FLATE_FILTER = /\/Fl(ateDecode)?\b/g;
/** Reading text unpacks no picture or attachment. */
const NEVER_UNPACKED = /\/(Image|EmbeddedFile)\b/;

/** PDF.js unpacks each stream whole, with no limit. This measures them first, and keeps none of their bytes. */
export function checkStreamSizes(bytes: Uint8Array, file: string): void {
  for (let at = 0; (at = bytes.indexOf(KEYWORD[0]!, at + 1)) >= 0;) {
    if (bytes[at + 1] !== KEYWORD[1] || !KEYWORD.every((byte, i) => bytes[at + i] === byte)) continue;
    const dictionary = String.fromCharCode(...bytes.subarray(Math.max(0, at - 1000), at))
      .split(/\bobj\b/)
      .at(-1)!;
    const layers = dictionary.match(FLATE_FILTER)?.length;
    if (dictionary.endsWith('end') || !layers || NEVER_UNPACKED.test(dictionary)) continue;
    const afterKeyword = at + KEYWORD.length;
    unpacker(layers, file).push(bytes.subarray(afterKeyword + (bytes[afterKeyword] === 0x0d ? 2 : 1)));
  }
}

/** A stream may be compressed several times over, and each layer is held to the limit. */
function unpacker(layers: number, file: string): Inflate {
  const spend = byteBudget(MAX_STREAM_BYTES, file);
  const inner = layers > 1 ? unpacker(layers - 1, file) : undefined;
  const stream = new Inflate();
  stream.onData = (chunk) => {
    spend(chunk.length);
    inner?.push(chunk);
  };
  return stream;
}
