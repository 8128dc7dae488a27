// A kernel's weights as int8, four to a word, with a scale for each output. See float-weights.wgsl.

alias Quad = u32;

/// QUADS quads, and then the bits of the scales.
@group(0) @binding(2) var<storage> weights: array<u32, QUADS + SCALES>;

/// Each byte plus 128 goes into the low bits of 2²³, since many GPUs convert integers at a fraction of their full rate.
fn widen(quad: Quad) -> vec4f {
  let bytes = (vec4u(quad) >> vec4u(0, 8, 16, 24)) & vec4u(0xff);
  return bitcast<vec4f>(bytes ^ vec4u(0x4b000080)) - (0x800000 + 128);
}

fn rescale(sum: vec4f, column: u32) -> vec4f {
  let at = QUADS + 4 * column;
  return sum * bitcast<vec4f>(vec4u(weights[at], weights[at + 1], weights[at + 2], weights[at + 3]));
}
