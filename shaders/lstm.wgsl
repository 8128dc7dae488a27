// The LSTM over time, after recurrent.wgsl. A unit's vec4 is (i, f, g, o).

@group(0) @binding(6) var<storage, read_write> cells: array<f32>;  // [positions, direction, unit]

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let tile = groupIndex(group, groups) * TILE;
  let direction = group.z;
  let end = min(steps.end, sentences[tile].length);
  begin(tile, direction, thread);

  for (var step = steps.first; step < end; step++) {
    var sums: Sums;
    if (step > 0) { sums = recurrentProduct(direction, thread); }

    for (var s = 0u; s < TILE; s++) {
      let sentence = sentences[tile + s];
      if (!isBusy(thread, sentence, step)) { break; }
      let position = positionOf(sentence, direction, step);
      let row = rowOf(position, direction);
      let rowBefore = rowOf(positionOf(sentence, direction, step - 1), direction);
      let gatesRow = rowOf(gateRows[position], direction);

      for (var u = 0u; u < OWNED; u++) {
        let unit = thread + u * OWNERS;
        let z = gates[gatesRow + unit] + rescale(sums[s][u], direction * UNITS + unit);
        let i = gate(z[0]);
        let f = gate(z[1]);
        let g = safeTanh(z[2]);
        let o = gate(z[3]);

        var cell = i * g;
        if (step > 0) { cell += f * cells[rowBefore + unit]; }
        let hidden = o * safeTanh(cell);

        if (TRAINING) { gates[gatesRow + unit] = vec4f(i, f, g, o); }
        cells[row + unit] = cell;
        outputs[row + unit] = hidden;
        planes[STATE][unit][s] = hidden;
      }
    }
  }
}
