// What follows from a series of distributions, one for each boundary.
import { argmax, entropyBits, jensenShannonBits, totalVariation } from './distributions';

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

export interface SeriesMetrics {
  positions: PositionMetrics[];
  /** The last position's top outcome. */
  final: number;
  /** The first position from which `final` stays on top. */
  settled: number;
}

export function seriesMetrics(series: number[][]): SeriesMetrics {
  const last = series[series.length - 1];
  const final = argmax(last);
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
  return { positions, final, settled: levels.findLastIndex(({ top }) => top !== final) + 1 };
}
