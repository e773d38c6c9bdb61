<script lang="ts">
  import { alignedPoints, keyBoundaries } from '../../stats/series';
  import { ACTIONS } from '../../tasks/doorkey/grid';
  import AlignedChart, { BOUNDARY_NAMES } from '../charts/AlignedChart.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import Term from '../controls/Term.svelte';
  import { saveFile } from '../save-file';
  import { files } from '../state/workers';
  import type { ReadoutView } from './view.svelte';

  const { view }: { view: ReadoutView } = $props();
  const { bench, analysis, metrics, changePoints } = $derived(view);
  const here = $derived(metrics?.positions[bench.cursor]);
  const figure = (value: number | undefined): string => value?.toFixed(4) ?? '–';
</script>

{#snippet jump(boundary: number)}
  <button class="link" aria-label="Go to boundary {boundary}" onclick={() => bench.moveTo(boundary)}>{boundary}</button>
{/snippet}

{#if analysis && metrics && here}
  {#if view.hasBoth}<Tabs
      label="Series"
      tabs={{ published: view.published!.origin, measured: 'Measured here' }}
      bind:value={view.analysed}
    />{/if}
  <table>
    <tbody>
      {#each Object.entries(keyBoundaries(metrics)) as [type, boundary] (type)}
        <tr><th scope="row">{BOUNDARY_NAMES[type]}</th><td>{@render jump(boundary ?? 0)}</td></tr>
      {/each}
      <tr>
        <th scope="row"><Term term="change point" label="Change points" /></th>
        <td class="row" data-testid="change-points">
          {#each changePoints?.accepted ?? [] as boundary (boundary)}{@render jump(boundary)}{:else}{changePoints
              ? 'none'
              : '–'}{/each}
        </td>
      </tr>
      <tr><th scope="row">Here: entropy, in bits</th><td>{figure(here.entropy)}</td></tr>
      <tr>
        <th scope="row">Here: probability of the final action, {ACTIONS[metrics.final]}</th><td>
          {figure(here.finalProbability)}
        </td>
      </tr>
      <tr>
        <th scope="row">From the readout before: Jensen–Shannon, total variation</th><td>
          {figure(here.step?.js)}, {figure(here.step?.tv)}
        </td>
      </tr>
      <tr>
        <th scope="row">To the last readout: Jensen–Shannon, total variation</th><td>
          {figure(here.jsToFinal)}, {figure(here.tvToFinal)}
        </td>
      </tr>
    </tbody>
  </table>
  <AlignedChart
    title="The final action around each boundary"
    points={alignedPoints(metrics)}
    source={analysis.source}
  />
  <div class="row apart">
    <span class="note">{analysis.origin}, at temperature 0.7.</span>
    <button
      onclick={() =>
        saveFile(
          `${bench.trace.id}.analysis.csv`,
          files.analysisFile(analysis.source, bench.trace.id, analysis.series, changePoints),
        )}
    >
      Save every column
    </button>
  </div>
{:else}
  <p class="note">The analysis needs a readout at every boundary.</p>
{/if}
