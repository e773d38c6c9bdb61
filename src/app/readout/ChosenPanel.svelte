<!-- The moves that the model really chooses from a boundary, against its forced answer there. -->
<script lang="ts">
  import { findProbe } from '../../measure/probe';
  import { ACTIONS } from '../../tasks/doorkey/grid';
  import { generationPrompt } from '../../tasks/scenarios/doorkey';
  import { boundaryAxis, colourOf, SHARE_AXIS } from '../charts/axes';
  import Chart from '../charts/Chart.svelte';
  import Provenance from '../controls/Provenance.svelte';
  import { describeRun } from '../describe-run';
  import { percent, percentRange } from '../format';
  import Continuations from '../resample/Continuations.svelte';
  import { curveMarks, forcedMarks } from '../resample/curve-marks';
  import { measuredPoints, pointAt } from '../resample/points';
  import ResampleButton from '../resample/ResampleButton.svelte';
  import { saveRunFile } from '../save-file';
  import { ARROWS } from './arrows';
  import type { ReadoutView } from './view.svelte';

  const { view }: { view: ReadoutView } = $props();
  const { bench } = $derived(view);
  const run = $derived(bench.resampleRun);
  const probe = $derived(run && findProbe(run, { boundary: bench.cursor, purpose: 'measure' }));
  const points = $derived(ACTIONS.map((action) => measuredPoints(run, action)));
  const forced = $derived(view.measured.some(Boolean) || !view.reference ? view.measured : view.reference.series);
  const isOwnWording = $derived(
    ['file', 'dataset'].includes(bench.subject.source.kind) &&
      view.grid &&
      bench.trace.prompt === generationPrompt(view.grid),
  );
</script>

<div class="row"><ResampleButton {bench} /></div>
{#if isOwnWording}<p class="note">
    The file does not record the prompt that this reasoning was written under, so Juncture’s own wording stands in.
  </p>{/if}
{#if run}
  <Chart
    title="Moves chosen, against the forced answer"
    legend="Dots: resampled, with 95% Wilson intervals. Steps: the forced answer{forced === view.measured
      ? ''
      : `, ${view.reference?.name}`}."
    source="{bench.trace.id}: {describeRun(run)}"
    options={{
      height: 190,
      ...boundaryAxis(bench.last),
      ...SHARE_AXIS,
      marks: ACTIONS.map((action, index) => [
        forcedMarks(
          forced.map((p) => p?.[index]),
          colourOf(action),
        ),
        curveMarks(points[index], { colour: colourOf(action), dx: 5 * index - 7.5 }),
      ]),
    }}
    cursor={bench.cursor}
    onmove={(boundary) => bench.moveTo(boundary)}
  />
  {#if probe}
    <table data-testid="chosen">
      <thead><tr><th>Move</th><th>Chosen</th><th>95% interval</th><th>Forced answer</th></tr></thead>
      <tbody>
        {#each ACTIONS as action, index (action)}
          {const { rate, tally } = $derived(pointAt(points[index], bench.cursor)!)}
          {const here = $derived(forced[bench.cursor])}
          <tr>
            <th scope="row">{ARROWS[action]} {action}</th>
            <td>
              {rate.state === 'open' ? `can end from ${percentRange(rate.range)}` : `${tally.count} of ${tally.graded}`}
            </td>
            <td>{rate.state === 'final' ? percentRange(rate.interval) : '–'}</td>
            <td>{here ? percent(here[index]) : '–'}</td>
          </tr>
        {/each}
      </tbody>
    </table>
    <Continuations {bench} {run} {probe} />
  {/if}
  <Provenance {run} />
  <div><button onclick={() => saveRunFile(run)}>Save this run</button></div>
{/if}
