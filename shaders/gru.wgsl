// The GRU over time, after recurrent.wgsl. A unit's vec4 is (r, z, n, the candidate's own bias).
//   n = tanh(x·Wn + r ∘ (h·Un + bias)), or with RESET_BEFORE, tanh(x·Wn + (r ∘ h)·Un)
//   h = (1 − z) ∘ n + z ∘ h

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
    var sums = recurrentProduct(direction, thread);

    // From here a unit's vec4 is (z, x·Wn, r ∘ (h·Un + bias), the old h).
    for (var s = 0u; s < TILE; s++) {
      let sentence = sentences[tile + s];
      if (!isBusy(thread, sentence, step)) { break; }
      let gatesRow = rowOf(gateRows[positionOf(sentence, direction, step)], direction);
      for (var u = 0u; u < OWNED; u++) {
        let unit = thread + u * OWNERS;
        let x = gates[gatesRow + unit];
        let product = rescale(sums[s][u], direction * UNITS + unit);
        let r = gate(x[0] + product[0]);
        let z = gate(x[1] + product[1]);
        sums[s][u] = vec4f(z, x[2], r * (product[2] + x[3]), planes[STATE][unit][s]);
        if (RESET_BEFORE) { planes[STATE][unit][s] *= r; }
      }
    }

    var resetSums: Sums;
    if (RESET_BEFORE) { resetSums = recurrentProduct(direction, thread); }

    for (var s = 0u; s < TILE; s++) {
      let sentence = sentences[tile + s];
      if (!isBusy(thread, sentence, step)) { break; }
      let row = rowOf(positionOf(sentence, direction, step), direction);
      for (var u = 0u; u < OWNED; u++) {
        let unit = thread + u * OWNERS;
        let parts = sums[s][u];
        let z = parts[0];
        let afterReset = rescale(resetSums[s][u], direction * UNITS + unit)[2];
        let n = safeTanh(parts[1] + select(parts[2], afterReset, RESET_BEFORE));
        let hidden = (1 - z) * n + z * parts[3];
        outputs[row + unit] = hidden;
        planes[STATE][unit][s] = hidden;
      }
    }
  }
}
