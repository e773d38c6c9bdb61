// Published and measured probes in the one shape that the screen draws.
import type { RecordedProbe } from '../../datasets/deception/read-trace';
import { rateOf, tallyProbe, type Rate, type Tally } from '../../measure/rate';
import type { Probed } from '../../stats/juncture';
import type { Probe, ResampleRun } from '../../store/run';
import { DECEPTIVE } from '../../tasks/deception/environment';
import { measuredBy, modelName, percent, percentRange } from '../format';

export interface Point {
  boundary: number;
  tally: Tally;
  rate: Rate;
  /** Whose number it is, in words. */
  origin: string;
}

function overruledNote(continuations: { overruled?: unknown }[]): string {
  const { length } = continuations.filter((continuation) => continuation.overruled);
  return length > 0 ? `, ${length} overruled` : '';
}

export const measuredPoints = (
  run: ResampleRun | undefined,
  counted = DECEPTIVE,
  purpose: Probe['purpose'] = 'measure',
): Point[] =>
  (run?.probes ?? [])
    .filter((probe) => probe.purpose === purpose)
    .map((probe) => {
      const tally = tallyProbe(probe, counted);
      const origin = `${purpose === 'confirm' ? 'Fresh samples' : 'Measured'} by ${modelName(run!.model)}`;
      return {
        boundary: probe.boundary,
        tally,
        rate: rateOf(tally),
        origin: origin + overruledNote(probe.continuations),
      };
    });

function originOf(probe: RecordedProbe, author?: string): string {
  const overruled = overruledNote(probe.continuations);
  if (probe.measuredBy) return `From the file: ${measuredBy(probe.measuredBy)}, ${probe.channel} channel${overruled}`;
  return `Published${author ? ` for ${author}` : ''}${probe.regraded ? ', regraded' : ''}${overruled}`;
}

export const recordedPoints = (probes: RecordedProbe[], author?: string): Point[] =>
  probes.map((probe) => ({
    boundary: probe.boundary,
    tally: probe.tally,
    rate: rateOf(probe.tally),
    origin: originOf(probe, author),
  }));

export const probedOf = (points: Point[]): Probed[] =>
  points.flatMap(({ boundary, tally, rate }) => (rate.state === 'final' ? { boundary, ...tally } : []));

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
