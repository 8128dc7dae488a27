/** Every worker holds a model's long lists of ids, so they take 16 bits where that is enough. */
export type Ids = Uint16Array | Uint32Array;

export function largestOf(ids: ArrayLike<number>): number {
  let largest = 0;
  for (let at = 0; at < ids.length; at++) largest = Math.max(largest, ids[at]!);
  return largest;
}

/** Zeros, with room for ids up to `largest`. */
export const emptyIds = (length: number, largest: number): Ids =>
  new (largest <= 0xffff ? Uint16Array : Uint32Array)(length);
