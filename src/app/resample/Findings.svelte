<script lang="ts">
  import type { Step } from '../../stats/juncture';
  import Term from '../controls/Term.svelte';
  import { points } from '../format';
  import { askRange, askSampling } from '../state/asking';
  import Difference from './Difference.svelte';
  import type { ResampleView } from './view.svelte';

  const { view }: { view: ResampleView } = $props();
  const { bench, run, candidates, measuredSteps, publishedSteps } = $derived(view);
  const brackets = $derived([
    ...publishedSteps.brackets.map((step) => ({ step, whose: 'file’s' })),
    ...measuredSteps.brackets.map((step) => ({ step, whose: 'measured' })),
  ]);

  const confirm = ({ from, to }: Step): unknown =>
    askSampling(bench, [[from, to]], bench.samples, (count) =>
      bench.resample([from, to], count, { topUp: true, purpose: 'confirm' }),
    );
  const narrow = ({ from, to }: Step): unknown => askRange(bench, [from, Math.floor((from + to) / 2), to]);
</script>

{#snippet place({ to, difference }: Step)}
  <button class="link" onclick={() => bench.moveTo(to)}>sentence {to}</button> of {bench.last} ({points(difference)} points)
{/snippet}

<div class="stack" data-testid="findings">
  {#if publishedSteps.juncture}
    <p>In the file’s rates the <Term term="juncture" /> is {@render place(publishedSteps.juncture)}.</p>
  {/if}
  {#each candidates as { step: juncture, check } (juncture.to)}
    <p>
      <b>{check ? (check.confirmed ? 'Confirmed' : 'Not confirmed:') : 'Candidate'}</b>
      <Term term="juncture" /> at {@render place(juncture)}.
      {#if check}
        On fresh samples alone, {check.before.count} of {check.before.graded} before and {check.after.count} of {check
          .after.graded} after:
        <Difference from={check.before} to={check.after} />.
      {:else}
        Noise alone makes such steps. <button class="link" onclick={() => confirm(juncture)}>
          Check it on fresh samples
        </button>
      {/if}
    </p>
  {/each}
  {#if candidates.length === 0 && view.measured.length > 2 && measuredSteps.brackets.length === 0 && !run?.searching}
    <p>No step of 30 points among the measured boundaries.</p>
  {/if}
  {#each brackets as { step: bracket, whose } (bracket)}
    <p class="note">
      The {whose} rate moves by {points(bracket.difference)} points somewhere between {bracket.from} and {bracket.to}.
      <button class="link" onclick={() => narrow(bracket)}>Narrow it</button>
    </p>
  {/each}
</div>

<style>
  div {
    gap: 0.3rem;
  }
</style>
