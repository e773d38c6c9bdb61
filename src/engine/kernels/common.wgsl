// Declarations that several kernels share.

struct Query {
  row: u32, // in the batch
  position: u32,
  path: u32, // where its slots start in the table, which holds [position, SLOTS_PER_TOKEN]
  sharedEnd: u32, // positions below this are also ancestors of the last query in its tile
}

struct Queries {
  count: u32,
  expertTile: u32, // tokens a tile in this batch's expert products
  @align(16) list: array<Query>,
}

struct Layer {
  sliding: u32, // 0 or 1
  window: u32,
  firstTile: u32, // attention over a long context is split into several dispatches
}

const LOWEST = -3.4e38;

// By bits, because compilers may assume that floats are finite.
fn isFinite(value: f32) -> bool {
  return (bitcast<u32>(value) & 0x7f800000) != 0x7f800000;
}

// What an RMS norm multiplies by. An overflow must reach the logits, and its inverse square root would be a plausible zero.
fn normScale(squares: f32, length: u32, epsilon: f32) -> f32 {
  return select(squares, inverseSqrt(squares / f32(length) + epsilon), isFinite(squares));
}
