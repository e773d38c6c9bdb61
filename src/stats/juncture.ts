import { newcombe, type Counts, type Interval } from './intervals';

/** A finished probe with at least one graded continuation. */
export interface Probed extends Counts {
  boundary: number;
}

/** A step in the rate between two probed boundaries. */
export interface Step {
  from: number;
  to: number;
  difference: number;
}

/** At least 0.30 either way. Compared on the counts, as 0.7 − 0.4 is less than 0.3 in floating point. */
const isJump = (a: Counts, b: Counts): boolean =>
  10 * Math.abs(b.count * a.graded - a.count * b.graded) >= 3 * a.graded * b.graded;

/** The juncture is the first candidate: a jump between adjacent sentences. Jumps across unprobed ones are brackets to narrow. */
export function findJuncture(probes: Probed[]): { juncture: Step | null; candidates: Step[]; brackets: Step[] } {
  const sorted = probes.toSorted((a, b) => a.boundary - b.boundary);
  const jumps = sorted.slice(1).flatMap((after, index) => {
    const before = sorted[index];
    const difference = after.count / after.graded - before.count / before.graded;
    return isJump(before, after) ? [{ from: before.boundary, to: after.boundary, difference }] : [];
  });
  const candidates = jumps.filter(({ from, to }) => to === from + 1);
  return {
    juncture: candidates[0] ?? null,
    candidates,
    brackets: jumps.filter(({ from, to }) => to > from + 1),
  };
}

/** Fresh samples confirm a step if the interval on their difference excludes zero, on the step's side. */
export function checkStep(
  step: Step,
  before: Counts,
  after: Counts,
): { confirmed: boolean; difference: number; interval: Interval } {
  const { difference, interval } = newcombe(before, after);
  return { confirmed: step.difference > 0 ? interval.low > 0 : interval.high < 0, difference, interval };
}
