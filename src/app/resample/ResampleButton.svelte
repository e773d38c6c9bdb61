<script lang="ts">
  import { isUnfinished } from '../../measure/merge';
  import { findProbe } from '../../measure/probe';
  import type { ResampleRun } from '../../store/run';
  import NumberField from '../controls/NumberField.svelte';
  import { askResample } from '../state/asking';
  import { jobs } from '../state/jobs.svelte';
  import { notices } from '../state/notices.svelte';
  import { runs } from '../state/runs.svelte';
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();
  const MOST_AT_ONCE = 1000;
  const run = $derived(bench.matching<ResampleRun>('resample'));
  const probe = $derived(run && findProbe(run, { boundary: bench.cursor, purpose: 'measure' }));
  const missing = $derived(probe ? probe.planned - probe.continuations.length : 0);
  const running = $derived(Boolean(jobs.on(run?.id)));

  export function start(): void {
    if (missing === 0) askResample(bench, [bench.cursor]);
    else if (!running) void notices.attempt(() => bench.resample([bench.cursor], 0));
  }
</script>

<button class="primary" aria-disabled={missing > 0 && running} onclick={start}>
  {#if missing > 0}{running ? 'Sampling…' : `Finish the other ${missing}`}{:else if probe}Add {bench.samples} more{:else}Resample
    boundary {bench.cursor}{/if}
</button>
{#if run && isUnfinished(run) && !running}
  <button onclick={() => notices.attempt(() => bench.resume(run))}>
    Resume the {run.searching ? 'search' : 'run'}
  </button>
  <button onclick={() => runs.change(run.id, 'dropUnfinished')}>Drop the unfinished</button>
{/if}
<span class="note"><NumberField label="Continuations" min={1} max={MOST_AT_ONCE} bind:value={bench.samples} /></span>
