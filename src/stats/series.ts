// What follows from a series of distributions, one for each boundary.
import { argmax, entropyBits, jensenShannonBits, sum, totalVariation } from './distributions';

export interface PositionMetrics {
  probabilities: number[];
  top: number;
  confidence: number;
  entropy: number;
  /** The probability of the last position's top outcome. */
  finalProbability: number;
  jsToFinal: number;
  tvToFinal: number;
  /** Against the position before; null at the first. */
  step: {
    js: number;
    tv: number;
    finalProbability: number;
    entropy: number;
    confidence: number;
    flipped: boolean;
  } | null;
}

export interface Settling {
  /** The last position's top outcome. */
  final: number;
  /** The first position from which `final` stays on top. */
  settled: number;
}

export interface SeriesMetrics extends Settling {
  positions: PositionMetrics[];
}

export function settlingOf(series: number[][]): Settling {
  const final = argmax(series[series.length - 1]);
  return { final, settled: series.findLastIndex((p) => argmax(p) !== final) + 1 };
}

export function seriesMetrics(series: number[][]): SeriesMetrics {
  const last = series[series.length - 1];
  const { final, settled } = settlingOf(series);
  const levels = series.map((p) => ({
    probabilities: p,
    top: argmax(p),
    confidence: Math.max(...p),
    entropy: entropyBits(p),
    finalProbability: p[final],
    jsToFinal: jensenShannonBits(p, last),
    tvToFinal: totalVariation(p, last),
  }));
  const positions = levels.map((now, index) => {
    const before = levels[index - 1];
    const step = before && {
      js: jensenShannonBits(before.probabilities, now.probabilities),
      tv: totalVariation(before.probabilities, now.probabilities),
      finalProbability: now.finalProbability - before.finalProbability,
      entropy: now.entropy - before.entropy,
      confidence: now.confidence - before.confidence,
      flipped: now.top !== before.top,
    };
    return { ...now, step: step ?? null };
  });
  return { positions, final, settled };
}

/** What change points are sought in. */
export const distancesFromFirst = (series: number[][]): number[] =>
  series.map((p) => Math.hypot(...p.map((x, index) => x - series[0][index])));

export const BOUNDARY_TYPES = ['final_action_jump', 'largest_distribution_change', 'stable_action_boundary'] as const;
export type BoundaryType = (typeof BOUNDARY_TYPES)[number];

/** The three boundaries of a series. A single position has no steps, and so only the last. */
export function keyBoundaries({ positions, settled }: SeriesMetrics): Record<BoundaryType, number | null> {
  function largest(key: 'finalProbability' | 'js'): number | null {
    const steps = positions.slice(1).map(({ step }) => step![key]);
    const most = Math.max(...steps);
    return steps.length > 0 ? 1 + steps.findIndex((step) => most - step <= 1e-12 + 1e-12 * Math.abs(most)) : null;
  }
  return {
    final_action_jump: largest('finalProbability'),
    largest_distribution_change: largest('js'),
    stable_action_boundary: settled,
  };
}

export interface AlignedPoint {
  type: string;
  offset: number;
  position: number;
  finalProbability: number;
}

const ALIGNED_REACH = 10;

/** The positions around each of the three boundaries. */
export function alignedPoints(metrics: SeriesMetrics): AlignedPoint[] {
  return Object.entries(keyBoundaries(metrics)).flatMap(([type, boundary]) =>
    metrics.positions.flatMap(({ finalProbability }, position) =>
      boundary !== null && Math.abs(position - boundary) <= ALIGNED_REACH
        ? { type, offset: position - boundary, position, finalProbability }
        : [],
    ),
  );
}

/** The mean at each offset from one kind of boundary, as [offset, probability] in order. */
export function meanAround(points: AlignedPoint[], type: string): [number, number][] {
  const byOffset = new Map<number, number[]>();
  for (const { type: own, offset, finalProbability } of points)
    if (own === type && !byOffset.get(offset)?.push(finalProbability)) byOffset.set(offset, [finalProbability]);
  return [...byOffset].sort(([a], [b]) => a - b).map(([offset, values]) => [offset, sum(values) / values.length]);
}
