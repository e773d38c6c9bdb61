<script lang="ts">
  import { findProbe } from '../../measure/probe';
  import type { ResampleRun } from '../../store/run';
  import NumberField from '../controls/NumberField.svelte';
  import { askResample } from '../state/asking';
  import { jobs } from '../state/jobs.svelte';
  import { notices } from '../state/notices.svelte';
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();
  const run = $derived(bench.matching<ResampleRun>('resample'));
  const probe = $derived(run && findProbe(run, { boundary: bench.cursor, purpose: 'measure' }));
  const missing = $derived(probe ? probe.planned - probe.continuations.length : 0);
  const busy = $derived(missing > 0 && Boolean(jobs.on(run?.id)));

  const start = (): unknown =>
    missing > 0 ? notices.attempt(() => bench.resample([bench.cursor], 0)) : askResample(bench, [bench.cursor]);
</script>

<button class="primary" disabled={busy} onclick={start}>
  {#if busy}Sampling…{:else if missing > 0}Finish the other {missing}{:else if probe}Add {bench.samples} more{:else}Resample
    boundary {bench.cursor}{/if}
</button>
<span class="note"><NumberField label="Continuations" min={1} max={1000} bind:value={bench.samples} /></span>
