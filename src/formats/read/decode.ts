import { getBOMEncoding, labelToName, TextDecoder } from '@exodus/bytes/encoding.js';
import { problems } from '../problems.ts';
import { slices, unzipped } from './bytes.ts';

/** Text in another encoding next to never passes for this much UTF-8. */
const SURELY_UTF8 = /[\u3000-\u9fff]{2}/;

/** The standard's name for an encoding. */
export function encodingName(label: string): string {
  const name = labelToName(label);
  if (!name || name === 'replacement') throw problems.error('unknownEncoding', { encoding: label });
  return name;
}

/**
 * WHATWG's "decode", piece by piece, for a file that starts with `head`. The call without bytes ends it.
 * Wrong bytes are an error that names their line, and never mojibake.
 */
export function createDecoder(
  head: Uint8Array,
  file: string,
  label?: string,
): (bytes?: Uint8Array) => string {
  const stated = getBOMEncoding(head) ?? label;
  const encoding = encodingName(stated ?? 'utf-8');
  const decoder = new TextDecoder(encoding, { fatal: true });
  // A decoder does not say where it failed. This one follows a chunk behind, and can retrace it byte by byte.
  const follower = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  let isSureOfEncoding = stated !== undefined;

  function passOver(text: string): void {
    for (let at = -1; (at = text.indexOf('\n', at + 1)) >= 0;) line++;
    isSureOfEncoding ||= SURELY_UTF8.test(text);
  }

  function textBeforeFault(bytes: Uint8Array): string {
    let text = '';
    try {
      for (const byte of slices(bytes, 1)) text += follower.decode(byte, { stream: true });
    } catch {
      // This is the fault.
    }
    return text;
  }

  return (bytes) => {
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      if (bytes) passOver(textBeforeFault(bytes));
      if (!isSureOfEncoding) throw problems.error('notUtf8', {}, { file });
      throw problems.error(bytes ? 'badBytes' : 'cutCharacter', { encoding }, { file, line });
    }
    follower.decode(bytes, { stream: true });
    const nul = text.indexOf('\0');
    passOver(nul < 0 ? text : text.slice(0, nul));
    if (nul < 0) return text;
    // UTF-16 has a zero byte in each Latin letter.
    throw isSureOfEncoding || line > 2
      ? problems.error('nul', {}, { file, line })
      : problems.error('notUtf8', {}, { file });
  };
}

/** The text of a whole file, gzipped or not. */
export function decodeText(bytes: Uint8Array, file: string, encoding?: string): string {
  const plain = unzipped(bytes, file);
  const decode = createDecoder(plain, file, encoding);
  return Array.from(slices(plain), (chunk) => decode(chunk)).join('') + decode();
}
