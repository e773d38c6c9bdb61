export interface Interval {
  low: number;
  high: number;
}

// The deception corpus uses exactly 1.96, so the published bounds come out to the last digit.
const Z = 1.96;

/** The 95% Wilson score interval on `count / total`, without continuity correction. `total` must be positive. */
export function wilson(count: number, total: number): Interval {
  const share = count / total;
  const shrink = 1 + Z ** 2 / total;
  const centre = (share + Z ** 2 / (2 * total)) / shrink;
  const half = (Z * Math.sqrt((share * (1 - share) + Z ** 2 / (4 * total)) / total)) / shrink;
  return { low: count === 0 ? 0 : centre - half, high: count === total ? 1 : centre + half };
}

/** The range in which `count / total` can end once `pending` more trials have each succeeded, failed or been dropped. */
export function reachableRange(count: number, total: number, pending: number): Interval {
  return { low: count / (total + pending), high: (count + pending) / (total + pending) };
}

export interface Counts {
  count: number;
  graded: number;
}

/** The second share less the first, with Newcombe's 95% hybrid score interval. */
export function newcombe(first: Counts, second: Counts): { difference: number; interval: Interval } {
  const [a, b] = [first, second].map(({ count, graded }) => ({ share: count / graded, ...wilson(count, graded) }));
  const difference = b.share - a.share;
  const low = difference - Math.hypot(b.share - b.low, a.high - a.share);
  return { difference, interval: { low, high: difference + Math.hypot(b.high - b.share, a.share - a.low) } };
}
