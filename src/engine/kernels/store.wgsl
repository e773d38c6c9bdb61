// Writes each token's rotated key and its value to its slot of the cache. One workgroup a token.

@group(0) @binding(6) var<storage, read_write> keys: array<vec4f>; // [slot, KV_HEADS, HEAD_QUADS]
@group(0) @binding(7) var<storage, read_write> values: array<vec4f>;

fn valueQuad(row: u32, head: u32, quad: u32) -> vec4f {
  var result = vec4f(0);
  for (var lane = 0u; lane < 4; lane++) { // unrolled
    if (4 * quad + lane < HEAD_SIZE) {
      result[lane] = headElement(row, head, 4 * quad + lane);
    }
  }
  return result;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let query = queries.list[group.x];
  let base = slotAt(query, query.position) * KV_HEADS * HEAD_QUADS;
  for (var at = thread; at < KV_HEADS * HEAD_QUADS; at += THREADS) {
    let head = HEADS + at / HEAD_QUADS;
    keys[base + at] = rotatedQuad(query.row, head, at % HEAD_QUADS, headScale(query.row, head));
    values[base + at] = valueQuad(query.row, head + KV_HEADS, at % HEAD_QUADS);
  }
}
