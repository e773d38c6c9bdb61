<script lang="ts">
  import { messageOf } from '../../input';
  import { bytes } from '../../units';
  import { duration } from '../format';
  import { desk } from '../state/desk.svelte';
  import { downloads, keyOfRepo } from '../state/downloads.svelte';
  import { model } from '../state/model.svelte';
  import { settings } from '../state/settings';
  import { instrument } from '../state/workers';
  import RepoProblem from './RepoProblem.svelte';
  import type { Row } from './rows';

  const { row }: { row: Row } = $props();
  const name = $derived(row.repo.split('/')[1]);
  const stored = $derived(downloads.storedOf(row.repo));
  const isActive = $derived(downloads.active === keyOfRepo(row.repo));
  const isChosen = $derived(
    model.choice?.kind === 'download' && model.choice.manifest.repo === row.repo && !model.problem,
  );
  const { progress, bytesPerSecond } = $derived(downloads);
  let fit = $state({ text: '', canRun: false });

  $effect(() => {
    instrument.describeFit(row, settings.budgetMegabytes.value * 1e6).then(
      (text) => (fit = { text, canRun: true }),
      (error) => (fit = { text: messageOf(error), canRun: false }),
    );
  });

  function remove(): void {
    if (confirm(`Delete the ${bytes(stored!.used)} of ${row.repo}?`)) void downloads.remove(stored!.model);
  }
</script>

<li class="stack" aria-label={row.repo}>
  <div class="summary">
    <div>
      <h3>
        {name} <span class="tag number">{bytes(row.bytes)}</span>
        {#if desk.resample?.author === name}<span class="tag">wrote the open trace</span>{/if}
      </h3>
      <p>{row.purpose ?? `${row.repo} at ${row.revision?.slice(0, 7)}.`}</p>
      <p class="note">{fit.text}</p>
      {#if stored && !isActive}
        <p class="note" data-testid="stored">
          {stored.complete
            ? 'Downloaded and checked'
            : `${bytes(stored.received)} of ${bytes(row.bytes)} have arrived`}, using {bytes(stored.used)}.
        </p>
      {/if}
    </div>
    <div class="row">
      {#if stored && !isActive}<button onclick={remove}>Delete</button>{/if}
      {#if isActive}
        <button onclick={() => downloads.stop()}>Pause</button>
      {:else if stored?.complete}
        <button class="primary" disabled={isChosen} onclick={() => downloads.use(stored.model)}>
          {!isChosen ? 'Use' : model.info ? 'In use' : 'Loading…'}
        </button>
      {:else}
        <button
          disabled={!fit.canRun || !downloads.stored || downloads.active !== null}
          onclick={() => downloads.start(row.repo)}
        >
          {stored ? 'Resume' : 'Download'}
        </button>
      {/if}
    </div>
  </div>

  {#if isActive && progress}
    {const { received, checked, total, trouble } = $derived(progress)}
    <progress max={2 * total} value={received + checked} aria-label="Download"></progress>
    <p class="number" data-testid="download">
      {bytes(received)} of {bytes(total)}, {bytes(checked)} checked{#if received < total && bytesPerSecond > 0},
        {(bytesPerSecond / 1e6).toFixed(1)} MB/s, about {duration((total - received) / bytesPerSecond)} left{/if}
    </p>
    {#if trouble}<p class="warning" role="status">{trouble}</p>{/if}
  {:else if isActive}
    <progress aria-label="Asking the Hub"></progress>
  {/if}
  <RepoProblem repo={row.repo} retry={() => downloads.start(row.repo)} />
</li>

<style>
  li {
    padding-block: 0.75rem;
    border-top: 1px solid var(--line);
  }
  .summary {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.5rem 1rem;
  }
  .summary > :first-child {
    flex: 1 1 20rem;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  h3 {
    margin: 0;
    font-size: inherit;
    font-weight: 600;
  }
  .tag {
    font-weight: 400;
    white-space: nowrap;
  }
  progress {
    width: 100%;
  }
</style>
