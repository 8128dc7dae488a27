// Matrix products: out[rows, outputs] = base + input[rows, depth] · weights[depth, outputs].
//
// Weights are packed in reading order, as panels [outputs / 8][depth][8]. A tile keeps its sums in
// registers: 4 rows × 1 panel, 2 × 2 or 1 × 3 (Node 20 spills 1 × 4). Every tile adds in the same order, so a row's result
// does not depend on the rows beside it.
//
// With T = i16 each 32-bit word holds two steps of the depth, which one instruction multiplies and adds.
import { constant, madd, storeTransposed } from './math';

/** Rows that share a panel while it is in the first-level cache. */
const BLOCK_ROWS = 16;
/** A block's inputs as [rows / 4][depth][4]. Where they lie, rows a power of two apart would evict each other. */
const INTERLEAVED_BYTES = 1 << 18;
const INTERLEAVED = memory.data(INTERLEAVED_BYTES + 64, 64);

// @inline
function accumulate<T>(input: v128, weights: v128, sum: v128): v128 {
  if (isFloat<T>()) return madd(input, weights, sum);
  return i32x4.add(sum, i32x4.dot_i16x8_s(input, weights));
}

/** Writes one row's eight outputs. */
// @inline
function finish<T>(out: usize, base: usize, scales: usize, low: v128, high: v128): void {
  if (isFloat<T>()) {
    v128.store(out, f32x4.add(low, v128.load(base)));
    v128.store(out, f32x4.add(high, v128.load(base, 16)), 16);
  } else {
    v128.store(out, madd(f32x4.convert_i32x4_s(low), v128.load(scales), v128.load(base)));
    v128.store(out, madd(f32x4.convert_i32x4_s(high), v128.load(scales, 16), v128.load(base, 16)), 16);
  }
}

/** Writes four rows of `words` as [words][4], and up to 48 bytes beyond. */
// prettier-ignore
function interleave(out: usize, input: usize, stride: usize, words: usize): void {
  for (const end = input + words * 4; input < end; input += 16, out += 64)
    storeTransposed(out, 16, v128.load(input), v128.load(input + stride), v128.load(input + 2 * stride), v128.load(input + 3 * stride));
}

/** `input` is interleaved. Unrolling this loop makes V8 spill its sums. */
// prettier-ignore
// @inline
function tile4x1<T>(
  out: usize, outStride: usize, base: usize, baseStride: usize, input: usize, panel: usize, panelSize: usize, scales: usize,
): void {
  let a0 = f32x4.splat(0), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0, d0 = a0, d1 = a0;
  const end = panel + panelSize;
  do {
    const w0 = v128.load(panel), w1 = v128.load(panel, 16);
    let x = v128.load32_splat(input);
    a0 = accumulate<T>(x, w0, a0); a1 = accumulate<T>(x, w1, a1);
    x = v128.load32_splat(input, 4);
    b0 = accumulate<T>(x, w0, b0); b1 = accumulate<T>(x, w1, b1);
    x = v128.load32_splat(input, 8);
    c0 = accumulate<T>(x, w0, c0); c1 = accumulate<T>(x, w1, c1);
    x = v128.load32_splat(input, 12);
    d0 = accumulate<T>(x, w0, d0); d1 = accumulate<T>(x, w1, d1);
    input += 16; panel += 32;
  } while (panel < end);
  finish<T>(out, base, scales, a0, a1);
  finish<T>(out + outStride, base + baseStride, scales, b0, b1);
  finish<T>(out + 2 * outStride, base + 2 * baseStride, scales, c0, c1);
  finish<T>(out + 3 * outStride, base + 3 * baseStride, scales, d0, d1);
}

// prettier-ignore
// @inline
function tile2x2<T>(
  out: usize, outStride: usize, base: usize, baseStride: usize, input: usize, inputStride: usize,
  panel: usize, panelSize: usize, scales: usize,
): void {
  let a0 = f32x4.splat(0), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
  const end = panel + panelSize;
  do {
    const a = v128.load32_splat(input), b = v128.load32_splat(input + inputStride), second = panel + panelSize;
    let w = v128.load(panel);
    a0 = accumulate<T>(a, w, a0); b0 = accumulate<T>(b, w, b0);
    w = v128.load(panel, 16);
    a1 = accumulate<T>(a, w, a1); b1 = accumulate<T>(b, w, b1);
    w = v128.load(second);
    a2 = accumulate<T>(a, w, a2); b2 = accumulate<T>(b, w, b2);
    w = v128.load(second, 16);
    a3 = accumulate<T>(a, w, a3); b3 = accumulate<T>(b, w, b3);
    input += 4; panel += 32;
  } while (panel < end);
  finish<T>(out, base, scales, a0, a1);
  finish<T>(out + 32, base + 32, scales + 32, a2, a3);
  finish<T>(out + outStride, base + baseStride, scales, b0, b1);
  finish<T>(out + outStride + 32, base + baseStride + 32, scales + 32, b2, b3);
}

