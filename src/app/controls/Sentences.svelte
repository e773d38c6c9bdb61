<script lang="ts">
  import type { Snippet } from 'svelte';
  import { on } from 'svelte/events';
  import type { Trace } from '../../tasks/task';
  import { spanText } from '../../tasks/text';
  import Gradual from './Gradual.svelte';

  interface Props {
    trace: Trace;
    /** Past the trace's own end, a published series has boundaries but no text. */
    last: number;
    cursor: number;
    onmove(boundary: number): void;
    /** Blur the sentences after the cursor. */
    hideLater?: boolean;
    /** A CSS colour behind a boundary's sentence. */
    tint?(boundary: number): string | undefined;
    describe?(boundary: number): string | undefined;
    aside: Snippet<[boundary: number]>;
  }
  const { trace, last, cursor, onmove, hideLater = false, tint, describe, aside }: Props = $props();
  const id = $props.id();
  const texts = $derived([
    'Before any reasoning',
    ...Array.from({ length: last }, (_, at) =>
      trace.sentences[at] ? spanText(trace.reasoning, trace.sentences[at]) : '…',
    ),
  ]);

  // Rows are added, and passed over while out of sight, a block at a time.
  const BLOCK_ROWS = 25;
  const blocks = $derived([...Array(Math.ceil(texts.length / BLOCK_ROWS)).keys()]);
  /** Their figures are left out too, or every new result would redraw thousands. */
  const outOfSight: Record<number, boolean> = $state({});
  const rowsOf = (block: number): number[] =>
    Array.from({ length: Math.min(BLOCK_ROWS, texts.length - block * BLOCK_ROWS) }, (_, at) => block * BLOCK_ROWS + at);

  // Scrolls the list alone: scrollIntoView would also pull the page away from the chart under the pointer.
  function scrollTo(row: HTMLElement, list: HTMLElement): void {
    const [own, whole] = [row, list].map((element) => element.getBoundingClientRect());
    list.scrollTop += Math.min(Math.max(0, own.bottom + 60 - whole.bottom), own.top - 60 - whole.top);
  }

  // Rows move as blocks are added and take their real heights, so this one is followed until the user scrolls.
  function follow(row: HTMLElement): () => void {
    const list = row.closest<HTMLElement>('[role=listbox]')!;
    const observer = new ResizeObserver(() => scrollTo(row, list));
    observer.observe(list.firstElementChild!);
    const listening = ['wheel', 'pointerdown', 'keydown'].map((type) => on(list, type, stop, { passive: true }));
    function stop(): void {
      observer.disconnect();
      for (const stopListening of listening) stopListening();
    }
    return stop;
  }
</script>

<div role="listbox" tabindex="0" aria-label="Sentences" aria-activedescendant="{id}-{cursor}">
  <div role="presentation">
    <Gradual items={blocks} perFrame={1} around={Math.floor(cursor / BLOCK_ROWS)}>
      {#snippet children(block)}
        {const rows = $derived(rowsOf(block))}
        <div
          class="block"
          role="presentation"
          style:--rows={rows.length}
          oncontentvisibilityautostatechange={({ skipped }) => (outOfSight[block] = skipped)}
        >
          {#each rows as boundary (boundary)}
            <!-- Derived, so that a step touches only the rows that it changes. -->
            {const selected = $derived(boundary === cursor)}
            {const later = $derived(hideLater && boundary > cursor)}
            <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the list has the focus, and the arrow keys are handled for the whole screen) -->
            <div
              id="{id}-{boundary}"
              role="option"
              aria-selected={selected}
              class={{ later, start: boundary === 0 }}
              style:background={tint?.(boundary)}
              title={describe?.(boundary)}
              onclick={() => onmove(boundary)}
              {@attach selected && follow}
            >
              <span class="index number">{boundary}</span>
              <span class="text">{texts[boundary]}</span>
              <span class="aside number">
                {#if !outOfSight[block]}{@render aside(boundary)}{/if}
              </span>
            </div>
          {/each}
        </div>
      {/snippet}
    </Gradual>
  </div>
</div>

<style>
  [role='listbox'] {
    position: relative;
    max-height: max(18rem, 100vh - 21rem);
    padding: 2px;
    overflow-y: auto;
    contain: content;
    will-change: scroll-position;
  }
  .block {
    content-visibility: auto;
    contain-intrinsic-size: auto calc(var(--rows) * 2.33rem);
  }
  [role='option'] {
    display: grid;
    grid-template-columns: 1.9rem 1fr auto;
    align-items: baseline;
    gap: 0.6rem;
    margin-bottom: 2px;
    padding: 0.35rem 0.6rem 0.35rem 0;
    border-radius: var(--radius);
    cursor: pointer;
  }
  [role='option']:hover,
  [aria-selected='true'] {
    background: var(--wash);
  }
  [aria-selected='true'] {
    box-shadow: inset 0 0 0 1.5px var(--ink);
  }
  .start .text {
    font-style: italic;
  }
  .index,
  .aside {
    font-size: var(--small);
    text-align: right;
    white-space: nowrap;
  }
  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .later:not(:hover) .text {
    filter: blur(0.22em) opacity(0.4);
  }
  .later .aside {
    visibility: hidden;
  }
  @media (width < 56rem) {
    [role='listbox'] {
      max-height: 40vh;
    }
  }
</style>
