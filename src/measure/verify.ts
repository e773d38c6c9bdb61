// Measured readouts against published ones. A correct engine differs, so this reports sizes and gives no verdict.
import type { ModelInfo } from '../models/model';
import { argmax, median, softmax, totalVariation } from '../stats/distributions';
import type { Readout } from '../store/run';
import { READOUT_TEMPERATURE } from './readout';

/** The published logits were bfloat16, which at their size moves in steps of this. */
export const ROUNDING_STEP = 0.125;

/** The authors' own replay, on change points and their controls: 597 of 634 positions. */
export const AUTHORS_AGREEMENT = 597 / 634;

/**
 * Gap differences between Transformers in bfloat16 and in float32 on synthetic checkpoints, in rounding steps.
 * Not calibrated on the real weights. docs/methods.md has the method.
 */
export const EXPECTED_STEPS = { median: 1.3, largest: 3 };

// The real weights may spread more, so the limit has a margin and follows the series' own median, within these.
const [NEVER_FLAGGED_STEPS, ALWAYS_FLAGGED_STEPS] = [6, 12];
const TIMES_MEDIAN = 4;
// The total variation that the lower limit can cause at most.
const FLAGGED_WITHOUT_GAPS = 0.27;

/** The published run's date is unrecorded. These span the likely range, which favours its start. */
export const LIKELY_DATES = ['2026-07-01', '2026-07-08', '2026-07-15', '2026-08-01', '2026-08-15', '2026-09-06'];

export interface PositionComparison {
  position: number;
  published: number[];
  measured: number[];
  /** The largest change in the gap between any two actions' logits, in rounding steps. Null where the table has a zero, which gives no logit. */
  gapSteps: number | null;
  totalVariation: number;
  sameTop: boolean;
  flagged: boolean;
}

export interface Comparison {
  positions: PositionComparison[];
  medianSteps: number | null;
  largestSteps: number | null;
  largestTotalVariation: number;
  agreements: number;
  flagLimitSteps: number;
}

export function gapSteps(logits: number[], others: number[]): number {
  const shifts = logits.map((logit, action) => logit - others[action]);
  return (Math.max(...shifts) - Math.min(...shifts)) / ROUNDING_STEP;
}

/** Up to a constant, which no gap depends on. */
export const logitsOf = (probabilities: number[]): number[] =>
  probabilities.map((probability) => READOUT_TEMPERATURE * Math.log(probability));

/** Null if no position is both measured and published. */
export function compareSeries(readouts: Readout[], series: number[][]): Comparison | null {
  const compared = readouts
    .filter(({ boundary }) => boundary < series.length)
    .map(({ boundary, logits }) => {
      const [published, measured] = [series[boundary], softmax(logits, READOUT_TEMPERATURE)];
      return {
        position: boundary,
        published,
        measured,
        gapSteps: published.includes(0) ? null : gapSteps(logits, logitsOf(published)),
        totalVariation: totalVariation(published, measured),
        sameTop: argmax(published) === argmax(measured),
      };
    });
  if (compared.length === 0) return null;
  const steps = compared.flatMap((position) => position.gapSteps ?? []);
  const flagLimitSteps = Math.min(
    ALWAYS_FLAGGED_STEPS,
    Math.max(NEVER_FLAGGED_STEPS, TIMES_MEDIAN * median(steps) || 0),
  );
  return {
    positions: compared.map((position) => ({
      ...position,
      flagged:
        position.gapSteps === null
          ? position.totalVariation > FLAGGED_WITHOUT_GAPS
          : position.gapSteps > flagLimitSteps,
    })),
    medianSteps: steps.length > 0 ? median(steps) : null,
    largestSteps: steps.length > 0 ? Math.max(...steps) : null,
    largestTotalVariation: Math.max(...compared.map((position) => position.totalVariation)),
    agreements: compared.filter((position) => position.sameTop).length,
    flagLimitSteps,
  };
}

/** Only the published weights at the pinned revision can verify. Any other model gives a comparison. */
export const canVerify = (model: ModelInfo, pinnedRevision: string): boolean =>
  model.revision === pinnedRevision && model.backend === 'engine' && model.selfCheck !== 'failed';
