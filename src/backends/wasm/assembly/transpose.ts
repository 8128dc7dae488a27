// The layouts in which ./product.ts can multiply backwards.
import { storeTransposed } from './math';

/** Packs source[depth, outputs] into panels. */
export function pack(panels: usize, source: usize, stride: usize, depth: usize, outputs: usize): void {
  for (let row: usize = 0; row < depth; row++, source += stride) {
    for (let at: usize = 0; at < outputs * 4; at += 32) {
      const out = panels + at * depth + row * 32;
      v128.store(out, v128.load(source + at));
      v128.store(out, v128.load(source + at, 16), 16);
    }
  }
}

/** Writes source[rows, width] as out[width, rows], whose stride has room for a multiple of four rows. */
// prettier-ignore
export function transpose(out: usize, outStride: usize, source: usize, stride: usize, rows: usize, width: usize): void {
  const last = source + (rows - 1) * stride;
  for (; source <= last; source += 4 * stride, out += 16) {
    const second = min(source + stride, last), third = min(source + 2 * stride, last), fourth = min(source + 3 * stride, last);
    for (let at: usize = 0, to = out; at < width * 4; at += 16, to += 4 * outStride) {
      storeTransposed(to, outStride, v128.load(source + at), v128.load(second + at), v128.load(third + at), v128.load(fourth + at));
    }
  }
}
