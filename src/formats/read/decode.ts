import { gunzipSync } from 'fflate';
import { FileError } from '../errors.ts';

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export function damagedGzip(name: string): FileError {
  return new FileError('malformed', `${name} is a damaged or truncated gzip file`);
}

/** Decodes a file piece by piece; the call without bytes ends it. Wrong bytes are an error, never mojibake. */
export function createDecoder(name: string, encoding = 'utf-8'): (bytes?: Uint8Array) => string {
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (bytes) => {
    try {
      const text = decoder.decode(bytes, { stream: bytes !== undefined });
      // Valid in form, but only UTF-16 read the wrong way, or a binary file, holds these.
      if (!text.includes('\0') && !text.includes('\ufffe')) return text;
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
    }
    throw new FileError(
      'encoding',
      `${name} is not ${encoding.toUpperCase()} text. Name its encoding with --encoding: ` +
        'gb18030 (also GBK and GB2312), big5, utf-16le, utf-16be or utf-8',
    );
  };
}

/** The text of a whole file, gzipped or not. */
export function decodeText(bytes: Uint8Array, name: string, encoding?: string): string {
  const decode = createDecoder(name, encoding);
  return decode(unzipped(bytes, name)) + decode();
}

export function unzipped(bytes: Uint8Array, name: string): Uint8Array {
  try {
    return isGzip(bytes) ? gunzipSync(bytes) : bytes;
  } catch {
    throw damagedGzip(name);
  }
}
