<!-- The charting library, a screen's script and its drawing each take a task of their own. -->
<script lang="ts">
  import Later from '../controls/Later.svelte';
  import { desk } from '../state/desk.svelte';

  const charts = import('../charts/Chart.svelte');
  const readout = () => charts.then(() => import('../readout/Readout.svelte'));
  const resample = () => charts.then(() => import('../resample/Resample.svelte'));
  const library = () => charts.then(() => import('../library/Library.svelte'));
</script>

{#if desk.screen === 'library'}
  {#await library() then { default: Library }}<Later><Library /></Later>{/await}
{:else if desk.screen === 'model'}
  {#await import('../model/ModelScreen.svelte') then { default: ModelScreen }}<ModelScreen />{/await}
{:else}
  {#key desk.current}
    {#await desk.screen === 'readout' ? readout() : resample() then { default: Measuring }}
      {#if desk.current}<Later><Measuring opened={desk.current} /></Later>{/if}
    {/await}
  {/key}
{/if}
