// Back-propagation through time, after tile.wgsl. `steps` counts back from the tile's last step.
// It turns the gates' values (i, f, g, o) into the gradients of their inputs, in place.

@group(0) @binding(2) var<storage> weights: array<vec4f, DIRECTIONS * UNITS * UNITS>;  // [direction, unit, gate, from]
// These are all [positions, direction, unit].
@group(0) @binding(3) var<storage, read_write> gates: array<vec4f>;
@group(0) @binding(4) var<storage> cells: array<f32>;
@group(0) @binding(5) var<storage> outputs: array<f32>;
@group(0) @binding(6) var<storage, read_write> gradient: array<f32>;      // of h; once used, of the c before
@group(0) @binding(7) var<storage, read_write> hiddenBefore: array<f32>;  // for the weights' gradient

const QUADS = UNITS / 4;

/// The gates' gradients at the later step, and then what each gate passes back to each unit.
var<workgroup> state: array<array<array<f32, TILE>, UNITS>, 4>;

fn gateSlope(y: f32) -> f32 {
  if (GATE_SLOPE == 0) { return y * (1 - y); }
  return select(0.0, f32(GATE_SLOPE), y > 0 && y < 1);
}

/// state · weights, for one gate and four units a column: the forward product's shape and reads.
fn product(direction: u32, thread: u32) -> array<array<vec4f, OWNED>, TILE> {
  var sums: array<array<vec4f, OWNED>, TILE>;
  for (var k = 0u; k < UNITS; k++) {
    for (var u = 0u; u < OWNED; u++) { // unrolled
      let column = thread + u * OWNERS;
      let weight = weights[(direction * UNITS + k) * UNITS + column];
      let deltas = state[column / QUADS][k];
      for (var s = 0u; s < TILE; s++) { // unrolled
        sums[s][u] = fma(weight, vec4f(deltas[s]), sums[s][u]);
      }
    }
  }
  return sums;
}

/// Leaves in `state` what the step after `step` passes back through the weights.
fn passBack(tile: u32, direction: u32, step: u32, thread: u32) {
  for (var s = 0u; s < TILE; s++) {
    let sentence = sentences[tile + s];
    for (var unit = thread; unit < UNITS; unit += OWNERS) {
      var deltas = vec4f();
      if (step + 1 < sentence.length) { deltas = gates[rowOf(positionOf(sentence, direction, step + 1), direction) + unit]; }
      for (var gate = 0u; gate < 4; gate++) { // unrolled
        state[gate][unit][s] = deltas[gate];
      }
    }
  }
  workgroupBarrier();
  var sums = product(direction, thread);
  workgroupBarrier();
  for (var s = 0u; s < TILE; s++) {
    for (var u = 0u; u < OWNED; u++) {
      let column = thread + u * OWNERS;
      for (var j = 0u; j < 4; j++) { // unrolled
        state[column / QUADS][column % QUADS * 4 + j][s] = sums[s][u][j];
      }
    }
  }
  workgroupBarrier();
}

@compute @workgroup_size(OWNERS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let tile = groupIndex(group, groups) * TILE;
  let direction = group.z;
  let longest = sentences[tile].length;

  for (var back = steps.first; back < min(steps.end, longest); back++) {
    let step = longest - 1 - back;
    passBack(tile, direction, step, thread);

    for (var s = 0u; s < TILE; s++) {
      let sentence = sentences[tile + s];
      if (step >= sentence.length) { break; }
      let row = rowOf(positionOf(sentence, direction, step), direction);
      let rowBefore = rowOf(positionOf(sentence, direction, step - 1), direction);
      let rowAfter = rowOf(positionOf(sentence, direction, step + 1), direction);

      for (var unit = thread; unit < UNITS; unit += OWNERS) {
        let values = gates[row + unit];
        let i = values[0];
        let f = values[1];
        let g = values[2];
        let o = values[3];
        let squashed = safeTanh(cells[row + unit]);
        var cellBefore = 0.0;
        var before = 0.0;
        if (step > 0) {
          cellBefore = cells[rowBefore + unit];
          before = outputs[rowBefore + unit];
        }

        let dHidden = gradient[row + unit] + state[0][unit][s] + state[1][unit][s] + state[2][unit][s] + state[3][unit][s];
        var dCell = dHidden * o * (1 - squashed * squashed);
        if (step + 1 < sentence.length) { dCell += gradient[rowAfter + unit]; }

        gates[row + unit] = vec4f(
          dCell * g * gateSlope(i),
          dCell * cellBefore * gateSlope(f),
          dCell * i * (1 - g * g),
          dHidden * squashed * gateSlope(o),
        );
        gradient[row + unit] = dCell * f;
        hiddenBefore[row + unit] = before;
      }
    }
  }
}
