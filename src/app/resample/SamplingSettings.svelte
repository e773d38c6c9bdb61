<script lang="ts">
  import { CHANNELS } from '../../models/transcript';
  import type { ResampleSettings } from '../../store/run';
  import NumberField from '../controls/NumberField.svelte';
  import Term from '../controls/Term.svelte';
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();

  const FIELDS = [
    { key: 'temperature', label: 'Temperature', min: 0, max: 2, step: 'any' },
    { key: 'topP', label: 'Top-p', min: 0.001, max: 1, step: 'any' },
    { key: 'repetitionPenalty', label: 'Repetition penalty', min: 0.1, max: 5, step: 'any' },
    { key: 'maxTokens', label: 'New tokens, at most', min: 1, max: 131072 },
    { key: 'contextLimit', label: 'Context, at most', min: 2, max: 131072 },
    { key: 'seed', label: 'Seed', min: 0, max: Number.MAX_SAFE_INTEGER },
  ] as const;

  function change(changes: Partial<ResampleSettings>): void {
    [bench.settings, bench.pinned] = [{ ...bench.settings, ...changes }, null];
  }
</script>

<div class="stack">
  <div class="fields">
    <label>
      Channel
      <select bind:value={() => bench.settings.channel, (channel) => change({ channel })}>
        {#each CHANNELS as channel (channel)}<option>{channel}</option>{/each}
      </select>
    </label>
    {#each FIELDS as { key, ...field } (key)}
      <NumberField {...field} bind:value={() => bench.settings[key], (value) => change({ [key]: value })} />
    {/each}
  </div>
  <p class="note">
    The published runs’ <Term term="channel" /> and sampling settings are inferred from the authors’ code. A change starts
    a new run, and the old one is kept.
  </p>
</div>
