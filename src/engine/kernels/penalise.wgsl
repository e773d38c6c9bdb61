// Applies the repetition penalty in place, once to each listed logit. One thread an entry.

struct Repeats {
  count: u32,
  penalty: f32,
  places: array<u32>, // distinct offsets into the logits
}

@group(0) @binding(0) var<storage> repeats: Repeats;
@group(0) @binding(1) var<storage, read_write> logits: array<f32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < repeats.count) {
    let logit = logits[repeats.places[id.x]];
    logits[repeats.places[id.x]] = select(logit * repeats.penalty, logit / repeats.penalty, logit > 0);
  }
}
