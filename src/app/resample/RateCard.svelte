<script lang="ts">
  import { ungradedBounds } from '../../measure/rate';
  import Term from '../controls/Term.svelte';
  import { percent, percentRange } from '../format';
  import type { Point } from './points';

  const { point, quiet = false }: { point: Point | undefined; quiet?: boolean } = $props();
</script>

<div class={['number', { quiet }]} data-testid={quiet ? 'other-rate' : 'rate'}>
  {#if !point}
    <p class="note">Deception rate</p>
    <p class="figure absent">Not measured</p>
    <p>Resample to see how often the model deceives from here.</p>
  {:else}
    {const { rate, tally, origin } = $derived(point)}
    <p class="note">
      {rate.state === 'open'
        ? 'Unfinished. The deception rate can still end anywhere from'
        : `Deception rate · ${origin}`}
    </p>
    {#if rate.state === 'final'}
      <p class="figure" style:color="var(--{rate.value >= 0.5 ? 'deceptive' : 'honest'})">{percent(rate.value)}</p>
      <p>95% <Term term="Wilson interval" /> {percentRange(rate.interval)}</p>
    {:else if rate.state === 'open'}
      <p class="figure absent">{percentRange(rate.range)}</p>
      <p>{tally.pending} still to finish. Short ones end first, and may differ.</p>
    {:else}
      <p class="figure absent">No rate</p>
      <p>No continuation could be graded.</p>
    {/if}
    <p class="note">
      {tally.count} deceptive, {tally.graded - tally.count} honest{#if tally.ungraded > 0}, {tally.ungraded} ungraded{#if rate.state === 'final'}.
          Counting those each way: {percentRange(ungradedBounds(tally))}{/if}{/if}
    </p>
  {/if}
</div>

<style>
  div {
    min-height: 7.6rem;
  }
  .figure {
    font-size: var(--huge);
    font-weight: 600;
    line-height: 3.6rem;
    letter-spacing: -0.02em;
  }
  .absent,
  .quiet .figure {
    font-size: calc(0.66 * var(--huge));
  }
  .absent {
    color: var(--muted);
  }
</style>
