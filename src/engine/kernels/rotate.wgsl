// Reads the heads of a token's projections, padded with zeros to a multiple of four.

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<storage> queries: Queries;
@group(0) @binding(2) var<storage> table: array<u32>;
@group(0) @binding(3) var<storage> projected: array<f32>; // [row, PROJECTED_STRIDE]: queries, keys, values
@group(0) @binding(4) var<storage> rotary: array<vec2f>; // [row, HEAD_SIZE / 2]: cosine, sine

const HALF = HEAD_SIZE / 2;

fn slotAt(query: Query, position: u32) -> u32 {
  return table[query.path + 2 * position + layer.sliding];
}

// Rotation pairs element i with element i + HALF.
fn headQuad(row: u32, head: u32, quad: u32, rotated: bool) -> vec4f {
  let base = row * PROJECTED_STRIDE + head * HEAD_SIZE;
  var result = vec4f(0);
  for (var lane = 0u; lane < 4; lane++) { // unrolled
    let at = 4 * quad + lane;
    if (at < HEAD_SIZE) {
      result[lane] = projected[base + at];
      if (rotated) {
        let turn = rotary[row * HALF + at % HALF];
        let partner = projected[base + (at + HALF) % HEAD_SIZE];
        result[lane] = result[lane] * turn.x + select(partner, -partner, at < HALF) * turn.y;
      }
    }
  }
  return result;
}
