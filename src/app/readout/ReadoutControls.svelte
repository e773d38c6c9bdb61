<script lang="ts">
  import { citeRun } from '../describe-run';
  import { saveFile, saveRunFile } from '../save-file';
  import { jobs } from '../state/jobs.svelte';
  import { askReadout } from '../state/asking';
  import type { Workbench } from '../state/workbench.svelte';
  import { files } from '../state/workers';

  const { bench }: { bench: Workbench } = $props();
  const run = $derived(bench.readoutRun);
  const own = $derived(bench.matching('readout'));
  const whole = $derived(run?.readouts.length === bench.trace.sentences.length + 1);

  function setDate({ currentTarget: input }: Event & { currentTarget: HTMLInputElement }): void {
    if (input.reportValidity()) [bench.date, bench.pinned] = [input.value, null];
  }
</script>

<div class="row apart">
  <label class="note">
    Temperature
    <input type="range" min="0.1" max="2" step="0.05" bind:value={bench.temperature} />
    <span class="number">{bench.temperature.toFixed(2)}</span>
  </label>
  <label class="note">
    Prompt date <input type="date" required max="9999-12-31" value={bench.date} onchange={setDate} />
  </label>
</div>
<div class="row">
  {#if (!whole || run !== own) && bench.trace.prompt}
    <button class="primary" disabled={Boolean(jobs.on(own?.id))} onclick={() => askReadout(bench)}>
      {bench.trace.sentences.length > 0 ? 'Measure every boundary' : 'Measure position 0'}
    </button>
  {/if}
  {#if run && whole}
    <button
      title="CSV, at the published temperature of 0.7"
      onclick={() => saveFile(`${run.trace.id}.csv`, files.timeseriesFile(citeRun(run), run))}
    >
      Save table
    </button>
    <button onclick={() => saveRunFile(run, bench.cursor)}>Save run</button>
  {/if}
</div>
