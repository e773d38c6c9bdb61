import { outcomeSeries, READOUT_TEMPERATURE } from '../../measure/readout';
import { logitsOf } from '../../measure/verify';
import type { ChangePoints } from '../../stats/change-points';
import { softmax } from '../../stats/distributions';
import { distancesFromFirst, seriesMetrics } from '../../stats/series';
import { optimalActions } from '../../tasks/doorkey/planner';
import { gridOf } from '../../tasks/doorkey/task';
import { citeRun } from '../describe-run';
import type { Case } from '../state/desk.svelte';
import { files } from '../state/workers';
import type { Series } from './series-marks';

/** What the Readout screen draws: the measured series, and what it is drawn against. */
export class ReadoutView {
  analysed = $state<'published' | 'measured'>('published');
  private detected = $state.raw<{ of: number[][]; found: ChangePoints | null } | null>(null);

  constructor(readonly opened: Case) {
    $effect(() => {
      const { series } = this.analysis ?? {};
      if (!series || this.publishedPoints) return;
      void files.findChangePoints(distancesFromFirst(series)).then((found) => (this.detected = { of: series, found }));
    });
  }

  readonly bench = $derived.by(() => this.opened.bench);
  readonly run = $derived(this.bench.readoutRun);
  readonly grid = $derived('gridLines' in this.bench.trace.context ? gridOf(this.bench.trace.context) : null);
  readonly optimal = $derived(this.grid ? optimalActions(this.grid) : []);
  readonly measured: Series = $derived(this.run ? outcomeSeries(this.run, this.bench.temperature) : []);
  /** Only the original has published numbers. */
  readonly published = $derived.by(() => (this.bench.branch === 0 ? this.opened.published : undefined));

  readonly reference: { name: string; series: Series } | null = $derived.by(() => {
    const { bench, published } = this;
    if (published) {
      const rescale = (p: number[]): number[] =>
        bench.temperature === READOUT_TEMPERATURE ? p : softmax(logitsOf(p), bench.temperature);
      return { name: published.origin.toLowerCase(), series: published.state.series.map(rescale) };
    }
    const baseline = bench.baseline(this.run);
    if (!baseline) return null;
    const original = outcomeSeries(baseline, bench.temperature);
    return {
      name: 'original',
      series: this.measured.map((_, boundary) => original[bench.counterparts[boundary]] ?? null),
    };
  });

  /** At the published temperature, whatever the slider says, so that it compares with the published analysis. */
  private readonly wholeMeasured = $derived.by(() => {
    const series = this.run ? outcomeSeries(this.run, READOUT_TEMPERATURE) : [];
    return series.length > 1 && series.every((p) => p !== null) ? series : null;
  });
  readonly hasBoth = $derived(Boolean(this.published && this.wholeMeasured));

  readonly analysis = $derived.by(() => {
    const published = this.analysed === 'published' || !this.wholeMeasured ? this.published : undefined;
    const series = published ? published.state.series : this.wholeMeasured;
    if (!series || series.length < 2) return null;
    const source = `${this.bench.trace.id}: ${published ? published.origin : citeRun(this.run!)}`;
    return { series, published, source, origin: published?.origin ?? 'Measured here' };
  });
  readonly metrics = $derived(this.analysis && seriesMetrics(this.analysis.series));

  readonly publishedPoints = $derived(
    this.analysis?.published?.state.changePoints.accepted ? this.analysis.published.state.changePoints : null,
  );
  readonly changePoints: Partial<ChangePoints> | null = $derived(
    this.publishedPoints ?? (this.detected?.of === this.analysis?.series ? (this.detected?.found ?? null) : null),
  );

  /** To the next flip of the top action or change point, and round again from the start. */
  jumpToNextEvent(): void {
    const flips = this.metrics?.positions.flatMap(({ step }, position) => (step?.flipped ? position : [])) ?? [];
    const events = [...flips, ...(this.changePoints?.accepted ?? [])].sort((a, b) => a - b);
    this.bench.moveTo(events.find((position) => position > this.bench.cursor) ?? events[0] ?? this.bench.cursor);
  }
}