// prettier-ignore
// @inline
function tile1x3<T>(out: usize, base: usize, input: usize, panel: usize, panelSize: usize, scales: usize): void {
  let a0 = f32x4.splat(0), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0;
  const end = panel + panelSize;
  do {
    const x = v128.load32_splat(input), b = panel + panelSize, c = b + panelSize;
    a0 = accumulate<T>(x, v128.load(panel), a0); a1 = accumulate<T>(x, v128.load(panel, 16), a1);
    b0 = accumulate<T>(x, v128.load(b), b0); b1 = accumulate<T>(x, v128.load(b, 16), b1);
    c0 = accumulate<T>(x, v128.load(c), c0); c1 = accumulate<T>(x, v128.load(c, 16), c1);
    input += 4; panel += 32;
  } while (panel < end);
  finish<T>(out, base, scales, a0, a1);
  finish<T>(out + 32, base + 32, scales + 32, b0, b1);
  finish<T>(out + 64, base + 64, scales + 64, c0, c1);
}

// prettier-ignore
// @inline
function tile1x1<T>(out: usize, base: usize, input: usize, panel: usize, panelSize: usize, scales: usize): void {
  let low = f32x4.splat(0), high = low;
  for (const end = panel + panelSize; panel < end; input += 4, panel += 32) {
    const x = v128.load32_splat(input);
    low = accumulate<T>(x, v128.load(panel), low);
    high = accumulate<T>(x, v128.load(panel, 16), high);
  }
  finish<T>(out, base, scales, low, high);
}

/** One row, from the output at byte `at` up to byte `width`. */
// prettier-ignore
export function multiplyRow<T>(
  out: usize, base: usize, input: usize, weights: usize, scales: usize, words: usize, at: usize, width: usize,
): void {
  for (; at + 96 <= width; at += 96) tile1x3<T>(out + at, base + at, input, weights + at * words, words * 32, scales + at);
  for (; at < width; at += 32) tile1x1<T>(out + at, base + at, input, weights + at * words, words * 32, scales + at);
}

/** `words` is the depth in 32-bit words, and `width` the outputs in bytes. */
// prettier-ignore
// @inline
function product<T>(
  out: usize, outStride: usize, base: usize, baseStride: usize, input: usize, inputStride: usize,
  weights: usize, scales: usize, rows: usize, words: usize, width: usize,
): void {
  const blockRows = min<usize>(BLOCK_ROWS, INTERLEAVED_BYTES / (words * 4)) & ~3;
  const tiled = blockRows ? rows & ~3 : 0;
  for (let first: usize = 0; first < tiled; first += blockRows) {
    const end = min<usize>(first + blockRows, tiled);
    for (let row = first; row < end; row += 4)
      interleave(INTERLEAVED + (row - first) * words * 4, input + row * inputStride, inputStride, words);
    for (let at: usize = 0; at < width; at += 32) {
      for (let row = first; row < end; row += 4) {
        tile4x1<T>(
          out + row * outStride + at, outStride, base + row * baseStride + at, baseStride,
          INTERLEAVED + (row - first) * words * 4, weights + at * words, words * 32, scales + at,
        );
      }
    }
  }
  let paired: usize = 0; // bytes of the next two rows that 2 × 2 tiles cover
  for (; rows & 2 && paired + 64 <= width; paired += 64) {
    tile2x2<T>(
      out + tiled * outStride + paired, outStride, base + tiled * baseStride + paired, baseStride,
      input + tiled * inputStride, inputStride, weights + paired * words, words * 32, scales + paired,
    );
  }
  for (let row = tiled; row < rows; row++) {
    const at = row < tiled + 2 ? paired : 0;
    multiplyRow<T>(out + row * outStride, base + row * baseStride, input + row * inputStride, weights, scales, words, at, width);
  }
}

/** `base` may be `out` itself, or a bias with a stride of 0. */
// prettier-ignore
export function multiply(
  out: usize, outStride: usize, base: usize, baseStride: usize, input: usize, inputStride: usize,
  weights: usize, rows: usize, depth: usize, outputs: usize,
): void {
  product<f32>(out, outStride, base, baseStride, input, inputStride, weights, 0, rows, depth, outputs * 4);
}

/** The same for i16 inputs [rows, depth] and weights, with a factor for each output. */
// prettier-ignore
export function multiplyIntegers(
  out: usize, outStride: usize, base: usize, baseStride: usize, input: usize,
  weights: usize, scales: usize, rows: usize, depth: usize, outputs: usize,
): void {
  product<i16>(out, outStride, base, baseStride, input, depth * 2, weights, scales, rows, depth / 2, outputs * 4);
}

const FULL_SCALE = memory.data<f32>([32767]);
/** Adding 1.5·2²³ rounds a number into the low bits. */
const ROUNDER = memory.data<f32>([12582912]);

/** Turns values in [−1, 1] into i16 [rows, depth]. */
export function quantize(out: usize, input: usize, inputStride: usize, rows: usize, depth: usize): void {
  const scale = constant(FULL_SCALE);
  const rounder = constant(ROUNDER);
  for (; rows > 0; rows--, input += inputStride) {
    for (let at: usize = 0; at < depth * 4; at += 32, out += 16) {
      const low = i32x4.sub(madd(v128.load(input + at), scale, rounder), rounder);
      const high = i32x4.sub(madd(v128.load(input + at, 16), scale, rounder), rounder);
      v128.store(out, i16x8.narrow_i32x4_s(low, high));
    }
  }
}

/** Packs the words of source[outputs, depth] into panels. */
export function packTransposed(
  panels: usize,
  source: usize,
  stride: usize,
  depth: usize,
  outputs: usize,
): void {
  for (; outputs > 0; outputs -= 8, source += 8 * stride) {
    for (let at = source; at < source + depth * 4; at += 4) {
      for (let lane: usize = 0; lane < 8; lane++, panels += 4)
        store<u32>(panels, load<u32>(at + lane * stride));
    }
  }
}
