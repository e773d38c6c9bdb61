// Change points of a series, by BEAST's trend model (Zhao et al., 2019), summed exactly where Rbeast samples.
// The noise variance and the coefficients' prior scale are integrated over a lattice that spreads from the mode.
import { MAX_SENTENCES } from '../limits';
import { sum } from './distributions';
import { Segmentations, SHORTEST_SEGMENT, type Evidence, type Posterior } from './segmentation';

export const FEWEST_POSITIONS = 7;
export const MOST_POSITIONS = MAX_SENTENCES + 1;

// The published decision rule: odds above 9 for some change, then this probability at one position.
const MOST_NO_CHANGE = 0.1;
const LEAST_PROBABILITY = 0.7;

// Set to agree with Rbeast under the published settings. docs/methods.md has the figures.
const EACH_FURTHER_CHANGE = 0.7;
/** Added to the noise variance, as a share of the whole variance. */
const NOISE_FLOOR = 0.001;

const RATIO_STEP = 1;
const LEAST_LOG_RATIO = -3;
// In log evidence below the best point: how far the lattice spreads, and which of its points are summed.
const [SPREAD_DEPTH, SUM_DEPTH] = [1.3, 4];
const PRUNE_FROM = 120;
// A long series' noise is first found with cuts this far apart, which can only overstate it.
const ROUGH_STRIDE = 3;

export interface ChangePoints {
  /** The posterior mean trend. */
  fit: number[];
  /** Of a change at exactly each position, which is then the first of a new segment. */
  probabilities: number[];
  accepted: number[];
}

/** The prior of one way to make k changes: each count's weight is shared evenly among its ways. */
function priorsFor(n: number): number[] {
  const most = Math.min(9, Math.max(0, Math.ceil((n - 7) / 4) - 1));
  return Array.from({ length: most + 1 }, (_, k) => {
    const spare = n - SHORTEST_SEGMENT * (k + 1);
    let ways = 1;
    for (let cut = 1; cut <= k; cut++) ways *= (spare + cut) / cut;
    return EACH_FURTHER_CHANGE ** k / ways;
  });
}

function evidenceAt(segmentations: Segmentations, logNoise: number, logRatio: number): Evidence {
  const { log, posterior } = segmentations.evidence(Math.exp(logNoise), Math.exp(logRatio));
  return { log: log - (NOISE_FLOOR * segmentations.n) / 2 / Math.exp(logNoise) || -Infinity, posterior };
}

/** The best log noise variance from `start` down, in whole steps and then by each of `strides`. */
function likeliestNoise(segmentations: Segmentations, start: number, strides: number[]): number {
  let peak = { logNoise: start, log: -Infinity };
  function climb(logNoise: number): void {
    // A standardised series has levels of about 1, so the ratio is about the inverse of the noise.
    const { log } = evidenceAt(segmentations, logNoise, -logNoise);
    if (log > peak.log) peak = { logNoise, log };
  }
  for (let logNoise = start; logNoise > peak.logNoise - 2.5; logNoise--) climb(logNoise);
  for (const stride of strides) [peak.logNoise - stride, peak.logNoise + stride].forEach(climb);
  return peak.logNoise;
}

function lattice(y: number[]): { weight: number; posterior: Posterior }[] {
  const priors = priorsFor(y.length);
  const segmentations = new Segmentations(y, priors);
  let roughNoise = 0;
  if (y.length > PRUNE_FROM) {
    roughNoise = likeliestNoise(new Segmentations(y, priors, ROUGH_STRIDE), 0, []);
    // Judged at more noise than the lattice will reach, where more segments are possible.
    evidenceAt(segmentations, roughNoise + 0.5, -roughNoise)
      .posterior()
      .prune();
  }
  const peak = likeliestNoise(segmentations, roughNoise, [0.5, 0.25]);

  // Two standard deviations of the log noise variance, which is fine enough for a Gaussian peak.
  const noiseStep = 2 * Math.sqrt(2 / y.length);
  const points = new Map<string, Evidence & { at: [number, number]; spread?: boolean }>();
  function visit(noiseAt: number, ratioAt: number): void {
    const [logNoise, logRatio] = [peak + noiseAt * noiseStep, ratioAt * RATIO_STEP - peak];
    if (points.has(`${noiseAt} ${ratioAt}`) || logRatio < LEAST_LOG_RATIO) return;
    points.set(`${noiseAt} ${ratioAt}`, { ...evidenceAt(segmentations, logNoise, logRatio), at: [noiseAt, ratioAt] });
  }
  for (visit(0, 0); ;) {
    const all = [...points.values()].sort((a, b) => b.log - a.log);
    const within = (depth: number) => all.filter((point) => point.log > all[0].log - depth);
    const next = within(SPREAD_DEPTH).find((point) => !point.spread);
    if (!next)
      return within(SUM_DEPTH).map(({ log, posterior }) => ({
        weight: Math.exp(log - all[0].log),
        posterior: posterior(),
      }));
    next.spread = true;
    const [noiseAt, ratioAt] = next.at;
    for (const step of [-1, 1]) {
      visit(noiseAt + step, ratioAt);
      visit(noiseAt, ratioAt + step);
    }
  }
}

/** Null for a series that is too short or too long. The same series always gives the same result. */
export function findChangePoints(values: number[]): ChangePoints | null {
  const n = values.length;
  if (n < FEWEST_POSITIONS || n > MOST_POSITIONS) return null;
  if (Math.max(...values) - Math.min(...values) <= 1e-8)
    return { fit: values, probabilities: values.map(() => 0), accepted: [] };

  const mean = sum(values) / n;
  const deviation = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / n);
  const points = lattice(values.map((value) => (value - mean) / deviation));
  const total = sum(points.map((point) => point.weight));
  const average = (of: (posterior: Posterior) => number): number =>
    sum(points.map(({ weight, posterior }) => weight * of(posterior))) / total;

  const probabilities = values.map((_, at) =>
    Math.min(
      1,
      average(({ starts }) => starts[at]),
    ),
  );
  const hasChange = average(({ noChange }) => noChange) < MOST_NO_CHANGE;
  return {
    fit: values.map((_, at) => mean + deviation * average(({ fit }) => fit[at])),
    probabilities,
    accepted: [...values.keys()].filter((at) => hasChange && probabilities[at] >= LEAST_PROBABILITY),
  };
}
