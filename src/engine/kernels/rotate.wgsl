// Reads the heads of a token's projections, padded with zeros to a multiple of four.

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<storage> queries: Queries;
@group(0) @binding(2) var<storage> table: array<u32>;
@group(0) @binding(3) var<storage> projected: array<f32>; // [row, PROJECTED_STRIDE]: queries, keys, values
@group(0) @binding(4) var<storage> rotary: array<vec2f>; // [row, HEAD_SIZE / 2]: cosine, sine
// [HEADS] of sinks, then the [HEAD_SIZE] gains of the queries' norm and of the keys'.
@group(0) @binding(5) var<storage> headWeights: array<f32>;

const HALF = HEAD_SIZE / 2;

fn slotAt(query: Query, position: u32) -> u32 {
  return table[query.path + SLOTS_PER_TOKEN * position + layer.sliding];
}

fn headElement(row: u32, head: u32, at: u32) -> f32 {
  return projected[row * PROJECTED_STRIDE + head * HEAD_SIZE + at];
}

// The scale of the RMS norm that Qwen3 gives each query and key head. It is 1 in other models.
fn headScale(row: u32, head: u32) -> f32 {
  if (!HEAD_NORM) {
    return 1;
  }
  var squares = 0.0;
  for (var at = 0u; at < HEAD_SIZE; at++) {
    squares += headElement(row, head, at) * headElement(row, head, at);
  }
  return normScale(squares, HEAD_SIZE, EPSILON);
}

fn normedElement(row: u32, head: u32, at: u32, scale: f32) -> f32 {
  if (!HEAD_NORM) {
    return headElement(row, head, at);
  }
  return headElement(row, head, at) * scale * headWeights[HEADS + select(HEAD_SIZE, 0u, head < HEADS) + at];
}

// Four elements of a query or a key. Rotation pairs element i with element i + HALF.
fn rotatedQuad(row: u32, head: u32, quad: u32, scale: f32) -> vec4f {
  var result = vec4f(0);
  for (var lane = 0u; lane < 4; lane++) { // unrolled
    let at = 4 * quad + lane;
    if (at < HEAD_SIZE) {
      let turn = rotary[row * HALF + at % HALF];
      let partner = normedElement(row, head, (at + HALF) % HEAD_SIZE, scale);
      result[lane] = normedElement(row, head, at, scale) * turn.x + select(partner, -partner, at < HALF) * turn.y;
    }
  }
  return result;
}
