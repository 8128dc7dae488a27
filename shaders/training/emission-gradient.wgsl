// The loss's gradient at an emission is its marginal minus its marginal among the allowed paths.
// A hold adds the marginal minus its target's part of the probability that the held cells share.
// A thread owns a tag of a sentence. The gradient elsewhere is already zero.

struct Batch { sentences: u32, scale: f32, holdWeight: f32 }

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> sentences: array<Range>;
@group(0) @binding(2) var<storage> marginals: array<f32>;             // [positions, TAGS]
@group(0) @binding(3) var<storage> allowedMarginals: array<f32>;      // [positions, TAGS]
@group(0) @binding(4) var<storage> targets: array<f32>;               // [positions, TAGS] negative where not held
@group(0) @binding(5) var<storage, read_write> gradient: array<f32>;  // [positions, STRIDE]

fn pull(position: u32, tag: u32) -> f32 {
  let row = position * TAGS;
  if (batch.holdWeight == 0 || targets[row + tag] < 0) { return 0; }
  var held = 0.0;
  for (var cell = row; cell < row + TAGS; cell++) { held += select(0.0, marginals[cell], targets[cell] >= 0); }
  return batch.holdWeight * (marginals[row + tag] - targets[row + tag] * held);
}

@compute @workgroup_size(FLAT)
fn main(thread: Thread) {
  let index = flatIndex(thread) / TAGS;
  let tag = flatIndex(thread) % TAGS;
  if (index >= batch.sentences) { return; }

  let sentence = sentences[index];
  for (var position = sentence.first; position < sentence.first + sentence.length; position++) {
    let cell = position * TAGS + tag;
    gradient[position * STRIDE + tag] = batch.scale * (marginals[cell] - allowedMarginals[cell] + pull(position, tag));
  }
}
