// output[token] = weights · input[token] + bias, for one slab of a dense or a ROUTED matrix, in any FORMAT.
//
// A workgroup takes a tile of TOKENS tokens by 4 · THREADS rows. It stages the tokens' inputs in workgroup memory,
// DEPTH columns at a time. Each thread streams the packed words of its own four rows, decodes each once, and
// applies it to every token. Sums run in column order, so no result depends on the tile or on the rest of the batch.
// Cost: 2 · rows · COLUMNS operations a token, and one read of the weights a tile.

struct Slab {
  firstExpert: u32,
  experts: u32,
  panels: u32, // for each expert
  firstRow: u32, // of the whole matrix
  outputStride: u32, // floats a token
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var<storage> weights: array<vec4u>; // [expert, panel, WORDS, 16]: see interleave.wgsl
@group(0) @binding(2) var<storage> input: array<vec4f>; // [token, INPUT_QUADS]
@group(0) @binding(3) var<storage, read_write> output: array<vec2f>; // [token, outputStride]
// Dense: the number of tokens. Experts: the tiles and sorted choices that route.wgsl writes.
@group(0) @binding(4) var<storage> work: array<u32>;

const QUADS = DEPTH / 4;
const BLOCKS = COLUMNS / 32;
const FIRST_WEIGHT = 1 + select(0u, (BLOCKS + 3) / 4, FORMAT == MXFP4);

var<workgroup> staged: array<vec4f, TOKENS * QUADS>;

// The float that begins each word.
fn firstFloat(words: vec4u, format: u32) -> vec4f {
  if (format == F16) {
    return vec4f(
      unpack2x16float(words.x).x, unpack2x16float(words.y).x, unpack2x16float(words.z).x, unpack2x16float(words.w).x
    );
  }
  return bitcast<vec4f>(select(words, words << vec4u(16), format == BF16));
}

// The 16-bit float in the upper half of each word.
fn secondFloat(words: vec4u) -> vec4f {
  if (FORMAT == F16) {
    return firstFloat(words >> vec4u(16), F16);
  }
  return bitcast<vec4f>(words & vec4u(0xffff0000));
}

// The top nibble of each word, times the scale whose float bits are given. Adding a code's magnitude to the bits of
// half the scale gives 0.5, 0.75, 1, 1.5, 2, 3, 4, 6; the minimum corrects the first two to 0 and 0.5.
fn fp4(words: vec4u, scale: vec4u) -> vec4f {
  let grown = bitcast<vec4f>(((words >> vec4u(6)) & vec4u(0x01c00000)) + (scale - 0x00800000));
  let magnitude = min(grown, grown + grown - bitcast<vec4f>(scale));
  return bitcast<vec4f>(bitcast<vec4u>(magnitude) | (words & vec4u(0x80000000)));
}

// gpt-oss clamps both parts, here with comparisons, as min and clamp may drop a NaN.
fn swiglu(gate: vec2f, linear: vec2f) -> vec2f {
  if (!CLAMPED) {
    return gate / (1 + exp(min(-gate, vec2f(80)))) * linear;
  }
  let capped = select(gate, vec2f(LIMIT), gate > vec2f(LIMIT));
  let clamped = select(linear, sign(linear) * LIMIT, abs(linear) > vec2f(LIMIT));
  return capped / (1 + exp(min(-1.702 * capped, vec2f(80)))) * (clamped + 1);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  var expert = 0u;
  var first = group.x * TOKENS;
  var count = 0u;
  if (ROUTED) {
    expert = work[3 * group.x] - slab.firstExpert;
    first = work[3 * group.x + 1];
    count = work[3 * group.x + 2];
    if (count == 0 || expert >= slab.experts) {
      return;
    }
  } else {
    count = min(TOKENS, work[0] - first);
  }

  let quad = group.y * THREADS + thread;
  let live = quad < slab.panels * 16;
  let base = (expert * slab.panels + select(0, quad / 16, live)) * WORDS * 16 + quad % 16;

  var sums: array<vec4f, TOKENS>;
  let bias = firstFloat(weights[base], BIAS_FORMAT);
  for (var token = 0u; token < TOKENS; token++) { // unrolled
    sums[token] = bias;
  }

  for (var start = 0u; start < COLUMNS; start += DEPTH) {
    workgroupBarrier();
    for (var at = thread; at < count * QUADS; at += THREADS) {
      var source = first + at / QUADS;
      if (ROUTED) {
        // Gates read a token's input, and the down matrix a choice's.
        source = work[source] / select(1u, EXPERTS_PER_TOKEN, SWIGLU);
      }
      // Columns past the input's end meet the zeros that pad the weights.
      staged[at] = input[source * INPUT_QUADS + min(start / 4 + at % QUADS, INPUT_QUADS - 1)];
    }
    workgroupBarrier();

    var scales = vec4u(0);
    if (FORMAT == MXFP4) {
      scales = weights[base + (1 + start / 128) * 16];
    }
    for (var column = start; column < min(start + DEPTH, COLUMNS); column += 8) {
      var decoded: array<vec4f, 8>;
      if (FORMAT == MXFP4) {
        // A scale of 2^-127 is no normal float; the weights that it scales vanish in any sum.
        let scale = max((scales >> vec4u(column / 32 % 4 * 8)) & vec4u(255), vec4u(1)) << vec4u(23);
        let codes = weights[base + (FIRST_WEIGHT + column / 8) * 16];
        for (var nibble = 0u; nibble < 8; nibble++) { // unrolled
          decoded[nibble] = fp4(codes << vec4u(28 - 4 * nibble), scale);
        }
      } else if (FORMAT == F32) {
        for (var word = 0u; word < 8; word++) { // unrolled
          decoded[word] = bitcast<vec4f>(weights[base + (FIRST_WEIGHT + column + word) * 16]);
        }
      } else {
        for (var pair = 0u; pair < 4; pair++) { // unrolled
          let words = weights[base + (FIRST_WEIGHT + column / 2 + pair) * 16];
          decoded[2 * pair] = firstFloat(words, FORMAT);
          decoded[2 * pair + 1] = secondFloat(words);
        }
      }
      let offset = (column - start) / 4;
      for (var band = 0u; band < BANDS; band++) { // unrolled
        // Threads past the slab's last row only help with the staging.
        if (live && band * BAND < count) {
          for (var member = 0u; member < BAND; member++) { // unrolled
            const token = band * BAND + member;
            for (var half = 0u; half < 2; half++) { // unrolled
              let inputs = staged[token * QUADS + offset + half];
              for (var lane = 0u; lane < 4; lane++) { // unrolled
                sums[token] = fma(decoded[4 * half + lane], vec4f(inputs[lane]), sums[token]);
              }
            }
          }
        }
      }
    }
  }

  for (var token = 0u; token < TOKENS; token++) { // unrolled
    if (live && token < count) {
      var destination = first + token;
      if (ROUTED) {
        destination = work[destination];
      }
      let row = destination * slab.outputStride / 2;
      if (SWIGLU) {
        // Gates and linear parts alternate. Rows that only pad the last panel hold no weights.
        let unit = slab.firstRow / 2 + 2 * quad;
        if (unit < slab.outputStride) {
          let isReal = vec2u(unit, unit + 1) < vec2u(INTERMEDIATE);
          output[row + unit / 2] = select(vec2f(0), swiglu(sums[token].xz, sums[token].yw), isReal);
        }
      } else {
        output[row + slab.firstRow / 2 + 2 * quad] = sums[token].xy;
        output[row + slab.firstRow / 2 + 2 * quad + 1] = sums[token].zw;
      }
    }
  }
}
