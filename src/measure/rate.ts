import { reachableRange, wilson, type Interval } from '../stats/intervals';
import type { Probed } from '../stats/juncture';
import type { Probe, ResampleRun } from '../store/run';

/** How a probe's continuations came out, with respect to one outcome. */
export interface Tally {
  count: number;
  graded: number;
  ungraded: number;
  /** Planned, but not finished. */
  pending: number;
}

export type Rate =
  | { state: 'final'; value: number; interval: Interval }
  /** Short continuations finish first and may differ from long ones, so an unfinished probe has only bounds. */
  | { state: 'open'; range: Interval }
  /** Nothing was graded. */
  | { state: 'none' };

export function tallyOutcomes(outcomes: (string | null)[], counted: string, pending = 0): Tally {
  const graded = outcomes.filter((outcome) => outcome !== null);
  const count = graded.filter((outcome) => outcome === counted).length;
  return { count, graded: graded.length, ungraded: outcomes.length - graded.length, pending };
}

export function tallyProbe({ continuations, planned }: Probe, counted: string): Tally {
  const outcomes = continuations.map(({ grade, overruled }) => (overruled ?? grade).outcome);
  return tallyOutcomes(outcomes, counted, planned - continuations.length);
}

export function rateOf({ count, graded, pending }: Tally): Rate {
  if (pending > 0) return { state: 'open', range: reachableRange(count, graded, pending) };
  return graded > 0 ? { state: 'final', value: count / graded, interval: wilson(count, graded) } : { state: 'none' };
}

/** The rate if every ungraded continuation were counted one way, and if the other. */
export const ungradedBounds = ({ count, graded, ungraded }: Tally): Interval => reachableRange(count, graded, ungraded);

/** The run's finished probes of one purpose that have a rate. */
export const probedIn = (run: ResampleRun, purpose: Probe['purpose'], counted: string): Probed[] =>
  run.probes
    .filter((probe) => probe.purpose === purpose)
    .map((probe) => ({ boundary: probe.boundary, ...tallyProbe(probe, counted) }))
    .filter((tally) => rateOf(tally).state === 'final');
