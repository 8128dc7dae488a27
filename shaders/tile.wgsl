// What the recurrent kernels share. A workgroup owns one direction (z) of a tile of TILE sentences
// and loops over time. Each of its first OWNERS threads owns OWNED units, OWNERS apart, for the whole tile.

@group(0) @binding(0) var<uniform> steps: Slice;
@group(0) @binding(1) var<storage> sentences: array<Range>;  // longest first; empty ones fill the last tile

const OWNERS = UNITS / OWNED;

fn positionOf(sentence: Range, direction: u32, step: u32) -> u32 {
  return sentence.first + select(step, sentence.length - 1 - step, direction == 1);
}

/// Where unit 0 lies in a tensor of [positions, direction, unit].
fn rowOf(position: u32, direction: u32) -> u32 {
  return (position * DIRECTIONS + direction) * UNITS;
}
