// δ[t, tag] = max over i of (δ[t − 1, i] + transitions[i, tag]) + emissions[t, tag].
// A workgroup owns a sentence and a thread owns a tag. Each step subtracts the highest score of the
// step before and notes it in `shifts`, which the CPU adds up in f64. The dispatch that ends a sentence
// also traces its best path.

@group(0) @binding(0) var<uniform> steps: Slice;
@group(0) @binding(1) var<storage> sentences: array<Range>;
@group(0) @binding(2) var<storage> emissions: array<f32>;                 // [positions, STRIDE]
@group(0) @binding(3) var<storage> crf: Crf;
@group(0) @binding(4) var<storage, read_write> scores: array<f32>;        // [positions, TAGS]
@group(0) @binding(5) var<storage, read_write> shifts: array<f32>;        // [positions]
@group(0) @binding(6) var<storage, read_write> backPointers: array<u32>;  // [positions, TAGS]
@group(0) @binding(7) var<storage, read_write> path: array<u32>;          // [positions]
@group(0) @binding(8) var<storage, read_write> totals: array<f32>;        // [sentences] without the shifts

var<workgroup> previous: array<f32, TAGS>;

/// Picks the best last tag and follows the back-pointers from it. Gives the path's score.
fn backtrace(sentence: Range) -> f32 {
  let last = sentence.first + sentence.length - 1;
  var best = IMPOSSIBLE;
  var tag = 0u;
  for (var i = 0u; i < TAGS; i++) {
    let candidate = scores[last * TAGS + i] + crf.end[i];
    tag = select(tag, i, candidate > best);
    best = max(best, candidate);
  }
  for (var back = 0u; back < sentence.length; back++) {
    path[last - back] = tag;
    tag = backPointers[(last - back) * TAGS + tag];
  }
  return best;
}

@compute @workgroup_size(TAGS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) tag: u32,
) {
  let sentence = sentences[groupIndex(group, groups)];
  let end = min(steps.end, sentence.length);
  var score = 0.0;
  if (steps.first > 0 && steps.first < end) { score = scores[(sentence.first + steps.first - 1) * TAGS + tag]; }

  for (var step = steps.first; step < end; step++) {
    workgroupBarrier();
    previous[tag] = score;
    workgroupBarrier();

    var best = crf.start[tag];
    var bestTag = 0u;
    var peak = IMPOSSIBLE;
    if (step > 0) {
      best = IMPOSSIBLE;
      for (var i = 0u; i < TAGS; i++) {
        let prefix = previous[i];
        let candidate = prefix + crf.transitions[i * TAGS + tag];
        bestTag = select(bestTag, i, candidate > best);
        best = max(best, candidate);
        peak = max(peak, prefix);
      }
    }

    let position = sentence.first + step;
    score = floored(best - shiftFor(peak) + emissions[position * STRIDE + tag]);
    scores[position * TAGS + tag] = score;
    backPointers[position * TAGS + tag] = bestTag;
    if (tag == 0) { shifts[position] = shiftFor(peak); }
  }

  storageBarrier();
  if (tag == 0 && steps.first < end && end == sentence.length) { totals[groupIndex(group, groups)] = backtrace(sentence); }
}
