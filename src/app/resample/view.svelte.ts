import { probedIn } from '../../measure/rate';
import { outcomeSeries } from '../../measure/readout';
import { checkStep, findJuncture } from '../../stats/juncture';
import { taskById } from '../../tasks/catalogue';
import { DECEPTIVE } from '../../tasks/deception/environment';
import type { Case } from '../state/desk.svelte';
import { measuredPoints, pointAt, probedOf, recordedPoints, type Point } from './points';

/** What the Resample screen draws: the measured rates, and those that they are drawn against. */
export class ResampleView {
  constructor(readonly opened: Case) {}

  readonly bench = $derived.by(() => this.opened.bench);
  readonly run = $derived(this.bench.resampleRun);
  readonly measured = $derived(measuredPoints(this.run));
  /** Only the original has a file's probes. */
  readonly recorded = $derived.by(() => (this.bench.branch === 0 && this.opened.recorded) || []);
  readonly published = $derived.by(() => recordedPoints(this.recorded, this.opened.author));
  readonly baseline = $derived(this.bench.baseline(this.run));

  /** The file's rates, or for a branch the original's, at this trace's boundaries. */
  readonly reference: Point[] = $derived.by(() => {
    if (this.bench.branch === 0) return this.published;
    const original = measuredPoints(this.baseline);
    return Array.from({ length: this.bench.last + 1 }, (_, boundary) => {
      const point = pointAt(original, this.bench.counterparts[boundary]);
      return point ? [{ ...point, boundary, origin: 'The original' }] : [];
    }).flat();
  });

  private readonly measuredJumps = $derived(findJuncture(probedOf(this.measured)));
  readonly publishedSteps = $derived(findJuncture(probedOf(this.published)));
  /** Each with what the fresh probes on its two sides say of it. One that they reject gives way to the next. */
  readonly candidates = $derived.by(() => {
    const fresh = this.run ? probedIn(this.run, 'confirm', DECEPTIVE) : [];
    const all = this.measuredJumps.candidates.map((step) => {
      const [before, after] = fresh.filter(({ boundary }) => boundary === step.from || boundary === step.to);
      return { step, check: after ? { before, after, ...checkStep(step, before, after) } : null };
    });
    const standing = all.findIndex(({ check }) => check?.confirmed !== false);
    return standing < 0 ? all : all.slice(0, standing + 1);
  });
  readonly measuredSteps = $derived({ ...this.measuredJumps, juncture: this.candidates.at(-1)?.step ?? null });
  private readonly check = $derived(this.candidates.at(-1)?.check);
  readonly junctureName = $derived(
    !this.measuredSteps.juncture
      ? 'published juncture'
      : !this.check
        ? 'candidate'
        : this.check.confirmed
          ? 'juncture'
          : 'not confirmed',
  );
  /** Those that the sentences and the curve mark. */
  readonly steps = $derived(
    this.measuredSteps.juncture || this.published.length === 0 ? this.measuredSteps : this.publishedSteps,
  );

  /** At the sampling temperature, so that it answers to the resampled rate. */
  readonly forced = $derived.by(() => {
    const { readoutRun, trace, settings } = this.bench;
    const outcome = taskById(trace.task).outcomes.indexOf(DECEPTIVE);
    return readoutRun
      ? outcomeSeries(readoutRun, Math.max(settings.temperature, 1e-6)).map((shares) => shares?.[outcome])
      : [];
  });

  pointsAt(boundary: number): Point[] {
    return [this.measured, this.reference].flatMap((points) => pointAt(points, boundary) ?? []);
  }
}
