// Moves rows of a tensor, as its file holds them, into a slab. No value changes.
//
// A slab is panels of 64 rows. A row is WORDS 32-bit words: its bias, any scales, then its weights. Within a panel
// word w of all 64 rows lies together, so that the threads of a product read neighbouring addresses.
// Cost: one read and one write of the piece.

struct Piece {
  rows: u32,
  rowBytes: u32, // in the file; the rest of `words` is filled with zeros
  firstRow: u32, // in the slab, not counting padding
  rowStep: u32, // 2 where two tensors' rows alternate
  rowsPerExpert: u32,
  firstWord: u32,
  words: u32,
  wordsPerRow: u32,
}

@group(0) @binding(0) var<uniform> piece: Piece;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> slab: array<u32>;

fn sourceWord(row: u32, word: u32) -> u32 {
  if (piece.rowBytes % 4 == 0 && 4 * word < piece.rowBytes) {
    return source[row * (piece.rowBytes / 4) + word];
  }
  var value = 0u;
  for (var byte = 4 * word; byte < min(4 * word + 4, piece.rowBytes); byte++) {
    let at = row * piece.rowBytes + byte;
    value |= ((source[at / 4] >> (at % 4 * 8)) & 255) << (byte % 4 * 8);
  }
  return value;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= piece.rows) {
    return;
  }
  let slabRow = piece.firstRow + id.x * piece.rowStep;
  let expert = slabRow / piece.rowsPerExpert;
  let row = slabRow % piece.rowsPerExpert;
  let panel = expert * ((piece.rowsPerExpert + 63) / 64) + row / 64;
  let base = (panel * piece.wordsPerRow + piece.firstWord) * 64 + row % 64;
  for (var word = id.y; word < piece.words; word += 16) {
    slab[base + word * 64] = sourceWord(id.x, word);
  }
}
