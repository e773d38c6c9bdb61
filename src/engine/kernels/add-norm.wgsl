// Adds a block's result to the residual stream, and writes the RMS norm that the next block reads.
// After attention there is one term, for the rows that the queries name. After the feed-forward block there is one,
// or TERMS weighted ones from experts. With no terms it is a plain norm.
// One workgroup a token. Cost: one read of each operand.

@group(0) @binding(0) var<storage> queries: Queries;
@group(0) @binding(1) var<storage> residual: array<vec4f>; // [row, HIDDEN]
@group(0) @binding(2) var<storage> terms: array<vec4f>; // [token, TERMS, TERM_STRIDE]
@group(0) @binding(3) var<storage> shares: array<f32>; // [token, TERMS]
@group(0) @binding(4) var<storage> gain: array<vec4f>; // [HIDDEN]
@group(0) @binding(5) var<storage, read_write> updated: array<vec4f>; // [token, HIDDEN]
@group(0) @binding(6) var<storage, read_write> normed: array<vec4f>; // [token, HIDDEN]

const QUADS = HIDDEN / 4;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let token = group.x;
  let row = select(queries.list[token].row, token, AFTER_FEED_FORWARD);
  var squares = 0.0;
  for (var quad = thread; quad < QUADS; quad += THREADS) {
    var value = residual[row * QUADS + quad];
    for (var term = token * TERMS; term < (token + 1) * TERMS; term++) {
      value += select(1, shares[term], WEIGHTED) * terms[term * (TERM_STRIDE / 4) + quad];
    }
    updated[token * QUADS + quad] = value;
    squares += dot(value, value);
  }
  let scale = normScale(reduce(squares, thread, false), HIDDEN, EPSILON);
  for (var quad = thread; quad < QUADS; quad += THREADS) {
    normed[token * QUADS + quad] = updated[token * QUADS + quad] * scale * gain[quad];
  }
}
