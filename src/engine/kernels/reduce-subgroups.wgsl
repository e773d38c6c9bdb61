// The sum or maximum of one value from each of THREADS threads, by subgroup operations. Cost: three barriers.
// Lanes are counted, not taken from thread numbers: WebGPU does not say which threads share a subgroup.

enable subgroups;

var<workgroup> partials: array<f32, THREADS>;
var<workgroup> reduced: f32;

fn reduce(value: f32, thread: u32, maximum: bool) -> f32 {
  partials[thread] = value;
  workgroupBarrier();
  let lanes = subgroupAdd(1u);
  var own = select(0, value, maximum);
  for (var at = subgroupExclusiveAdd(1u); at < THREADS; at += lanes) {
    own = select(own + partials[at], max(own, partials[at]), maximum);
  }
  let whole = select(subgroupAdd(own), subgroupMax(own), maximum);
  if (thread == 0) {
    reduced = whole;
  }
  return workgroupUniformLoad(&reduced);
}
