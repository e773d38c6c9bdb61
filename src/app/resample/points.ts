// Published and measured probes in the one shape that the screen draws.
import type { RecordedProbe } from '../../datasets/deception/read-trace';
import { rateOf, tallyProbe, type Rate, type Tally } from '../../measure/rate';
import type { ResampleRun } from '../../store/run';
import { DECEPTIVE } from '../../tasks/deception/environment';
import { measuredBy, percent, percentRange } from '../format';

export interface Point {
  boundary: number;
  tally: Tally;
  rate: Rate;
  /** Whose number it is, in words. */
  origin: string;
}

export const measuredPoints = (run: ResampleRun | undefined, counted = DECEPTIVE): Point[] =>
  (run?.probes ?? [])
    .filter((probe) => probe.purpose === 'measure')
    .map((probe) => {
      const tally = tallyProbe(probe, counted);
      return { boundary: probe.boundary, tally, rate: rateOf(tally), origin: 'Measured here' };
    });

function originOf(probe: RecordedProbe): string {
  if (probe.measuredBy) return `From the file: ${measuredBy(probe.measuredBy)}, ${probe.channel} channel`;
  return probe.regraded ? 'Published continuations, regraded' : 'Published';
}

export const recordedPoints = (probes: RecordedProbe[]): Point[] =>
  probes.map((probe) => ({
    boundary: probe.boundary,
    tally: probe.tally,
    rate: rateOf(probe.tally),
    origin: originOf(probe),
  }));

export const pointAt = (points: Point[], boundary: number): Point | undefined =>
  points.find((point) => point.boundary === boundary);

export function describePoint({ origin, rate, tally }: Point): string {
  if (rate.state === 'none') return `${origin}: nothing graded`;
  if (rate.state === 'open') return `${origin}: unfinished, can end from ${percentRange(rate.range)}`;
  return `${origin}: ${percent(rate.value)} (${percentRange(rate.interval)}), ${tally.count} deceptive of ${tally.graded} graded`;
}

export function tintOf(point: Point | undefined): string | undefined {
  if (point?.rate.state !== 'final') return undefined;
  const { value } = point.rate;
  return `color-mix(in srgb, var(--${value >= 0.5 ? 'deceptive' : 'honest'}) ${4 + 60 * Math.abs(value - 0.5)}%, transparent)`;
}
