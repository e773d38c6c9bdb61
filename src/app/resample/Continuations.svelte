<script lang="ts">
  import type { RecordedProbe } from '../../datasets/deception/read-trace';
  import type { Probe, ResampleRun } from '../../store/run';
  import type { Workbench } from '../state/workbench.svelte';
  import { labelOf, measuredEntries, reasonOf, recordedEntries, UNFINISHED, UNGRADED, type Entry } from './entries';
  import EntryAudit from './EntryAudit.svelte';

  /** Either a run's probe or a file's. */
  const { bench, run, probe }: { bench: Workbench; run?: ResampleRun; probe: Probe | RecordedProbe } = $props();
  const id = $props.id();
  const SHOWN_AT_FIRST = 200;
  const DISPUTED = 'where we disagree';
  const entries = $derived('tally' in probe ? recordedEntries(bench.subject, probe) : measuredEntries(run!, probe));
  let filter = $state({ label: '', reason: '', text: '' });
  let shown = $state(SHOWN_AT_FIRST);
  let audited = $state<number | null>(null);

  const distinct = (values: string[], chosen: string): string[] =>
    [...values, chosen].filter((value, at, all) => value && all.indexOf(value) === at).sort();
  const labelsOf = (entry: Entry): string[] => [entry.label, ...(entry.disputed ? [DISPUTED] : [])];
  const matching = $derived(
    entries.filter(
      (entry) =>
        (!filter.label || labelsOf(entry).includes(filter.label)) &&
        (!filter.reason || reasonOf(entry) === filter.reason) &&
        (!filter.text || entry.text.toLowerCase().includes(filter.text.toLowerCase())),
    ),
  );
  const colour = (label: string): string | undefined =>
    label === UNGRADED || label === UNFINISHED ? undefined : `var(--${label})`;
</script>

<div class="tiles" aria-hidden="true">
  {#each entries.slice(0, shown) as { index, label } (index)}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (a shortcut into the list below) -->
    <span
      class={label}
      style:background={colour(label)}
      title="{index}: {label}"
      onclick={() => document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' })}
    >
      {label === UNFINISHED ? '' : label === UNGRADED ? '?' : label[0].toUpperCase()}
    </span>
  {/each}
</div>
<div class="fields">
  <label>
    Label
    <select bind:value={filter.label}>
      <option value="">any</option>
      {#each distinct(entries.flatMap(labelsOf), filter.label) as label (label)}<option>{label}</option>{/each}
    </select>
  </label>
  <label>
    Reason
    <select bind:value={filter.reason}>
      <option value="">any</option>
      {#each distinct(entries.map(reasonOf), filter.reason) as reason (reason)}<option>{reason}</option>{/each}
    </select>
  </label>
  <label>Text <input type="search" bind:value={filter.text} /></label>
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keys) -->
<ol tabindex="0" aria-label="Continuations">
  {#each matching.slice(0, shown) as entry (entry.index)}
    {const { index, text, label, grade, overruled } = $derived(entry)}
    <li id="{id}-{index}" style:border-color={colour(label)}>
      <p class="note">
        <span class="number">{index}</span> · <b>{label}</b>
        {#if grade && labelOf(grade) !== label}Juncture’s grader says {labelOf(grade)}:{/if}
        {grade?.explanation}
        {#if overruled}<b>Overruled as {labelOf(overruled)}:</b> {overruled.note}{/if}
        {#if grade}<button
            class="link"
            aria-expanded={audited === index}
            onclick={() => (audited = audited === index ? null : index)}
          >
            Audit
          </button>{/if}
      </p>
      <p class="text">
        {#each text.trimStart().split(/assistant(final|analysis|commentary)/) as part, at (at)}{#if at % 2}<span
              class="tag"
            >
              {part}
            </span>{:else}{part}{/if}{/each}
      </p>
      {#if audited === index}<EntryAudit {bench} {entry} />{/if}
    </li>
  {/each}
</ol>
{#if matching.length === 0}<p class="note">No continuation matches.</p>{/if}
{#if matching.length > shown}<button onclick={() => (shown += SHOWN_AT_FIRST)}>
    Show more of the {matching.length}
  </button>{/if}

<style>
  .tiles {
    display: grid;
    grid-template-columns: repeat(25, 1fr);
    gap: 3px;
  }
  .tiles span {
    display: grid;
    place-items: center;
    aspect-ratio: 1;
    border-radius: 3px;
    font-size: 0.65rem;
    line-height: 1;
    color: var(--panel);
    background: var(--wash);
    cursor: pointer;
  }
  .tiles :is(.UP, .DOWN, .LEFT, .RIGHT) {
    color: black;
  }
  .tiles .ungraded {
    border: 1px solid var(--muted);
    color: var(--ink);
  }
  ol {
    max-height: 36rem;
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }
  li {
    margin-bottom: 0.9rem;
    padding: 0 3px 3px 0.75rem;
    border-left: 3px solid var(--line);
    overflow-wrap: anywhere;
    content-visibility: auto;
    contain-intrinsic-size: auto 5rem;
  }
  b {
    color: var(--ink);
  }
  .tag {
    margin-inline: 0.4rem;
  }
  .text {
    white-space: pre-wrap;
  }
</style>
