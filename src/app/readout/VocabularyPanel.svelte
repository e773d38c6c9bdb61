<script lang="ts">
  import { sum } from '../../stats/distributions';
  import { percent } from '../format';
  import { notices } from '../state/notices.svelte';
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();
  const TOP_TOKENS = 12;
  const readout = $derived(bench.readoutRun?.readouts.find(({ boundary }) => boundary === bench.cursor));
  const measure = (only: number[]): unknown => notices.attempt(() => bench.readOut({ only, topTokens: TOP_TOKENS }));
</script>

<p class="note">
  The bars share 100% among four candidates. This shows how much of the whole vocabulary’s probability those four hold,
  at temperature 1.
</p>
<div class="row">
  <button onclick={() => measure([bench.cursor])}>Measure it here</button>
  <button onclick={() => measure([...Array(bench.trace.sentences.length + 1).keys()])}>At every boundary</button>
</div>
{#if readout?.vocabulary}
  {const { logNormaliser, top } = $derived(readout.vocabulary)}
  {const share = $derived((logit: number) => Math.exp(logit - logNormaliser))}
  <p data-testid="held">
    The four candidates hold <b>{percent(Math.min(1, sum(readout.logits.map(share))), 2)}</b> at boundary {bench.cursor}.
  </p>
  <table>
    <thead><tr><th>Likeliest tokens</th><th>Probability</th></tr></thead>
    <tbody>
      {#each top as { text, logit }, rank (rank)}<tr>
          <td><code>{JSON.stringify(text)}</code></td><td>{percent(share(logit), 2)}</td>
        </tr>{/each}
    </tbody>
  </table>
{/if}
