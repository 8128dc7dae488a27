// The CRF's recursions over one sentence. A row has `width` f32 scores, of which the first `tags` are real
// and the rest impossible. Each row is shifted so that its best score is 0, and the shifts add up in f64.
import { constant, exp, HALF, log, maxOfLanes, ONE, sumOfLanes } from './math';
import { multiplyRow } from './product';

export const IMPOSSIBLE = memory.data<f32>([-1e30]);
const POSSIBLE = memory.data<f32>([-0.5e30]);
/** Both factors of a product of probabilities are raised by 2⁵⁷, which keeps it clear of subnormals. */
const RAISE = memory.data<f32>([2.0 ** 57]);
const LOWER = memory.data<f32>([2.0 ** -114]);
/** A raised sum under e⁻⁶⁰ may lack terms that `exp` flushed to 0. */
const TRUSTED = memory.data<f32>([1.8e8]);
const ZEROS = memory.data(1024, 16);
const PROBABILITIES = memory.data(1024, 16);
const SUFFIXES = memory.data(1024, 16);

// A *step* describes the transitions in one direction, as three arrays end to end:
// scores [tags from, width to]; their column maxima [width]; and exp(scores − maxima), raised, as panels.

/** Fills in a step after its scores. */
export function prepareStep(step: usize, tags: usize, width: usize): void {
  const size = width * 4;
  const maxima = step + tags * size;
  for (let at: usize = 0; at < size; at += 16) {
    let best = constant(IMPOSSIBLE);
    for (let from: usize = 0; from < tags; from++)
      best = f32x4.pmax(best, v128.load(step + from * size + at));
    v128.store(maxima + at, best);
    const panel = maxima + size + (at & ~31) * tags + (at & 16);
    for (let from: usize = 0; from < tags; from++) {
      const factor = exp(f32x4.sub(v128.load(step + from * size + at), best));
      v128.store(panel + from * 32, f32x4.mul(factor, constant(RAISE)));
    }
  }
}

/** out = a + b, less its best score, which is returned. A row with nothing possible stays so. */
export function addShifted(out: usize, a: usize, b: usize, size: usize): f64 {
  let best = constant(IMPOSSIBLE);
  for (let at: usize = 0; at < size; at += 16) {
    best = f32x4.pmax(best, f32x4.add(v128.load(a + at), v128.load(b + at)));
  }
  best = maxOfLanes(best);
  best = v128.and(best, f32x4.gt(best, constant(POSSIBLE)));
  for (let at: usize = 0; at < size; at += 16) {
    // Taking the shift from the larger term first keeps the smaller one's digits.
    const x = v128.load(a + at);
    const y = v128.load(b + at);
    const larger = f32x4.gt(f32x4.abs(x), f32x4.abs(y));
    const sum = f32x4.add(f32x4.sub(v128.bitselect(x, y, larger), best), v128.bitselect(y, x, larger));
    v128.store(out + at, f32x4.pmax(sum, constant(IMPOSSIBLE)));
  }
  return f32x4.extract_lane(best, 0);
}

/** out[to] = max over from of previous[from] + scores[from, to]. */
function maxProduct(out: usize, previous: usize, scores: usize, tags: usize, size: usize): void {
  const end = previous + tags * 4;
  for (let at: usize = 0; at < size; at += 32) {
    let low = constant(IMPOSSIBLE);
    let high = low;
    for (let from = previous, row = scores + at; from < end; from += 4, row += size) {
      const score = v128.load32_splat(from);
      low = f32x4.pmax(low, f32x4.add(score, v128.load(row)));
      high = f32x4.pmax(high, f32x4.add(score, v128.load(row, 16)));
    }
    v128.store(out + at, low);
    v128.store(out + at, high, 16);
  }
}

/** Four columns' log-sum-exp of previous[from] + scores[from, column], without leaving the log domain. */
function exactLogProduct(previous: usize, columns: usize, tags: usize, size: usize): v128 {
  let best = constant(IMPOSSIBLE);
  for (let from: usize = 0; from < tags; from++) {
    best = f32x4.pmax(
      best,
      f32x4.add(v128.load32_splat(previous + from * 4), v128.load(columns + from * size)),
    );
  }
  let sum = f32x4.splat(0);
  for (let from: usize = 0; from < tags; from++) {
    const score = f32x4.add(v128.load32_splat(previous + from * 4), v128.load(columns + from * size));
    sum = f32x4.add(sum, exp(f32x4.sub(score, best)));
  }
  return f32x4.add(best, log(f32x4.pmax(sum, constant(ONE))));
}

/** out[to] = log Σ exp(previous[from] + scores[from, to]): a matrix product, redone exactly where it underflows. */
function logProduct(out: usize, previous: usize, step: usize, tags: usize, size: usize): void {
  const maxima = step + tags * size;
  for (let at: usize = 0; at < size; at += 16) {
    v128.store(PROBABILITIES + at, f32x4.mul(exp(v128.load(previous + at)), constant(RAISE)));
  }
  multiplyRow<f32>(out, ZEROS, PROBABILITIES, maxima + size, 0, tags, 0, size);
  for (let at: usize = 0; at < size; at += 16) {
    const sum = v128.load(out + at);
    const best = v128.load(maxima + at);
    const doubtful = v128.and(f32x4.lt(sum, constant(TRUSTED)), f32x4.gt(best, constant(POSSIBLE)));
    if (v128.any_true(doubtful)) v128.store(out + at, exactLogProduct(previous, step + at, tags, size));
    else v128.store(out + at, f32x4.add(log(f32x4.mul(sum, constant(LOWER))), best));
  }
}

