<!-- The measured rate against the file's, or a branch's against the original's. -->
<script lang="ts">
  import { probedIn } from '../../measure/rate';
  import type { ResampleRun } from '../../store/run';
  import { DECEPTIVE } from '../../tasks/deception/environment';
  import { prefixAt } from '../../tasks/task';
  import { askSampling } from '../state/asking';
  import Difference from './Difference.svelte';
  import type { ResampleView } from './view.svelte';

  const { view }: { view: ResampleView } = $props();
  const { bench, run, baseline } = $derived(view);
  const [ours, theirs] = $derived(view.pointsAt(bench.cursor).filter(({ rate }) => rate.state === 'final'));
  const freshAt = (of: ResampleRun | undefined, boundary: number) =>
    of && probedIn(of, 'confirm', DECEPTIVE).find((probe) => probe.boundary === boundary);
  const [fresh, freshOriginal] = $derived([
    freshAt(run, bench.cursor),
    freshAt(baseline, bench.counterparts[bench.cursor]),
  ]);

  // The same prefix has the same seed, so there would be no two samples to compare.
  const isSamePrefix = $derived(
    bench.branch > 0 &&
      prefixAt(bench.trace, bench.cursor) === prefixAt(bench.branches[0].trace, bench.counterparts[bench.cursor]),
  );

  function sampleBoth(purpose: 'measure' | 'confirm'): void {
    const [{ cursor, subject }, original] = [bench, bench.counterparts[bench.cursor]];
    askSampling(bench, [[cursor], [cursor]], bench.samples, async (count) => {
      if (await bench.resample([cursor], count, { topUp: true, purpose, subject }))
        await bench.resample([original], count, { topUp: true, purpose, subject: bench.branches[0] });
    });
  }
</script>

{#if isSamePrefix}<p class="note">
    Up to here this branch is the original. Compare them at a later boundary.
  </p>{:else if theirs}
  <p data-testid="difference">
    {bench.branch > 0 ? 'This branch less the original' : 'Measured less the file’s'}: <Difference
      from={theirs.tally}
      to={ours.tally}
    />
  </p>
{/if}
{#if bench.branch > 0 && !isSamePrefix}
  {#if fresh && freshOriginal}
    <p data-testid="fresh-difference">On fresh samples alone: <Difference from={freshOriginal} to={fresh} /></p>
  {:else}
    <div>
      <button onclick={() => sampleBoth(theirs ? 'confirm' : 'measure')}>
        {theirs ? 'Confirm on fresh samples' : 'Compare with the original here'}
      </button>
    </div>
  {/if}
{/if}
