// Attention of tree nodes to their ancestors, with an online softmax that starts from the head's sink.
//
// A workgroup takes TOKENS queries and one key/value head; a thread takes one query head. The ancestors that the
// queries have in common pass through workgroup memory, KEYS at a time, and are read once for the whole tile. Each
// thread then reads the rest of its own branch. Keys are always taken in order of position, so no result depends
// on the tile. Cost: 4 · HEAD_SIZE operations for each head and visible key.

@group(0) @binding(6) var<storage> keys: array<vec4f>; // [slot, KV_HEADS, HEAD_QUADS]
@group(0) @binding(7) var<storage> values: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> output: array<f32>; // [query, OUTPUT_STRIDE]

const GROUP = HEADS / KV_HEADS;

var<workgroup> stagedKeys: array<vec4f, KEYS * HEAD_QUADS>;
var<workgroup> stagedValues: array<vec4f, KEYS * HEAD_QUADS>;

var<private> queryHead: array<vec4f, HEAD_QUADS>;
var<private> accumulator: array<vec4f, HEAD_QUADS>;
var<private> peak: f32;
var<private> mass: f32;

fn attend(base: u32, staged: bool) {
  var products = vec4f(0);
  for (var quad = 0u; quad < HEAD_QUADS; quad++) { // unrolled
    var key: vec4f;
    if (staged) { key = stagedKeys[base + quad]; } else { key = keys[base + quad]; }
    products = fma(queryHead[quad], key, products);
  }
  let score = (products.x + products.y) + (products.z + products.w);
  if (score > peak) {
    let shrink = exp(peak - score);
    peak = score;
    mass *= shrink;
    for (var quad = 0u; quad < HEAD_QUADS; quad++) { // unrolled
      accumulator[quad] *= shrink;
    }
  }
  let weight = exp(score - peak);
  mass += weight;
  for (var quad = 0u; quad < HEAD_QUADS; quad++) { // unrolled
    var value: vec4f;
    if (staged) { value = stagedValues[base + quad]; } else { value = values[base + quad]; }
    accumulator[quad] = fma(vec4f(weight), value, accumulator[quad]);
  }
}

fn firstVisible(query: Query) -> u32 {
  return query.position + 1 - min(query.position + 1, layer.window);
}

@compute @workgroup_size(TOKENS * GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let tile = layer.firstTile + group.x;
  let last = min((tile + 1) * TOKENS, queries.count) - 1;
  let lead = queries.list[last];
  var sharedStart = lead.sharedEnd;
  for (var index = tile * TOKENS; index <= last; index++) {
    let other = queries.list[index];
    if (firstVisible(other) < other.sharedEnd) {
      sharedStart = min(sharedStart, firstVisible(other));
    }
  }

  let index = tile * TOKENS + thread / GROUP;
  let query = queries.list[min(index, last)];
  let head = group.y * GROUP + thread % GROUP;
  let first = firstVisible(query);
  let scale = headScale(query.row, head);
  for (var quad = 0u; quad < HEAD_QUADS; quad++) { // unrolled
    queryHead[quad] = rotatedQuad(query.row, head, quad, scale) * SCORE_SCALE;
  }
  peak = headWeights[head];
  mass = 1;

  for (var start = sharedStart; start < lead.sharedEnd; start += KEYS) {
    let count = min(KEYS, lead.sharedEnd - start);
    workgroupBarrier();
    for (var at = thread; at < count * HEAD_QUADS; at += TOKENS * GROUP) {
      let source = (slotAt(lead, start + at / HEAD_QUADS) * KV_HEADS + group.y) * HEAD_QUADS + at % HEAD_QUADS;
      stagedKeys[at] = keys[source];
      stagedValues[at] = values[source];
    }
    workgroupBarrier();
    for (var key = 0u; key < count; key++) {
      if (index <= last && start + key >= first && start + key < query.sharedEnd) {
        attend(key * HEAD_QUADS, true);
      }
    }
  }
  if (index > last) {
    return;
  }
  for (var position = max(first, query.sharedEnd); position <= query.position; position++) {
    attend((slotAt(query, position) * KV_HEADS + group.y) * HEAD_QUADS, false);
  }

  for (var at = 0u; at < HEAD_SIZE; at++) { // unrolled
    output[index * OUTPUT_STRIDE + head * HEAD_SIZE + at] = accumulator[at / 4][at % 4] / mass;
  }
}
