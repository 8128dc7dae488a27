// Adds the caller's bias to the emissions, so that the recursions need not know about it.

@group(0) @binding(0) var<uniform> positions: u32;
@group(0) @binding(1) var<storage> bias: array<f32>;                // [positions, TAGS]
@group(0) @binding(2) var<storage> emissions: array<f32>;           // [positions, STRIDE]
@group(0) @binding(3) var<storage, read_write> biased: array<f32>;  // [positions, STRIDE]

@compute @workgroup_size(FLAT)
fn main(thread: Thread) {
  let cell = flatIndex(thread);
  if (cell >= positions * TAGS) { return; }
  let at = cell / TAGS * STRIDE + cell % TAGS;
  biased[at] = floored(emissions[at] + bias[cell]);
}
