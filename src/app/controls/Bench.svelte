<!-- The frame of both measuring screens: the trace on the left, what is measured on the right. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { taskById } from '../../tasks/catalogue';
  import type { Workbench } from '../state/workbench.svelte';
  import Branches from './Branches.svelte';
  import Later from './Later.svelte';

  interface Props {
    bench: Workbench;
    heading?: Snippet;
    left: Snippet;
    right: Snippet;
    /** Keys besides those that move the cursor. */
    keys?: Record<string, () => unknown>;
  }
  const { bench, heading, left, right, keys = {} }: Props = $props();
  const { source } = $derived(bench.subject);

  const step = (by: number) => () => bench.moveTo(bench.cursor + by);
  const MOVES = { ArrowRight: step(1), ArrowLeft: step(-1), j: step(1), k: step(-1) };
  // These scroll the page, unless the list of sentences has the focus.
  const LIST_MOVES = { ArrowDown: step(1), ArrowUp: step(-1), Home: step(-Infinity), End: step(Infinity) };

  function press(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    const ownsKey = target.closest(`input, textarea, select, dialog${event.key === ' ' ? ', button, summary' : ''}`);
    const inTrace = target === document.body || target.role === 'listbox';
    const action = { ...MOVES, ...(inTrace && LIST_MOVES), ...keys }[event.key];
    if (!action || ownsKey || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
</script>

<svelte:window onkeydown={press} />

<div class="bench">
  <section class="stack" aria-label="Trace">
    <div class="row">
      <h1>{bench.title}</h1>
      <span class="tag">{taskById(bench.trace.task).label}</span>
      <span class="tag" title={[source.name, source.revision].filter(Boolean).join(' at ')}>{source.kind}</span>
      {@render heading?.()}
    </div>
    <Branches {bench} />
    <Later>{@render left()}</Later>
  </section>
  <section class="stack" aria-label="Measurement"><Later>{@render right()}</Later></section>
</div>

<style>
  .bench {
    display: grid;
    grid-template-columns: 5fr 6fr;
    align-items: start;
    gap: 1.5rem 2.5rem;
  }
  @media (width >= 56rem) {
    section:first-child {
      position: sticky;
      top: 1rem;
    }
  }
  @media (width < 56rem) {
    .bench {
      grid-template-columns: 1fr;
    }
  }
</style>
