<script lang="ts">
  import type { Adapter } from '../../measure/instrument';
  import NumberField from '../controls/NumberField.svelte';
  import { model } from '../state/model.svelte';
  import { DEFAULT_BUDGET_MEGABYTES, settings } from '../state/settings';

  const { adapter }: { adapter: Adapter | null } = $props();
  const budget = settings.budgetMegabytes;
  const PRESETS = [
    [DEFAULT_BUDGET_MEGABYTES, 'Not sure, or 8 GB of shared memory'],
    [6500, 'A graphics card with 8 GB'],
    [9000, '16 GB of shared memory'],
    [10500, 'A graphics card with 12 GB'],
    [14500, 'A graphics card with 16 GB'],
    [16000, '24 GB of shared memory'],
    [21000, 'A card with 24 GB, or 32 GB shared'],
  ] as const;
</script>

<section class="panel stack">
  <h2>This device</h2>
  {#if adapter}
    <p>
      WebGPU adapter: <b>{adapter.description}</b>{adapter.isSoftware
        ? '. It is a software adapter, far too slow for any but the smallest models.'
        : ''}
    </p>
    {#if navigator.userAgent.includes('Windows')}
      <p class="note">
        On Windows, Chrome may take the integrated GPU. To use the other, open Settings › System › Display › Graphics,
        set your browser to High performance, and restart it.
      </p>
    {/if}
    <div class="row">
      <label>
        Your machine
        <select bind:value={budget.value}>
          {#each PRESETS as [megabytes, name] (megabytes)}<option value={megabytes}>{name}</option>{/each}
          {#if PRESETS.every(([megabytes]) => megabytes !== budget.value)}<option value={budget.value}>
              Your own figure
            </option>{/if}
        </select>
      </label>
      <NumberField label="GPU memory to use, in MB" min={1} max={1e6} bind:value={budget.value} />
      {#if model.info?.backend === 'engine' && !model.info.practice && model.budget !== budget.value}
        <button class="primary" onclick={() => model.reload()}>Reload the model with it</button>
      {/if}
    </div>
    <p class="note">
      WebGPU does not report free memory, so Juncture keeps within this budget. It changes the speed, never a result.
    </p>
  {:else}
    <p class="warning">
      This browser offers no WebGPU adapter. The practice model runs on the CPU, and published data and your own server
      work as usual. For real models use a recent Chrome, Edge or Safari, with hardware acceleration on.
    </p>
  {/if}
</section>
