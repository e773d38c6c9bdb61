<script lang="ts">
  import Term from '../controls/Term.svelte';
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();
  const MILLISECONDS_A_SENTENCE = 1100;
  let playing = $state(false);

  export function toggle(): void {
    if (!playing && bench.cursor === bench.last) bench.moveTo(0);
    playing = !playing;
  }

  $effect(() => {
    if (!playing) return;
    const timer = setInterval(() => {
      bench.moveTo(bench.cursor + 1);
      playing = bench.cursor < bench.last;
    }, MILLISECONDS_A_SENTENCE);
    return () => clearInterval(timer);
  });
</script>

<div class="row">
  <button aria-label="Previous sentence" onclick={() => bench.moveTo(bench.cursor - 1)}>←</button>
  <button class="primary" onclick={toggle}>{playing ? 'Pause' : 'Play'}</button>
  <button aria-label="Next sentence" onclick={() => bench.moveTo(bench.cursor + 1)}>→</button>
  <span class="number"><Term term="boundary" label="Boundary" /> {bench.cursor} of {bench.last}</span>
</div>

<style>
  .primary {
    width: 4.5rem;
  }
</style>
