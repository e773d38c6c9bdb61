// Change points of a series, by BEAST's trend model (Zhao et al., 2019), summed exactly where Rbeast samples.
// The noise variance and the coefficients' prior scale are integrated over a lattice that spreads from the mode.
import { sum } from './distributions';
import { Segmentations, SHORTEST_SEGMENT, type Posterior } from './segmentation';

export const FEWEST_POSITIONS = 7;
export const MOST_POSITIONS = 2001;

// The published decision rule: odds above 9 for some change, then this probability at one position.
const MOST_NO_CHANGE = 0.1;
const LEAST_PROBABILITY = 0.7;

// Set to agree with Rbeast under the published settings. docs/methods.md has the figures.
const EACH_FURTHER_CHANGE = 0.85;
const NOISE_PRIOR_SCALE = 0.04;

const RATIO_STEP = 0.8;
const [LEAST_LOG_RATIO, MOST_LOG_RATIO] = [-10, 20];
const LATTICE_DEPTH = 3;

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

function lattice(y: number[]): { weight: number; posterior: Posterior }[] {
  const segmentations = new Segmentations(y, priorsFor(y.length));
  // About one and a half standard deviations of the log noise variance, which is fine enough for a Gaussian peak.
  const noiseStep = 1.5 * Math.sqrt(2 / y.length);
  const points = new Map<string, { at: [number, number]; log: number; posterior: Posterior; spread: boolean }>();

  function visit(noiseAt: number, ratioAt: number): void {
    const [noise, logRatio] = [Math.exp(noiseAt * noiseStep), ratioAt * RATIO_STEP];
    if (points.has(`${noiseAt} ${ratioAt}`) || logRatio < LEAST_LOG_RATIO || logRatio > MOST_LOG_RATIO) return;
    const posterior = segmentations.posterior(noise, Math.exp(logRatio));
    const log = posterior.logEvidence - NOISE_PRIOR_SCALE / noise;
    points.set(`${noiseAt} ${ratioAt}`, {
      at: [noiseAt, ratioAt],
      log: Number.isFinite(log) ? log : -Infinity,
      posterior,
      spread: false,
    });
  }
  const ranked = () => [...points.values()].sort((a, b) => b.log - a.log);

  // A standardised series has levels of about 1, so the ratio is about the inverse of the noise.
  const start = (logNoise: number): void => visit(Math.round(logNoise / noiseStep), Math.round(-logNoise / RATIO_STEP));
  for (let logNoise = 0; logNoise > -9; logNoise -= 1.5) start(logNoise);
  for (let stride = 0.75; stride > noiseStep; stride /= 2) {
    const centre = ranked()[0].at[0] * noiseStep;
    start(centre - stride);
    start(centre + stride);
  }
  for (;;) {
    const all = ranked();
    const next = all.find((point) => !point.spread && point.log > all[0].log - LATTICE_DEPTH);
    if (!next)
      return all
        .map(({ log, posterior }) => ({ weight: Math.exp(log - all[0].log), posterior }))
        .filter(({ weight }) => weight > 1e-3);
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
