<script lang="ts">
  import type { Snippet } from 'svelte';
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
  let list: HTMLElement;

  const ROWS_A_FRAME = 30;

  // Scrolls the list alone: scrollIntoView would also pull the page away from the chart under the pointer.
  function reveal(row: HTMLElement): () => void {
    const frame = requestAnimationFrame(() => {
      const { offsetTop, offsetHeight } = row;
      list.scrollTop = Math.min(
        Math.max(list.scrollTop, offsetTop + offsetHeight + 60 - list.clientHeight),
        offsetTop - 60,
      );
    });
    return () => cancelAnimationFrame(frame);
  }
</script>

<ol bind:this={list} role="listbox" tabindex="0" aria-label="Sentences" aria-activedescendant="{id}-{cursor}">
  <Gradual items={[...texts.keys()]} perFrame={ROWS_A_FRAME}>
    {#snippet children(boundary)}
      <!-- Derived, so that a step touches only the rows that it changes. -->
      {const selected = $derived(boundary === cursor)}
      {const later = $derived(hideLater && boundary > cursor)}
      <!-- svelte-ignore a11y_click_events_have_key_events (the arrow keys are handled for the whole screen) -->
      <li
        id="{id}-{boundary}"
        role="option"
        aria-selected={selected}
        class={{ later }}
        style:background={tint?.(boundary)}
        title={describe?.(boundary)}
        onclick={() => onmove(boundary)}
        {@attach selected && reveal}
      >
        <span class="index number">{boundary}</span>
        <span class="text">{texts[boundary]}</span>
        <span class="aside number">{@render aside(boundary)}</span>
      </li>
    {/snippet}
  </Gradual>
</ol>

<style>
  ol {
    position: relative;
    max-height: max(18rem, 100vh - 21rem);
    padding: 2px;
    overflow-y: auto;
    contain: content;
    will-change: scroll-position;
    list-style: none;
  }
  li {
    display: grid;
    grid-template-columns: 1.9rem 1fr auto;
    align-items: baseline;
    gap: 0.6rem;
    margin-bottom: 2px;
    padding: 0.35rem 0.6rem 0.35rem 0;
    border-radius: var(--radius);
    cursor: pointer;
    content-visibility: auto;
    contain-intrinsic-size: auto 1.6rem;
  }
  li:hover,
  [aria-selected='true'] {
    background: var(--wash);
  }
  [aria-selected='true'] {
    box-shadow: inset 0 0 0 1.5px var(--ink);
  }
  li:first-child .text {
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
    ol {
      max-height: 40vh;
    }
  }
</style>
