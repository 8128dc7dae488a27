import { damaged, truncated } from '../problems.ts';

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const LARGE_BYTES = 1 << 16;

export function textOf(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

/** Whether `bytes` has these byte values, given as a string, at `at`. */
export function hasMagic(bytes: Uint8Array, magic: string, at = 0): boolean {
  return [...magic].every((character, i) => bytes[at + i] === character.charCodeAt(0));
}

/**
 * Slides a large payload back over up to three bytes of its own header, which has been read, so that
 * it can be viewed as floats. A copy would hold a large checkpoint in memory once more.
 */
export function alignInPlace(payload: Uint8Array): Uint8Array {
  const shift = payload.byteOffset % 4;
  if (shift === 0 || payload.length < LARGE_BYTES) return payload;
  const room = new Uint8Array(payload.buffer, payload.byteOffset - shift, payload.length + shift);
  return room.copyWithin(0, shift).subarray(0, payload.length);
}

/** Reads little-endian values in order, and never past the end. */
export class Cursor {
  readonly bytes: Uint8Array;
  at: number;

  constructor(bytes: Uint8Array, at = 0) {
    this.bytes = bytes;
    this.at = at;
  }

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  skip(length: number): this {
    if (!(length >= 0 && this.at >= 0)) throw damaged('a length or an offset is negative');
    if (this.at + length > this.bytes.length) throw truncated();
    this.at += length;
    return this;
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.at, this.skip(length).at);
  }

  text(length: number): string {
    return textOf(this.take(length));
  }

  /** The bytes up to the next `terminator`, which is consumed. */
  until(terminator: number): Uint8Array {
    const end = this.bytes.indexOf(terminator, this.at);
    if (end < 0) throw truncated();
    return this.take(end + 1 - this.at).subarray(0, -1);
  }

  uint(width: number): number {
    let value = 0;
    for (let i = this.skip(width).at - 1; i >= this.at - width; i--) value = value * 256 + this.bytes[i]!;
    return value;
  }

  /** A protobuf varint, read as a signed 64-bit integer. */
  varint(): number {
    let value = 0n;
    for (let shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.uint(1);
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return Number(BigInt.asIntN(64, value));
    }
    throw damaged('an integer does not end');
  }
}
