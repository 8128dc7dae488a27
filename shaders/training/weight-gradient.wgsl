// gradient += inputᵀ · outputGradient, for each of BLOCKS matrices whose columns lie side by side.
// The rows are dealt out among parts, each with a gradient of its own. A thread keeps 8 inputs × 4 outputs
// in registers, and goes through its part's rows in order. INPUTS and OUTPUTS count vec4s.

struct Rows { first: u32, end: u32, parts: u32 }

@group(0) @binding(0) var<uniform> rows: Rows;
@group(0) @binding(1) var<storage> input: array<vec4f>;                 // [rows, BLOCKS, INPUTS]
@group(0) @binding(2) var<storage> outputGradient: array<vec4f>;        // [rows, BLOCKS, OUTPUTS]
@group(0) @binding(3) var<storage, read_write> gradient: array<vec4f>;  // [parts, BLOCKS, 4 × INPUTS, OUTPUTS]

const PAIRS = (INPUTS + 1) / 2;

/// `block` counts through the blocks of every part.
fn product(block: u32, k: u32, column: u32) -> array<vec4f, 8> {
  var sums: array<vec4f, 8>;
  for (var row = rows.first * BLOCKS + block; row < rows.end * BLOCKS; row += rows.parts * BLOCKS) {
    let delta = outputGradient[row * OUTPUTS + column];
    for (var i = 0u; i < 2; i++) { // unrolled
      let x = input[row * INPUTS + min(k + i, INPUTS - 1)];
      for (var j = 0u; j < 4; j++) { // unrolled
        sums[4 * i + j] = fma(delta, vec4f(x[j]), sums[4 * i + j]);
      }
    }
  }
  return sums;
}

@compute @workgroup_size(FLAT)
fn main(thread: Thread) {
  let column = flatIndex(thread) % OUTPUTS;
  let k = flatIndex(thread) / OUTPUTS % PAIRS * 2;
  let block = flatIndex(thread) / OUTPUTS / PAIRS;
  if (block >= rows.parts * BLOCKS) { return; }

  var sums = product(block, k, column);
  for (var i = 0u; i < 4 * min(2, INPUTS - k); i++) {
    gradient[(4 * (block * INPUTS + k) + i) * OUTPUTS + column] += sums[i];
  }
}