/**
 * Writes each position's prefix scores [length, width] and f64 shifts [length], and returns the total:
 * Viterbi and the best score if `maximise`, and else α and log Z.
 */
// prettier-ignore
export function prefixes(
  out: usize, shifts: usize, emissions: usize, length: usize,
  step: usize, start: usize, end: usize, tags: usize, width: usize, maximise: bool,
): f64 {
  const size = width * 4;
  let shift = addShifted(out, start, emissions, size);
  store<f64>(shifts, shift);
  for (let t: usize = 1; t < length; t++) {
    out += size;
    if (maximise) maxProduct(out, out - size, step, tags, size);
    else logProduct(out, out - size, step, tags, size);
    shift += addShifted(out, out, emissions + t * size, size);
    store<f64>(shifts + t * 8, shift);
  }
  shift += addShifted(SUFFIXES, out, end, size);
  let best = constant(IMPOSSIBLE);
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < size; at += 16) {
    best = f32x4.pmax(best, v128.load(SUFFIXES + at));
    sum = f32x4.add(sum, exp(v128.load(SUFFIXES + at)));
  }
  const total = f32x4.extract_lane(sumOfLanes(sum), 0);
  if (total == 0) return -1e30;
  return shift + f32x4.extract_lane(maximise ? maxOfLanes(best) : log(f32x4.splat(total)), 0);
}

/** Writes β [length, width] and its shifts. `step` has the transitions reversed. */
// prettier-ignore
export function suffixes(
  out: usize, shifts: usize, emissions: usize, length: usize, step: usize, end: usize, tags: usize, width: usize,
): void {
  const size = width * 4;
  let t = length - 1;
  let shift = addShifted(out + t * size, end, ZEROS, size);
  store<f64>(shifts + t * 8, shift);
  for (; t > 0; t--) {
    shift += addShifted(SUFFIXES, out + t * size, emissions + t * size, size);
    logProduct(out + (t - 1) * size, SUFFIXES, step, tags, size);
    store<f64>(shifts + (t - 1) * 8, shift);
  }
}

/** softmax(α + β) at each position; zeros where no path is allowed. */
export function marginals(out: usize, forward: usize, backward: usize, length: usize, width: usize): void {
  const size = width * 4;
  for (; length > 0; length--, out += size, forward += size, backward += size) {
    addShifted(out, forward, backward, size);
    let sum = f32x4.splat(0);
    for (let at: usize = 0; at < size; at += 16) {
      const weight = exp(v128.load(out + at));
      v128.store(out + at, weight);
      sum = f32x4.add(sum, weight);
    }
    sum = f32x4.pmax(sumOfLanes(sum), constant(HALF));
    for (let at: usize = 0; at < size; at += 16) v128.store(out + at, f32x4.div(v128.load(out + at), sum));
  }
}

/** The lowest tag that maximises a[tag] + b[tag]. */
function argmax(a: usize, b: usize, size: usize): usize {
  let best = constant(IMPOSSIBLE);
  for (let at: usize = 0; at < size; at += 16) {
    best = f32x4.pmax(best, f32x4.add(v128.load(a + at), v128.load(b + at)));
  }
  best = maxOfLanes(best);
  if (f32x4.extract_lane(best, 0) <= load<f32>(POSSIBLE)) return 0;
  for (let at: usize = 0; at < size; at += 16) {
    const lanes = i32x4.bitmask(f32x4.eq(f32x4.add(v128.load(a + at), v128.load(b + at)), best));
    if (lanes) return at / 4 + ctz(lanes);
  }
  return 0;
}

/** Writes the best path, u8 [length]. It finds only the back-pointers that it follows. `arrivals` is [to, from]. */
export function backtrace(
  path: usize,
  viterbi: usize,
  length: usize,
  arrivals: usize,
  end: usize,
  width: usize,
): void {
  const size = width * 4;
  for (let next = end; length > 0; length--) {
    const tag = argmax(viterbi + (length - 1) * size, next, size);
    store<u8>(path + length - 1, tag);
    next = arrivals + tag * size;
  }
}

/** Writes every back-pointer after the first position, u8 [length, tags]. */
export function backPointers(
  out: usize,
  viterbi: usize,
  length: usize,
  arrivals: usize,
  tags: usize,
  width: usize,
): void {
  const size = width * 4;
  for (let t: usize = 1; t < length; t++) {
    for (let tag: usize = 0; tag < tags; tag++) {
      store<u8>(out + t * tags + tag, argmax(viterbi + (t - 1) * size, arrivals + tag * size, size));
    }
  }
}

/** Adds a bias f32 [rows, tags], unless its address is 0, and makes the padding of each row impossible. */
export function addBias(scores: usize, bias: usize, rows: usize, tags: usize, width: usize): void {
  const impossible = load<f32>(IMPOSSIBLE);
  for (let row: usize = 0; row < rows; row++, scores += width * 4) {
    for (let tag: usize = 0; bias && tag < tags; tag++) {
      const sum = load<f32>(scores + tag * 4) + load<f32>(bias + (row * tags + tag) * 4);
      store<f32>(scores + tag * 4, max(sum, impossible));
    }
    for (let tag = tags; tag < width; tag++) store<f32>(scores + tag * 4, impossible);
  }
}
