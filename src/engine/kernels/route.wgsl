// Picks each token's experts, and groups the choices by expert with a counting sort, in one workgroup.
// Choice c is rank c % CHOSEN of token c / CHOSEN. Cost: tokens · EXPERTS · CHOSEN comparisons.

@group(0) @binding(0) var<storage> queries: Queries;
@group(0) @binding(1) var<storage> logits: array<f32>; // [token, LOGIT_STRIDE]
@group(0) @binding(2) var<storage, read_write> choices: array<u32>; // [choice]: its expert
@group(0) @binding(3) var<storage, read_write> shares: array<f32>; // [choice]
// MAX_TILES tiles of (expert, where its choices start in this array, how many), then the choices sorted by expert.
@group(0) @binding(4) var<storage, read_write> work: array<u32>;

var<workgroup> cursors: array<atomic<u32>, EXPERTS>;

fn choose(token: u32) {
  let base = token * LOGIT_STRIDE;
  var taken: array<u32, (EXPERTS + 31) / 32>;
  var peak = 0.0;
  var mass = 0.0;
  for (var rank = 0u; rank < CHOSEN; rank++) {
    var best = EXPERTS;
    var bestLogit = 0.0;
    for (var expert = 0u; expert < EXPERTS; expert++) {
      let logit = logits[base + expert];
      // A non-finite logit wins, so that it reaches the result.
      let better = best == EXPERTS || logit > bestLogit || !isFinite(logit);
      if (better && (taken[expert / 32] & (1u << (expert % 32))) == 0) {
        best = expert;
        bestLogit = logit;
      }
    }
    taken[best / 32] |= 1u << (best % 32);
    peak = select(peak, bestLogit, rank == 0);
    let weight = exp(bestLogit - peak);
    mass += weight;
    choices[token * CHOSEN + rank] = best;
    shares[token * CHOSEN + rank] = weight;
    atomicAdd(&cursors[best], 1);
  }
  for (var rank = 0u; rank < CHOSEN; rank++) {
    shares[token * CHOSEN + rank] /= mass;
  }
}

// Turns each expert's count into the place of its first choice.
fn layTiles() {
  var tile = 0u;
  var place = 3 * MAX_TILES;
  for (var expert = 0u; expert < EXPERTS; expert++) {
    let count = atomicExchange(&cursors[expert], place);
    for (var done = 0u; done < count; done += queries.expertTile) {
      work[3 * tile] = expert;
      work[3 * tile + 1] = place + done;
      work[3 * tile + 2] = min(queries.expertTile, count - done);
      tile++;
    }
    place += count;
  }
  for (; tile < MAX_TILES; tile++) {
    work[3 * tile + 2] = 0;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
  for (var token = thread; token < queries.count; token += THREADS) {
    choose(token);
  }
  workgroupBarrier();
  if (thread == 0) {
    layTiles();
  }
  workgroupBarrier();
  for (var token = thread; token < queries.count; token += THREADS) {
    for (var choice = token * CHOSEN; choice < (token + 1) * CHOSEN; choice++) {
      work[atomicAdd(&cursors[choices[choice]], 1)] = choice;
    }
  }
}
