// α[t, tag] = log Σ exp(α[t − 1, i] + transitions[i, tag]) + emissions[t, tag].
// β is the same recursion from the other end, over the reversed CRF, and leaves out each cell's own
// emission. The two run side by side: z is 0 for α and 1 for β. Threads and shifts are as in viterbi.wgsl.

@group(0) @binding(0) var<uniform> steps: Slice;
@group(0) @binding(1) var<storage> sentences: array<Range>;
@group(0) @binding(2) var<storage> emissions: array<f32>;                // [positions, STRIDE]
@group(0) @binding(3) var<storage> crf: Crf;
@group(0) @binding(4) var<storage> reversedCrf: Crf;
@group(0) @binding(5) var<storage, read_write> alpha: array<f32>;        // [positions, TAGS]
@group(0) @binding(6) var<storage, read_write> alphaShifts: array<f32>;  // [positions]
@group(0) @binding(7) var<storage, read_write> beta: array<f32>;         // [positions, TAGS]
@group(0) @binding(8) var<storage, read_write> betaShifts: array<f32>;   // [positions]

/// The scores of the step before, with their emissions.
var<workgroup> previous: array<f32, TAGS>;

fn transition(backward: bool, i: u32, tag: u32) -> f32 {
  if (backward) { return reversedCrf.transitions[i * TAGS + tag]; }
  return crf.transitions[i * TAGS + tag];
}

@compute @workgroup_size(TAGS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) tag: u32,
) {
  let sentence = sentences[groupIndex(group, groups)];
  let backward = group.z == 1;
  let end = min(steps.end, sentence.length);

  for (var step = steps.first; step < end; step++) {
    let position = sentence.first + select(step, sentence.length - 1 - step, backward);
    var score = select(crf.start[tag], reversedCrf.start[tag], backward);
    var peak = IMPOSSIBLE;

    if (step > 0) {
      workgroupBarrier();
      if (backward) {
        previous[tag] = floored(beta[(position + 1) * TAGS + tag] + emissions[(position + 1) * STRIDE + tag]);
      } else {
        previous[tag] = alpha[(position - 1) * TAGS + tag];
      }
      workgroupBarrier();

      var highest = 2 * IMPOSSIBLE;
      for (var i = 0u; i < TAGS; i++) {
        let prefix = previous[i];
        highest = max(highest, prefix + transition(backward, i, tag));
        peak = max(peak, prefix);
      }
      var sum = 0.0;
      for (var i = 0u; i < TAGS; i++) { sum += share(previous[i] + transition(backward, i, tag), highest); }
      score = highest - shiftFor(peak) + log(sum);
    }

    if (backward) {
      beta[position * TAGS + tag] = floored(score);
      if (tag == 0) { betaShifts[position] = shiftFor(peak); }
    } else {
      alpha[position * TAGS + tag] = floored(score + emissions[position * STRIDE + tag]);
      if (tag == 0) { alphaShifts[position] = shiftFor(peak); }
    }
  }
}
