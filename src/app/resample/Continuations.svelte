<script lang="ts">
  import type { RecordedProbe } from '../../datasets/deception/read-trace';
  import { PAGE_ROWS, pageOf } from '../../datasets/paging';
  import type { Probe, ResampleRun } from '../../store/run';
  import Gradual from '../controls/Gradual.svelte';
  import Pager from '../controls/Pager.svelte';
  import type { Workbench } from '../state/workbench.svelte';
  import { labelOf, measuredEntries, reasonOf, recordedEntries, UNFINISHED, UNGRADED, type Entry } from './entries';
  import EntryAudit from './EntryAudit.svelte';

  /** Either a run's probe or a file's. */
  const { bench, run, probe }: { bench: Workbench; run?: ResampleRun; probe: Probe | RecordedProbe } = $props();
  const [TILES_A_FRAME, TEXTS_A_FRAME] = [100, 5];
  const [MOST_TILES, TILES_A_ROW] = [200, 25];
  const CHARACTERS_A_LINE = 90;
  const DISPUTED = 'where we disagree';
  const entries = $derived('tally' in probe ? recordedEntries(bench.subject, probe) : measuredEntries(run!, probe));
  let filter = $state({ label: '', reason: '', text: '' });
  let pageNumber = $state(0);
  /** The continuation whose tile was pressed, until it has been scrolled to. */
  let sought = $state<number | null>(null);
  let audited = $state<number | null>(null);

  const distinct = (values: string[], chosen: string): string[] =>
    [...new Set([...values, chosen])].filter(Boolean).sort();
  const labelsOf = (entry: Entry): string[] => [entry.label, ...(entry.disputed ? [DISPUTED] : [])];
  const matching = $derived(
    entries.filter(
      (entry) =>
        (!filter.label || labelsOf(entry).includes(filter.label)) &&
        (!filter.reason || reasonOf(entry) === filter.reason) &&
        (!filter.text || entry.text.toLowerCase().includes(filter.text.toLowerCase())),
    ),
  );
  const page = $derived(pageOf(matching, pageNumber));
  const firstTile = $derived(page.first - (page.first % MOST_TILES));
  const tiles = $derived(matching.slice(firstTile, firstTile + MOST_TILES));

  function turnTo(number: number, index: number | null = null): void {
    [pageNumber, sought] = [number, index];
  }

  function seek(index: number): void {
    turnTo(Math.floor(matching.findIndex((entry) => entry.index === index) / PAGE_ROWS), index);
  }

  function reveal(item: HTMLElement): void {
    item.scrollIntoView({ block: 'nearest' });
    sought = null;
  }

  const colour = (label: string): string | undefined =>
    label === UNGRADED || label === UNFINISHED ? undefined : `var(--${label})`;
</script>

<div
  class="tiles"
  aria-hidden="true"
  style:--columns={TILES_A_ROW}
  style:--rows={Math.ceil(Math.min(entries.length, MOST_TILES) / TILES_A_ROW)}
>
  <Gradual items={tiles} key={(entry) => entry.index} perFrame={TILES_A_FRAME}>
    {#snippet children({ index, label })}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (a shortcut into the list below) -->
      <span class={label} style:background={colour(label)} title="{index}: {label}" onclick={() => seek(index)}>
        {label === UNFINISHED ? '' : label === UNGRADED ? '?' : label[0].toUpperCase()}
      </span>{/snippet}
  </Gradual>
</div>
{#if entries.length > MOST_TILES}<p class="note">
    The tiles follow the list’s filters and pages, {MOST_TILES} at a time.
  </p>{/if}
<div class="fields" oninput={() => turnTo(0)}>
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
{#key page.number}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keys) -->
  <ol style:--texts={page.rows.length} tabindex="0" aria-label="Continuations">
    <Gradual items={page.rows} key={(entry) => entry.index} perFrame={TEXTS_A_FRAME}>
      {#snippet children(entry)}
        {const { index, text, label, grade, overruled } = $derived(entry)}
        <!-- A text that is out of sight is not laid out, and the guess at its height decides which are in sight. -->
        <li
          style:border-color={colour(label)}
          style:--lines={2 + Math.ceil(text.length / CHARACTERS_A_LINE)}
          {@attach sought === index && reveal}
        >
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
        </li>{/snippet}
    </Gradual>
  </ol>{/key}
{#if matching.length === 0}<p class="note">No continuation matches.</p>{/if}
<Pager {page} name="continuations" onturn={turnTo} />

<style>
  /* This and the list have room for what is still to be drawn, or each step would make the page jump. */
  .tiles {
    display: grid;
    grid-template: repeat(var(--rows), 1fr) / repeat(var(--columns), 1fr);
    aspect-ratio: var(--columns) / var(--rows);
    gap: 3px;
  }
  .tiles span {
    display: grid;
    place-items: center;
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
    min-height: min(36rem, var(--texts) * 3.5rem);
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
    contain-intrinsic-size: auto calc(var(--lines) * 1lh);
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
