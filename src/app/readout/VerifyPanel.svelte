<script lang="ts">
  import { rectY, ruleY } from '@observablehq/plot';
  import {
    AUTHORS_AGREEMENT,
    canVerify,
    compareSeries,
    EXPECTED_STEPS,
    gapSteps,
    LIKELY_DATES,
    logitsOf,
  } from '../../measure/verify';
  import type { ReadoutRun } from '../../store/run';
  import { boundaryAxis } from '../charts/axes';
  import Chart from '../charts/Chart.svelte';
  import { symbols } from '../charts/path-marks';
  import { describeRun } from '../describe-run';
  import { percent } from '../format';
  import { askReadout } from '../state/asking';
  import { notices } from '../state/notices.svelte';
  import { pinnedModel } from '../state/site';
  import type { ReadoutView } from './view.svelte';

  const { view, series }: { view: ReadoutView; series: number[][] } = $props();
  const { bench, run } = $derived(view);
  const comparison = $derived(run ? compareSeries(run.readouts, series) : null);
  const measurable = $derived(bench.cursor <= bench.trace.sentences.length && Boolean(view.grid));
  const here = $derived(comparison?.positions.find(({ position }) => position === bench.cursor));

  const gapsOf = (standingOut: boolean): number[][] =>
    comparison!.positions.flatMap(({ position, gapSteps, flagged }) =>
      gapSteps !== null && flagged === standingOut ? [[position, gapSteps]] : [],
    );

  const byDate = $derived(
    LIKELY_DATES.flatMap((date) => {
      const readout = bench
        .matching<ReadoutRun>('readout', bench.trace, date)
        ?.readouts.find(({ boundary }) => boundary === bench.cursor);
      return readout ? { date, logits: readout.logits } : [];
    }),
  );
  const dateSpread = $derived(Math.max(...byDate.flatMap((a) => byDate.map((b) => gapSteps(a.logits, b.logits)))));

  async function tryDates(): Promise<void> {
    const only = [bench.cursor];
    for (const date of LIKELY_DATES) if (!(await bench.readOut({ only, date }))) return;
  }
</script>

<div class="row">
  <button
    class="primary"
    disabled={!measurable}
    onclick={() => notices.attempt(() => bench.readOut({ only: [bench.cursor] }))}
  >
    Check position {bench.cursor}
  </button>
  <button disabled={bench.trace.sentences.length === 0} onclick={() => askReadout(bench)}>Check every position</button>
  <button disabled={!measurable} onclick={() => notices.attempt(tryDates)}>Try {LIKELY_DATES.length} dates here</button>
</div>

{#if run && comparison}
  {#await pinnedModel then { revision }}
    {#if canVerify(run.model, revision)}
      <p><b>A verification,</b> by {run.model.name} at revision <code>{revision}</code>.</p>
    {:else}
      <p class="warning">
        <b>A comparison, not a verification.</b> Only gpt-oss-20b at the pinned revision, on a device that has not failed
        its self-check, can verify.
      </p>
    {/if}
  {/await}
  <table data-testid="comparison">
    <thead>
      <tr>
        <td></td><th>Position {bench.cursor}</th><th>All {comparison.positions.length} checked</th><th>To expect</th>
      </tr>
    </thead>
    <tbody>
      <tr>
        <th scope="row">Logit-gap difference, in steps of 0.125</th>
        <td>{here?.gapSteps?.toFixed(1) ?? '–'}{here?.flagged ? ', stands out' : ''}</td>
        <td>
          median {comparison.medianSteps?.toFixed(1) ?? '–'}, largest {comparison.largestSteps?.toFixed(1) ?? '–'}
        </td>
        <td>median {EXPECTED_STEPS.median}, up to {EXPECTED_STEPS.largest}</td>
      </tr>
      <tr>
        <th scope="row">Total variation</th><td>{here?.totalVariation.toFixed(3) ?? '–'}</td><td>
          largest {comparison.largestTotalVariation.toFixed(3)}
        </td><td>up to 0.045 a step</td>
      </tr>
      <tr>
        <th scope="row">Same top action</th>
        <td>{here ? (here.sameTop ? 'yes' : 'no') : '–'}</td>
        <td>{comparison.agreements}, or {percent(comparison.agreements / comparison.positions.length)}</td>
        <td>{percent(AUTHORS_AGREEMENT)} in the authors’ replay</td>
      </tr>
    </tbody>
  </table>
  {#if comparison.positions.some((position) => position.gapSteps === null)}<p class="warning">
      The table has probabilities of exactly 0, so it has been rounded. Those positions have no logit gaps.
    </p>{/if}
  {const flagged = $derived(comparison.positions.filter((position) => position.flagged))}
  <Chart
    title="Logit-gap difference, in rounding steps"
    legend="Shaded: the spread to expect. Crosses stand out: {flagged.length} of {comparison.positions.length}."
    source="{bench.trace.id}: {describeRun(run)}"
    options={{
      height: 140,
      ...boundaryAxis(bench.last),
      y: {
        label: null,
        ticks: 4,
        domain: [0, Math.max(EXPECTED_STEPS.largest, comparison.flagLimitSteps, comparison.largestSteps ?? 0)],
      },
      marks: [
        rectY([EXPECTED_STEPS.largest], { x1: -0.5, x2: bench.last + 0.5, y: (steps) => steps, fill: 'var(--wash)' }),
        ruleY([comparison.flagLimitSteps], { strokeDasharray: '3 3' }),
        symbols(gapsOf(false), 'dot', { fill: 'currentColor' }),
        symbols(gapsOf(true), 'cross', { fill: 'none', stroke: 'var(--juncture)', 'stroke-width': 1.5 }),
      ],
    }}
    cursor={bench.cursor}
    onmove={(boundary) => bench.moveTo(boundary)}
  />
{/if}
{#if byDate.length > 1 && !series[bench.cursor].includes(0)}
  <table data-testid="dates">
    <thead><tr><th>Prompt date</th><th>Steps from the table’s position {bench.cursor}</th></tr></thead>
    <tbody>
      {#each byDate as { date, logits } (date)}<tr>
          <td>{date}</td><td>{gapSteps(logits, logitsOf(series[bench.cursor])).toFixed(1)}</td>
        </tr>{/each}
    </tbody>
  </table>
  <p>The date alone moves this position’s gaps by up to {dateSpread.toFixed(1)} steps.</p>
{/if}
<p class="note">
  A correct engine differs: the published run used bfloat16 and an unrecorded date. The spread to expect is that of
  Transformers in bfloat16 on synthetic checkpoints, and is not yet calibrated on the real weights. The authors replayed
  change points and their controls, not a random sample.
</p>
