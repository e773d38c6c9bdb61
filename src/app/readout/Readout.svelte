<script lang="ts">
  import { outcomeSeries } from '../../measure/readout';
  import { argmax } from '../../stats/distributions';
  import { ACTIONS } from '../../tasks/doorkey/grid';
  import { optimalActions } from '../../tasks/doorkey/planner';
  import { gridOf } from '../../tasks/doorkey/task';
  import { boundaryAxis, SHARE_AXIS } from '../charts/axes';
  import Chart from '../charts/Chart.svelte';
  import Bench from '../controls/Bench.svelte';
  import Provenance from '../controls/Provenance.svelte';
  import RunList from '../controls/RunList.svelte';
  import Sentences from '../controls/Sentences.svelte';
  import { describeRun } from '../describe-run';
  import { percent } from '../format';
  import type { ReadoutCase } from '../state/desk.svelte';
  import { instrument } from '../state/workers';
  import { ARROWS } from './arrows';
  import Bars from './Bars.svelte';
  import GridView from './GridView.svelte';
  import Player from './Player.svelte';
  import ReadoutControls from './ReadoutControls.svelte';
  import { stackMarks } from './series-marks';
  import StepPicker from './StepPicker.svelte';

  const { bench, file }: ReadoutCase = $props();
  const run = $derived(bench.readoutRun);
  const grid = $derived(gridOf(bench.trace.context));
  const optimal = $derived(optimalActions(grid));
  const series = $derived(run ? outcomeSeries(run, bench.temperature) : []);
  const onmove = (boundary: number): void => bench.moveTo(boundary);
  let player = $state<Player>();

  $effect(() => void instrument.setFocus(bench.cursor));
</script>

<Bench {bench} keys={{ ' ': () => player?.toggle() }}>
  {#snippet heading()}
    {#if file}<StepPicker {file} />{/if}
  {/snippet}

  {#snippet left()}
    <Player bind:this={player} {bench} />
    <Sentences trace={bench.trace} cursor={bench.cursor} {onmove} hideLater>
      {#snippet aside(boundary)}
        {const probabilities = $derived(series[boundary])}
        {#if probabilities}
          {const top = $derived(argmax(probabilities))}
          <span class="top" style:border-color="var(--{ACTIONS[top]})">
            {ARROWS[ACTIONS[top]]}
            {percent(probabilities[top], 0)}
          </span>
        {/if}
      {/snippet}
    </Sentences>
  {/snippet}

  {#snippet right()}
    <div class="panel stack">
      <div class="state">
        <figure>
          <GridView {grid} {optimal} probabilities={series[bench.cursor]} />
          <figcaption class="note">{grid.carryingKey ? 'Carrying the key' : 'No key yet'}. Dashed: optimal.</figcaption>
        </figure>
        <Bars probabilities={series[bench.cursor] ?? null} {optimal} />
      </div>
      <Chart
        title="Readout at every boundary"
        legend="From the top: ↑ ↓ ← →."
        source={run ? `${bench.trace.id}: ${describeRun(run)}, temperature ${bench.temperature}` : ''}
        options={{ height: 190, ...boundaryAxis(bench.last), ...SHARE_AXIS, marks: stackMarks(series) }}
        cursor={bench.cursor}
        {onmove}
      />
      <ReadoutControls {bench} />
      {#if run?.readouts.length}<Provenance {run} />{/if}
      <RunList {bench} />
    </div>
  {/snippet}
</Bench>

<style>
  .state {
    display: grid;
    grid-template-columns: 2fr 3fr;
    align-items: start;
    gap: 1.5rem;
  }
  .top {
    border-bottom: 3px solid;
  }
</style>
