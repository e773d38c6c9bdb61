// The exact posterior over ways to cut a series into straight lines, for one noise level and one prior scale.
//
// Each segment has its own level and slope, with Gaussian priors of variance `ratio` times the noise variance, so the
// segments are independent and their coefficients integrate out. The sum over all cuts is then a forward and a
// backward pass over (position, number of segments). Cost: positions² × changes.

export const SHORTEST_SEGMENT = 4;

export interface Posterior {
  /** The probability that a new segment starts at each position. */
  starts: Float64Array;
  noChange: number;
  /** The posterior mean of the trend. */
  fit: Float64Array;
  /** Forgets the segments that are next to impossible here, which makes later passes nearby much cheaper. */
  prune(): void;
}

export interface Evidence {
  log: number;
  /** Costs the backward pass. Call it at most once. */
  posterior(): Posterior;
}

const NEGLIGIBLE = 1e-9;
// A series with no change spreads its probability over every segment, and a lower bar would prune none.
const WORTH_KEEPING = 1e-6;

/** Extends the paths that end at one position by a segment, for each number of segments. */
function carry(paths: Float64Array, source: number, target: number, count: number, weight: number): void {
  for (let k = 0; k < count; k++) paths[target + k] += paths[source + k] * weight;
}

/** The weight of the paths from the start that join paths to the end, over each number of segments. */
function meet(forward: Float64Array, before: number, backward: Float64Array, after: number, count: number): number {
  let paths = 0;
  for (let k = 0; k < count; k++) paths += forward[before + k] * backward[after + k];
  return paths;
}

export class Segmentations {
  readonly n: number;
  /** Time, standardised over the whole series. */
  private readonly time: number[];
  /** Every possible segment [from, to), ordered by its end, with its sums of y and of centred time × y. `from` has their count. */
  private from: Int32Array;
  private readonly to: Int32Array;
  private readonly sums: Float64Array;
  private readonly moments: Float64Array;
  /** By a segment's length: its sum of squared centred times. */
  private readonly spreads: Float64Array;

  /** `y` is standardised. `priors[k]` is the prior weight of each single way to make k changes. Cuts fall on multiples of `stride`. */
  constructor(
    y: number[],
    private readonly priors: number[],
    stride = 1,
  ) {
    const n = (this.n = y.length);
    const variance = (n * n - 1) / 12;
    this.time = y.map((_, at) => (at - (n - 1) / 2) / Math.sqrt(variance));
    this.spreads = Float64Array.from(
      { length: n + 1 },
      (_, length) => (length * (length * length - 1)) / 12 / variance,
    );
    const isEdge = (at: number): boolean =>
      at === 0 || at === n || (at >= SHORTEST_SEGMENT && at <= n - SHORTEST_SEGMENT && at % stride === 0);
    const most = Math.ceil((n / stride + 2) ** 2 / 2);
    const [from, to, sums, moments] = [
      new Int32Array(most),
      new Int32Array(most),
      new Float64Array(most),
      new Float64Array(most),
    ];
    let count = 0;
    for (let end = SHORTEST_SEGMENT; end <= n; end++) {
      for (let start = end - 1, total = 0, moment = 0; start >= 0 && isEdge(end); start--) {
        total += y[start];
        moment += y[start] * this.time[start];
        if (end - start < SHORTEST_SEGMENT || !isEdge(start)) continue;
        from[count] = start;
        to[count] = end;
        sums[count] = total;
        moments[count++] = moment - total * this.centre(start, end);
      }
    }
    [this.from, this.to, this.sums, this.moments] = [from.subarray(0, count), to, sums, moments];
  }

