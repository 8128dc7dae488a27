// output = activation(input · weights + bias), after the weights [4 × INPUTS, OUTPUTS].
// A thread keeps ROWS × 4 sums in registers. Its neighbours own the next columns, so they read
// adjacent weights and the same inputs. INPUTS and OUTPUTS count vec4s; the padding after
// WIDTH numbers stays zero. With LOOKS_UP, each row's id picks its bias.

@group(0) @binding(0) var<uniform> rows: Slice;
@group(0) @binding(1) var<storage> input: array<vec4f>;               // [rows, INPUTS]
@group(0) @binding(3) var<storage> bias: array<vec4f>;                // [1 or ids, OUTPUTS]
@group(0) @binding(4) var<storage> ids: array<u32>;                   // [rows]
@group(0) @binding(5) var<storage, read_write> output: array<vec4f>;  // [rows, OUTPUTS]

/// ACTIVATION is an index into DENSE_ACTIVATIONS.
fn activate(x: vec4f) -> vec4f {
  if (ACTIVATION == 1) { return vec4f(safeTanh(x.x), safeTanh(x.y), safeTanh(x.z), safeTanh(x.w)); }
  if (ACTIVATION == 2) { return max(x, vec4f()); }
  if (ACTIVATION == 3) { return vec4f(sigmoid(x.x), sigmoid(x.y), sigmoid(x.z), sigmoid(x.w)); }
  return x;
}

fn product(firstRow: u32, column: u32) -> array<vec4f, ROWS> {
  var sums: array<vec4f, ROWS>;
  let lastRow = rows.end - 1;
  for (var k = 0u; k < INPUTS; k++) {
    let at = 4 * k * OUTPUTS + column;
    let block = mat4x4f(
      widen(weights[at]),
      widen(weights[at + OUTPUTS]),
      widen(weights[at + 2 * OUTPUTS]),
      widen(weights[at + 3 * OUTPUTS]),
    );
    for (var r = 0u; r < ROWS; r++) { // unrolled
      sums[r] += block * input[min(firstRow + r, lastRow) * INPUTS + k];
    }
  }
  return sums;
}

@compute @workgroup_size(FLAT)
fn main(thread: Thread) {
  let firstRow = rows.first + flatIndex(thread) / OUTPUTS * ROWS;
  let column = flatIndex(thread) % OUTPUTS;
  if (firstRow >= rows.end) { return; }

  let isReal = 4 * column + vec4u(0, 1, 2, 3) < vec4u(WIDTH);
  var sums = product(firstRow, column);
  for (var r = 0u; r < min(ROWS, rows.end - firstRow); r++) {
    var id = 0u;
    if (LOOKS_UP) { id = ids[firstRow + r]; }
    let sum = rescale(sums[r], column) + bias[id * OUTPUTS + column];
    output[(firstRow + r) * OUTPUTS + column] = select(vec4f(), activate(sum), isReal);
  }
}
