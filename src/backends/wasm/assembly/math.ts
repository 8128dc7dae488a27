// Arithmetic on four f32 lanes.

/** a·b + c: one instruction in the relaxed build. */
// @inline
export function madd(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return f32x4.relaxed_madd(a, b, c);
  return f32x4.add(f32x4.mul(a, b), c);
}

/** V8 rebuilds a vector literal from four instructions at each use, whereas this is one load. */
// @inline
export function constant(address: usize): v128 {
  return v128.load32_splat(address);
}

export const ONE = memory.data<f32>([1]);
export const HALF = memory.data<f32>([0.5]);
const TWO = memory.data<f32>([2]);
const LOG2_E = memory.data<f32>([1.44269504]);
const MINUS_LOG2_E = memory.data<f32>([-1.44269504]);
const TWICE_LOG2_E = memory.data<f32>([2.88539008]);
/** Adding 1.5·2²³ + 127 rounds a number, and leaves it in the low bits as an exponent field. */
const ROUNDER = memory.data<f32>([12583039]);
/** (2^f − 1) / f on [−½, ½], highest power first. */
const POWER_SERIES = memory.data<f32>([0.00133954511, 0.0096693894, 0.0555034341, 0.240222871, 0.693147196]);
/** Sigmoid and tanh are flat in f32 beyond 2^±30, and products of such gates stay clear of subnormals. */
const SATURATION = memory.data<f32>([-30, 30]);
const EXP_FLOOR = memory.data<f32>([-80]);

/** 2^x − offset for |x| < 126, to 2e-7. With an offset of 1 it keeps its precision near x = 0. */
// @inline
function exp2Minus(x: v128, offset: v128): v128 {
  const rounded = f32x4.add(x, constant(ROUNDER));
  const fraction = f32x4.sub(x, f32x4.sub(rounded, constant(ROUNDER)));
  const power = i32x4.shl(rounded, 23);
  let series = madd(constant(POWER_SERIES), fraction, constant(POWER_SERIES + 4));
  series = madd(series, fraction, constant(POWER_SERIES + 8));
  series = madd(series, fraction, constant(POWER_SERIES + 12));
  series = madd(series, fraction, constant(POWER_SERIES + 16));
  return madd(series, f32x4.mul(fraction, power), f32x4.sub(power, offset));
}

/** NaN stays NaN. */
// @inline
export function clamp(x: v128, low: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.pmax(x, low), high);
}

// @inline
function saturate(x: v128): v128 {
  return clamp(x, constant(SATURATION), constant(SATURATION + 4));
}

// @inline
export function sigmoid(x: v128): v128 {
  const one = constant(ONE);
  return f32x4.div(one, exp2Minus(saturate(f32x4.mul(x, constant(MINUS_LOG2_E))), f32x4.neg(one)));
}

// @inline
export function tanh(x: v128): v128 {
  const grown = exp2Minus(saturate(f32x4.mul(x, constant(TWICE_LOG2_E))), constant(ONE)); // e^2x − 1
  return f32x4.div(grown, f32x4.add(grown, constant(TWO)));
}

/** e^x for x < 87, and exactly 0 below −80. */
// @inline
export function exp(x: v128): v128 {
  const floor = constant(EXP_FLOOR);
  const power = exp2Minus(f32x4.mul(f32x4.pmax(x, floor), constant(LOG2_E)), f32x4.splat(0));
  return v128.andnot(power, f32x4.lt(x, floor));
}

const SQRT_HALF = memory.data<f32>([0.70710678]);
const LN_2 = memory.data<f32>([0.69314718]);
/** 2·atanh(s) / s in powers of s². */
const LOG_SERIES = memory.data<f32>([2.0 / 7, 2.0 / 5, 2.0 / 3]);

/** ln x for a positive, normal x. */
// @inline
export function log(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, constant(SQRT_HALF)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23)); // in [√½, √2)
  const s = f32x4.div(f32x4.sub(mantissa, constant(ONE)), f32x4.add(mantissa, constant(ONE)));
  const square = f32x4.mul(s, s);
  let series = madd(constant(LOG_SERIES), square, constant(LOG_SERIES + 4));
  series = madd(series, square, constant(LOG_SERIES + 8));
  series = madd(series, square, constant(TWO));
  return madd(f32x4.convert_i32x4_s(exponent), constant(LN_2), f32x4.mul(series, s));
}

/** The largest lane, in every lane. */
// @inline
export function maxOfLanes(x: v128): v128 {
  const pairs = f32x4.pmax(x, v128.shuffle<f32>(x, x, 2, 3, 0, 1));
  return f32x4.pmax(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

/** The sum of the lanes, in every lane. */
// @inline
export function sumOfLanes(x: v128): v128 {
  const pairs = f32x4.add(x, v128.shuffle<f32>(x, x, 2, 3, 0, 1));
  return f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2));
}

/** Writes the columns of the 4 × 4 words a, b, c, d as rows. */
// prettier-ignore
// @inline
export function storeTransposed(out: usize, stride: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5), abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5), cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(out, v128.shuffle<f64>(abLow, cdLow, 0, 2));
  v128.store(out + stride, v128.shuffle<f64>(abLow, cdLow, 1, 3));
  v128.store(out + 2 * stride, v128.shuffle<f64>(abHigh, cdHigh, 0, 2));
  v128.store(out + 3 * stride, v128.shuffle<f64>(abHigh, cdHigh, 1, 3));
}