  evidence(noise: number, ratio: number): Evidence {
    const { n, from, priors } = this;
    const depth = priors.length + 1;
    // By length: what turns a segment's two sums into its posterior level and slope, and the price of having them.
    const levelGain = this.spreads.map((_, length) => 1 / (length + 1 / ratio));
    const slopeGain = this.spreads.map((spread) => 1 / (spread + 1 / ratio));
    const price = this.spreads.map((spread, length) => Math.log((1 + ratio * length) * (1 + ratio * spread)) / 2);

    const weights = new Float64Array(from.length);
    const best = new Float64Array(n + 1).fill(-Infinity, 1);
    this.weigh(weights, best, levelGain, slopeGain, price, noise);
    const forward = new Float64Array((n + 1) * depth); // [end, segments so far]
    forward[0] = 1;
    this.passForward(weights, best, forward, depth);
    const total = priors.reduce((paths, prior, changes) => paths + prior * forward[n * depth + changes + 1], 0);

    const posterior = (): Posterior => {
      const backward = new Float64Array((n + 1) * depth);
      backward.set(priors, n * depth + 1);
      this.passBackward(weights, forward, backward, depth, total);
      return {
        starts: Float64Array.from(this.time, (_, at) =>
          at === 0 ? 0 : meet(forward, at * depth, backward, at * depth, depth) / total,
        ),
        noChange: (forward[n * depth + 1] * priors[0]) / total,
        fit: this.meanTrend(weights, levelGain, slopeGain),
        prune: () => this.keepLikely(weights),
      };
    };
    return { log: Math.log(total) + best[n] - (n / 2) * (1 / noise + Math.log(noise)), posterior };
  }

  // Each loop over the segments is a method of its own, as small functions are optimised within the first call.

  /** Each segment's log weight after the best path to its start, and the best path to each end. */
  private weigh(
    weights: Float64Array,
    best: Float64Array,
    levelGain: Float64Array,
    slopeGain: Float64Array,
    price: Float64Array,
    noise: number,
  ): void {
    const { from, to, sums, moments } = this;
    for (let at = 0; at < from.length; at++) {
      const length = to[at] - from[at];
      const explained = sums[at] * sums[at] * levelGain[length] + moments[at] * moments[at] * slopeGain[length];
      weights[at] = best[from[at]] + explained / (2 * noise) - price[length];
      if (weights[at] > best[to[at]]) best[to[at]] = weights[at];
    }
  }

  /** Weights are taken relative to the best path to each end, so that none overflows. */
  private passForward(weights: Float64Array, best: Float64Array, forward: Float64Array, depth: number): void {
    const { n, from, to } = this;
    // The limit on changes can force a path far worse than the best, but by little in any one segment.
    const hopeless = -(40 + n / 4);
    for (let at = 0; at < from.length; at++) {
      const log = weights[at] - best[to[at]];
      weights[at] = log > hopeless ? Math.exp(log) : 0;
      if (log > hopeless) carry(forward, from[at] * depth, to[at] * depth + 1, depth - 1, weights[at]);
    }
  }

  /** Each weight becomes its segment's posterior probability. */
  private passBackward(
    weights: Float64Array,
    forward: Float64Array,
    backward: Float64Array,
    depth: number,
    total: number,
  ): void {
    const { from, to } = this;
    for (let at = from.length - 1; at >= 0; at--) {
      if (weights[at] === 0) continue;
      carry(backward, to[at] * depth + 1, from[at] * depth, depth - 1, weights[at]);
      weights[at] *= meet(forward, from[at] * depth, backward, to[at] * depth + 1, depth - 1) / total;
    }
  }

  private keepLikely(probabilities: Float64Array): void {
    const { from, to, sums, moments } = this;
    let count = 0;
    for (let at = 0; at < probabilities.length; at++) {
      if (!(probabilities[at] > WORTH_KEEPING)) continue;
      from[count] = from[at];
      to[count] = to[at];
      sums[count] = sums[at];
      moments[count++] = moments[at];
    }
    this.from = from.subarray(0, count);
  }

  /** Each segment adds a line over its range. The lines are gathered as differences of intercept and slope. */
  private meanTrend(probabilities: Float64Array, levelGain: Float64Array, slopeGain: Float64Array): Float64Array {
    const { n, from, to, sums, moments } = this;
    const [intercepts, slopes] = [new Float64Array(n + 1), new Float64Array(n + 1)];
    for (let at = 0; at < from.length; at++) {
      if (probabilities[at] < NEGLIGIBLE) continue;
      const slope = probabilities[at] * moments[at] * slopeGain[to[at] - from[at]];
      const intercept =
        probabilities[at] * sums[at] * levelGain[to[at] - from[at]] - slope * this.centre(from[at], to[at]);
      intercepts[from[at]] += intercept;
      intercepts[to[at]] -= intercept;
      slopes[from[at]] += slope;
      slopes[to[at]] -= slope;
    }
    let [intercept, slope] = [0, 0];
    return Float64Array.from(this.time, (time, at) => (intercept += intercepts[at]) + (slope += slopes[at]) * time);
  }

  private centre(start: number, end: number): number {
    return (this.time[start] + this.time[end - 1]) / 2;
  }
}
