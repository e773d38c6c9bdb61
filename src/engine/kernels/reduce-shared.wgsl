// The sum or maximum of one value from each of THREADS threads, by halving. Cost: log2(THREADS) barriers.

var<workgroup> partials: array<f32, THREADS>;

fn reduce(value: f32, thread: u32, maximum: bool) -> f32 {
  partials[thread] = value;
  for (var half = THREADS / 2; half > 0; half /= 2) {
    workgroupBarrier();
    if (thread < half) {
      let other = partials[thread + half];
      partials[thread] = select(partials[thread] + other, max(partials[thread], other), maximum);
    }
  }
  return workgroupUniformLoad(&partials[0]);
}
