// A kernel's weights as f32. int8-weights.wgsl offers the same names. A quad is four adjacent outputs.

alias Quad = vec4f;

@group(0) @binding(2) var<storage> weights: array<Quad, QUADS>;

fn widen(quad: Quad) -> vec4f {
  return quad;
}

/// Turns a sum over widened quads into the true one.
fn rescale(sum: vec4f, column: u32) -> vec4f {
  return sum;
}
