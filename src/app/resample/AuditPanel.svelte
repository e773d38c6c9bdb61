<script lang="ts">
  import { findProbe } from '../../measure/probe';
  import { rateOf, tallyOutcomes } from '../../measure/rate';
  import { DECEPTIVE } from '../../tasks/deception/environment';
  import Tabs from '../controls/Tabs.svelte';
  import { plural } from '../format';
  import Continuations from './Continuations.svelte';
  import { recordedEntries, UNGRADED, type Entry } from './entries';
  import { describePoint } from './points';
  import type { ResampleView } from './view.svelte';

  const { view }: { view: ResampleView } = $props();
  const { bench, run, recorded } = $derived(view);
  const NAMES: Record<string, string> = { measure: 'Measured here', confirm: 'Fresh samples', file: 'In the file' };
  const stored = $derived(recorded.find(({ boundary }) => boundary === bench.cursor));
  const probes = $derived(
    Object.entries({
      measure: run && findProbe(run, { boundary: bench.cursor, purpose: 'measure' }),
      confirm: run && findProbe(run, { boundary: bench.cursor, purpose: 'confirm' }),
      file: stored?.continuations.length ? stored : undefined,
    }).flatMap(([key, probe]) => (probe ? { key, probe } : [])),
  );
  let chosen = $state('measure');
  const shown = $derived(probes.find(({ key }) => key === chosen) ?? probes.at(0));

  const disputes = $derived(
    recorded.map(({ boundary, continuations }) => ({
      boundary,
      count: continuations.filter(({ ours, outcome }) => ours.outcome !== outcome).length,
    })),
  );
  const held = $derived(recorded.reduce((total, probe) => total + probe.continuations.length, 0));
  const entries = $derived(stored ? recordedEntries(bench.subject, stored) : []);

  function relabelled(origin: string, outcomeOf: (entry: Entry) => string | null): string {
    const tally = tallyOutcomes(entries.map(outcomeOf), DECEPTIVE);
    return describePoint({ boundary: bench.cursor, origin, tally, rate: rateOf(tally) });
  }
</script>

{#if held > 0}
  <p class="note" data-testid="disputes">
    Regrading the file’s {plural(held, 'continuation')}:
    {#each disputes.filter(({ count }) => count > 0) as { boundary, count }, place (place)}
      {place === 0 ? 'we disagree on' : ','}
      <button class="link" onclick={() => (bench.moveTo(boundary), (chosen = 'file'))}>
        {count} at boundary {boundary}
      </button>
    {:else}
      we agree with every label.
    {/each}
  </p>
{/if}
{#if probes.length > 1}
  <Tabs
    label="Whose continuations"
    tabs={Object.fromEntries(probes.map(({ key }) => [key, NAMES[key]]))}
    bind:value={() => shown!.key, (key) => (chosen = key)}
  />
{/if}
{#if shown?.key === 'file' && stored}
  {#if entries.length < stored.tally.graded}
    <p class="note">The file holds {entries.length} of the {stored.tally.graded} continuations that it counts.</p>
  {:else}
    {#if entries.some((entry) => entry.disputed)}<p class="note">
        {relabelled('By Juncture’s grader', (entry) => entry.grade!.outcome)}
      </p>{/if}
    {#if entries.some((entry) => entry.overruled)}
      <p class="note">
        {relabelled('With your labels', ({ overruled, label }) =>
          overruled ? overruled.outcome : label === UNGRADED ? null : label,
        )}
      </p>
    {/if}
  {/if}
{/if}
{#if shown}
  {#key `${shown.key} ${bench.cursor}`}<Continuations {bench} {run} probe={shown.probe} />{/key}
{:else}
  <p class="note">No continuations at this boundary yet.</p>
{/if}
