// Writes each token's rotated key and its value to its slot of the cache. One workgroup a token.

@group(0) @binding(5) var<storage, read_write> keys: array<vec4f>; // [slot, KV_HEADS, HEAD_QUADS]
@group(0) @binding(6) var<storage, read_write> values: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let query = queries.list[group.x];
  let base = slotAt(query, query.position) * KV_HEADS * HEAD_QUADS;
  for (var at = thread; at < KV_HEADS * HEAD_QUADS; at += THREADS) {
    let head = HEADS + at / HEAD_QUADS;
    keys[base + at] = headQuad(query.row, head, at % HEAD_QUADS, true);
    values[base + at] = headQuad(query.row, head + KV_HEADS, at % HEAD_QUADS, false);
  }
}
