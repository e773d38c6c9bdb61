<script lang="ts">
  import ExactPrompt from '../controls/ExactPrompt.svelte';
  import NumberField from '../controls/NumberField.svelte';
  import SentenceEditor from '../controls/SentenceEditor.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import { askRange } from '../state/asking';
  import AuditPanel from './AuditPanel.svelte';
  import ResampleExports from './ResampleExports.svelte';
  import SamplingSettings from './SamplingSettings.svelte';
  import type { ResampleView } from './view.svelte';

  const { view }: { view: ResampleView } = $props();
  const { bench } = $derived(view);
  const TABS = {
    audit: 'Continuations',
    range: 'Range',
    edit: 'What if',
    settings: 'Settings',
    prompt: 'Prompt',
    save: 'Save',
  };
  let tab = $state('audit');
  let from = $derived(Math.min(1, bench.last));
  let to = $derived(bench.last);
</script>

<div class="panel stack">
  <Tabs label="Tools" tabs={TABS} bind:value={tab} />
  {#if tab === 'audit'}
    <AuditPanel {view} />
  {:else if tab === 'range'}
    <div class="row">
      <NumberField label="From boundary" min={0} max={to} bind:value={from} />
      <NumberField label="to" min={from} max={bench.last} bind:value={to} />
      <button
        onclick={() =>
          askRange(
            bench,
            Array.from({ length: to - from + 1 }, (_, at) => from + at),
          )}
      >
        Probe them all
      </button>
    </div>
    <p class="note">Each is brought up to {bench.samples} continuations, all in one batch.</p>
  {:else if tab === 'edit'}
    <SentenceEditor {bench} />
    <p class="note">
      To put in a sentence that the model wrote itself, audit one of the continuations of the boundary before it.
    </p>
  {:else if tab === 'settings'}
    <SamplingSettings {bench} />
  {:else if tab === 'prompt'}
    <p class="note">Hidden state: <code>{JSON.stringify(bench.trace.context)}</code></p>
    <p class="note">
      Source: <code>{bench.subject.source.name}</code>{#if bench.subject.source.revision}&nbsp;at <code>
          {bench.subject.source.revision}
        </code>{/if}
    </p>
    <ExactPrompt run={view.run} request={{ trace: bench.trace, boundary: bench.cursor, settings: bench.settings }} />
  {:else}
    <ResampleExports {view} />
  {/if}
</div>
