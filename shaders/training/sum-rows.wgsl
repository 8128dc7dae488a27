// Adds up a matrix's rows into `parts` rows: part p takes rows p, p + parts, and so on, in order.
// A thread owns one vec4 of one part.

struct Shape { rows: u32, width: u32, parts: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> input: array<vec4f>;               // [rows, width]
@group(0) @binding(2) var<storage, read_write> output: array<vec4f>;  // [parts, width]

@compute @workgroup_size(FLAT)
fn main(thread: Thread) {
  let own = flatIndex(thread);
  let size = shape.parts * shape.width;
  if (own >= size) { return; }
  var sum = vec4f();
  for (var at = own; at < shape.rows * shape.width; at += size) { sum += input[at]; }
  output[own] = sum;
}
