// What the LSTM and the GRU share, after tile.wgsl and their weights [direction, from, unit].
// A unit's gates are one quad, and each weight is read once for all the tile's sentences.
// SPLIT teams of threads share a product: each sums over SPAN of the state, and the first adds up.

@group(0) @binding(3) var<storage, read_write> gates: array<vec4f>;  // [rows, direction, unit] x·W + b
@group(0) @binding(4) var<storage> gateRows: array<u32>;             // [positions] itself, or its token's id
@group(0) @binding(5) var<storage, read_write> outputs: array<f32>;  // [positions, direction, unit]

const THREADS = OWNERS * SPLIT;
const SPAN = UNITS / SPLIT;

alias Sums = array<array<vec4f, OWNED>, TILE>;

/// Plane STATE is the tile's hidden state. Then each team but the first has four planes for its sums.
var<workgroup> planes: array<array<array<f32, TILE>, UNITS>, 4 * SPLIT - 3>;
const STATE = 0;

/// The first RESIDENT rows of a thread's weights stay in its registers from step to step.
var<private> resident: array<array<Quad, OWNED>, max(RESIDENT, 1)>;

/// GATE_SLOPE is that of a hard sigmoid, or 0 for the smooth one.
fn gate(x: f32) -> f32 {
  if (GATE_SLOPE == 0) { return sigmoid(x); }
  return saturate(x * f32(GATE_SLOPE) + 0.5);
}

fn teamOf(thread: u32) -> u32 {
  if (SPLIT == 1) { return 0; }
  return thread / OWNERS;
}

/// Whether a thread has cells of this sentence to finish.
fn isBusy(thread: u32, sentence: Range, step: u32) -> bool {
  return thread < OWNERS && step < sentence.length;
}

fn firstWeight(direction: u32, thread: u32) -> u32 {
  return (direction * UNITS + teamOf(thread) * SPAN) * UNITS + thread % OWNERS;
}

/// A team's share of state · weights, for a thread's units.
fn partialProduct(direction: u32, thread: u32) -> Sums {
  var sums: Sums;
  let firstRow = teamOf(thread) * SPAN;
  for (var k = 0u; k < RESIDENT; k++) { // unrolled
    let hidden = planes[STATE][firstRow + k];
    for (var u = 0u; u < OWNED; u++) { // unrolled
      let weight = widen(resident[k][u]);
      for (var s = 0u; s < TILE; s++) { // unrolled
        sums[s][u] = fma(weight, vec4f(hidden[s]), sums[s][u]);
      }
    }
  }
  let first = firstWeight(direction, thread);
  for (var k = RESIDENT; k < SPAN; k++) {
    let hidden = planes[STATE][firstRow + k];
    for (var u = 0u; u < OWNED; u++) { // unrolled
      let weight = widen(weights[first + k * UNITS + u * OWNERS]);
      for (var s = 0u; s < TILE; s++) { // unrolled
        sums[s][u] = fma(weight, vec4f(hidden[s]), sums[s][u]);
      }
    }
  }
  return sums;
}

/// state · weights for an owner's units, still to be rescaled. The state may change once it returns.
fn recurrentProduct(direction: u32, thread: u32) -> Sums {
  workgroupBarrier();
  var sums = partialProduct(direction, thread);
  if (SPLIT > 1 && thread >= OWNERS) {
    for (var s = 0u; s < TILE; s++) { // unrolled
      for (var u = 0u; u < OWNED; u++) { // unrolled
        for (var j = 0u; j < 4; j++) { // unrolled
          planes[4 * teamOf(thread) - 3 + j][thread % OWNERS + u * OWNERS][s] = sums[s][u][j];
        }
      }
    }
  }
  workgroupBarrier();
  for (var plane = 1u; plane < 4 * SPLIT - 3 && thread < OWNERS; plane += 4) {
    for (var s = 0u; s < TILE; s++) { // unrolled
      for (var u = 0u; u < OWNED; u++) { // unrolled
        for (var j = 0u; j < 4; j++) { // unrolled
          sums[s][u][j] += planes[plane + j][thread + u * OWNERS][s];
        }
      }
    }
  }
  return sums;
}

/// Loads the resident weights, and takes the state over from the dispatch that did the steps before.
/// At step 0 it is already zero.
fn begin(tile: u32, direction: u32, thread: u32) {
  let first = firstWeight(direction, thread);
  for (var k = 0u; k < RESIDENT; k++) {
    for (var u = 0u; u < OWNED; u++) { resident[k][u] = weights[first + k * UNITS + u * OWNERS]; }
  }
  for (var s = 0u; s < TILE; s++) {
    let sentence = sentences[tile + s];
    if (steps.first == 0 || steps.first >= sentence.length) { break; }
    for (var unit = thread; unit < UNITS; unit += THREADS) {
      planes[STATE][unit][s] = outputs[rowOf(positionOf(sentence, direction, steps.first - 1), direction) + unit];
    }
  }
}
