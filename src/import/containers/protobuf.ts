import { damaged } from '../problems.ts';
import { Cursor, textOf } from './cursor.ts';

/** A protobuf message, read by field number. Absent fields have protobuf's defaults. */
export class Message {
  readonly #fields = new Map<number, (number | Uint8Array)[]>();

  constructor(bytes: Uint8Array) {
    const cursor = new Cursor(bytes);
    while (!cursor.done) {
      const key = cursor.varint();
      const values = this.#fields.get(key >> 3) ?? [];
      values.push(readValue(cursor, key));
      this.#fields.set(key >> 3, values);
    }
  }

  has(field: number): boolean {
    return this.#fields.has(field);
  }

  /** Every length-delimited or fixed-width value of the field. */
  chunks(field: number): Uint8Array[] {
    return (this.#fields.get(field) ?? []).filter((value) => typeof value !== 'number');
  }

  bytes(field: number): Uint8Array {
    return this.chunks(field).at(-1) ?? new Uint8Array();
  }

  /** The chunks end to end, as packed or unpacked floats need. */
  joined(field: number): Uint8Array {
    return joinBytes(this.chunks(field));
  }

  text(field: number): string {
    return textOf(this.bytes(field));
  }

  texts(field: number): string[] {
    return this.chunks(field).map(textOf);
  }

  /** Packed or not. */
  integers(field: number): number[] {
    return (this.#fields.get(field) ?? []).flatMap((value) => {
      if (typeof value === 'number') return value;
      const integers: number[] = [];
      for (const cursor = new Cursor(value); !cursor.done;) integers.push(cursor.varint());
      return integers;
    });
  }

  integer(field: number): number {
    return this.integers(field).at(-1) ?? 0;
  }

  message(field: number): Message {
    return new Message(this.bytes(field));
  }

  messages(field: number): Message[] {
    return this.chunks(field).map((bytes) => new Message(bytes));
  }
}

export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0]!;
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  chunks.reduce((at, chunk) => (whole.set(chunk, at), at + chunk.length), 0);
  return whole;
}

function readValue(cursor: Cursor, key: number): number | Uint8Array {
  switch (key >= 8 && key & 7) {
    case 0:
      return cursor.varint();
    case 1:
      return cursor.take(8);
    case 2:
      return cursor.take(cursor.varint());
    case 5:
      return cursor.take(4);
    default:
      throw damaged('a protobuf field has an unknown type');
  }
}
