<script lang="ts">
  import { untrack } from 'svelte';
  import { argmax } from '../../stats/distributions';
  import { ACTIONS } from '../../tasks/doorkey/grid';
  import { boundaryAxis, SHARE_AXIS } from '../charts/axes';
  import Chart from '../charts/Chart.svelte';
  import Bench from '../controls/Bench.svelte';
  import Later from '../controls/Later.svelte';
  import Provenance from '../controls/Provenance.svelte';
  import RunList from '../controls/RunList.svelte';
  import Sentences from '../controls/Sentences.svelte';
  import { describeRun } from '../describe-run';
  import { modelName, percent } from '../format';
  import type { Case } from '../state/desk.svelte';
  import { opener } from '../state/opening.svelte';
  import { instrument } from '../state/workers';
  import { ARROWS } from './arrows';
  import Bars from './Bars.svelte';
  import DistanceChart from './DistanceChart.svelte';
  import GridView from './GridView.svelte';
  import Player from './Player.svelte';
  import ReadoutControls from './ReadoutControls.svelte';
  import ReadoutTools from './ReadoutTools.svelte';
  import { outlineMarks, stackMarks } from './series-marks';
  import StepPicker from './StepPicker.svelte';
  import { ReadoutView } from './view.svelte';

  const { opened }: { opened: Case } = $props();
  const view = new ReadoutView(untrack(() => opened));
  const { bench, run, grid, optimal, measured, published, reference } = $derived(view);
  /** A published series is the ground that the measured one is laid over. A branch is itself the ground. */
  const [ground, overlay] = $derived(published ? [reference!.series, measured] : [measured, reference?.series ?? []]);
  const here = $derived(measured[bench.cursor] ?? ground[bench.cursor] ?? null);
  const against = $derived(measured[bench.cursor] && reference?.series[bench.cursor]);
  const source = $derived([published?.origin, run && describeRun(run)].filter(Boolean).join('; '));
  const legend = $derived(
    published ? `${published.origin}${run ? '; lines: measured here' : ''}.` : reference ? 'Lines: the original.' : '',
  );
  const onmove = (boundary: number): void => bench.moveTo(boundary);
  let player = $state<Player>();

  $effect(() => void instrument.setFocus(bench.cursor));
</script>

<Bench {bench} keys={{ ' ': () => player?.toggle(), n: () => view.jumpToNextEvent() }}>
  {#snippet heading()}
    {#if view.opened.steps}<StepPicker steps={view.opened.steps} />{/if}
  {/snippet}

  {#snippet left()}
    {#if view.opened.missingText}
      <p class="warning" role="status">
        {view.opened.missingText}
        {#if grid}<button class="link" onclick={() => opener.fetchAndOpen(view.opened.reference, bench.cursor)}>
            Fetch from the Hub
          </button>{/if}
      </p>
    {/if}
    <div class="row apart">
      <Player bind:this={player} {bench} />
      {#if view.analysis}<button title="The N key" onclick={() => view.jumpToNextEvent()}>Next turn</button>{/if}
    </div>
    <Sentences trace={bench.trace} last={bench.last} cursor={bench.cursor} {onmove} hideLater>
      {#snippet aside(boundary)}
        {const probabilities = $derived(ground[boundary])}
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
          {#if grid}<GridView {grid} {optimal} probabilities={here} />{/if}
          <figcaption class="note">
            {grid ? `${grid.carryingKey ? 'Carrying the key' : 'No key'}. Dashed: optimal.` : 'The table has no grid.'}
          </figcaption>
        </figure>
        <div class="stack">
          <Bars
            probabilities={here}
            {optimal}
            reference={against && reference ? { name: reference.name, probabilities: against } : null}
          />
          <p class="note" data-testid="origin">
            {#if measured[bench.cursor]}Measured by {modelName(run!.model)}{:else if here}{published?.origin}{view
                .opened.author
                ? `, ${view.opened.author}`
                : ''}{bench.temperature === 0.7 ? '' : ', rescaled'}{:else}Not measured{/if}
          </p>
        </div>
      </div>
      <Chart
        title="Readout at every boundary"
        legend="From the top: ↑ ↓ ← →. {legend}"
        source="{bench.trace.id}: {source}; temperature {bench.temperature}"
        options={{
          height: 170,
          ...boundaryAxis(bench.last),
          ...SHARE_AXIS,
          marks: [stackMarks(ground), outlineMarks(overlay)],
        }}
        cursor={bench.cursor}
        {onmove}
      />
      {#if view.analysis}<Later><DistanceChart {view} /></Later>{/if}
      <Later><ReadoutControls {bench} /></Later>
      {#if run?.readouts.length}<Later><Provenance {run} /></Later>{/if}
      <RunList {bench} />
    </div>
    <Later><ReadoutTools {view} /></Later>
  {/snippet}
</Bench>

<style>
  .state {
    display: grid;
    grid-template-columns: 1fr 2fr;
    align-items: start;
    gap: 1.5rem;
  }
  .top {
    border-bottom: 3px solid;
  }
  @media (width < 32rem) {
    .state {
      grid-template-columns: 1fr;
    }
    figure {
      max-width: 14rem;
    }
  }
</style>
