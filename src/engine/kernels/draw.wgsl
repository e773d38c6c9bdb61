// Draws one token a workgroup, with temperature and exact top-p, without sorting.
//
// Every token gets a fixed exponential waiting time, and the largest weight over waiting time wins: that is a draw
// from the softmax. If the tokens ranked above the winner already hold top-p of the mass, it lies outside the nucleus,
// and the race is rerun among those tokens. The last winner is the winner of the nucleus alone.
// Cost: one pass over the vocabulary, then two a round; at top-p 0.9 one draw in ten needs a second round.

struct Draw {
  key: vec2u,
  row: u32,
}

struct Draws {
  temperature: f32,
  topP: f32,
  list: array<Draw>,
}

@group(0) @binding(0) var<storage> draws: Draws;
@group(0) @binding(1) var<storage> logits: array<f32>; // [row, LOGIT_STRIDE]
@group(0) @binding(2) var<storage, read_write> tokens: array<u32>; // VOCABULARY reports a non-finite logit

// As in stats/random.ts.
fn scramble(input: u32) -> u32 {
  var word = (input ^ (input >> 16)) * 0x85ebca6b;
  word = (word ^ (word >> 13)) * 0xc2b2ae35;
  return word ^ (word >> 16);
}

// -log(1 - u). Rare tokens win on the shortest times, where a GPU's logarithm is too coarse, so those use the series.
fn waitingTime(key: vec2u, token: u32) -> f32 {
  let word = scramble(scramble(token + key.x) ^ key.y);
  let u = (f32(word) + 0.5) * 0x1p-32f;
  return select(-log((f32(~word) + 0.5) * 0x1p-32f), u * (1 + u * (0.5 + u * (1.0 / 3 + u / 4))), u < 0.03);
}

fn weightOf(logit: f32, peak: f32) -> f32 {
  return exp(max(logit - peak, -80 * draws.temperature) / draws.temperature);
}

fn ranksAbove(logit: f32, token: u32, otherLogit: f32, other: u32) -> bool {
  return logit > otherLogit || (logit == otherLogit && token < other);
}

// The token of the highest bid in the workgroup; the lowest token on a tie.
fn winnerOf(bid: f32, token: u32, thread: u32) -> u32 {
  let highest = reduce(bid, thread, true);
  return u32(-reduce(select(LOWEST, -f32(token), bid == highest), thread, true));
}

fn drawToken(draw: Draw, thread: u32) -> u32 {
  let base = draw.row * LOGIT_STRIDE;
  var bid: f32 = LOWEST;
  var bidder = 0u;
  var faults = 0.0;
  for (var token = thread; token < VOCABULARY; token += THREADS) {
    let logit = logits[base + token];
    faults += f32(!isFinite(logit));
    if (logit > bid) {
      bid = logit;
      bidder = token;
    }
  }
  if (reduce(faults, thread, false) > 0) {
    return VOCABULARY;
  }
  let top = winnerOf(bid, bidder, thread);
  // Smaller temperatures would overflow the division, and are greedy to any precision.
  if (draws.temperature < 1e-20) {
    return top;
  }

  let peak = logits[base + top];
  var winner = 0u;
  var winnerLogit: f32 = LOWEST;
  loop {
    var total = 0.0;
    bid = -1;
    for (var token = thread; token < VOCABULARY; token += THREADS) {
      let logit = logits[base + token];
      let weight = weightOf(logit, peak);
      let pace = weight / waitingTime(draw.key, token);
      total += weight;
      if (pace > bid && ranksAbove(logit, token, winnerLogit, winner)) {
        bid = pace;
        bidder = token;
      }
    }
    winner = winnerOf(bid, bidder, thread);
    winnerLogit = logits[base + winner];
    if (winner == top || draws.topP >= 1) {
      break;
    }
    var above = 0.0;
    for (var token = thread; token < VOCABULARY; token += THREADS) {
      let logit = logits[base + token];
      above += select(0, weightOf(logit, peak), ranksAbove(logit, token, winnerLogit, winner));
    }
    if (reduce(above - draws.topP * total, thread, false) < 0) {
      break;
    }
  }
  return winner;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let token = drawToken(draws.list[group.x], thread);
  if (thread == 0) {
    tokens[group.x] = token;
  }
}
