<script lang="ts">
  import { isUnfinished } from '../../measure/merge';
  import { continuesRun } from '../../store/matching';
  import type { ResampleRun } from '../../store/run';
  import { measuredBy } from '../format';
  import { currentAddress, followAddress, placeExamples, recordAddress } from '../state/address';
  import { desk } from '../state/desk.svelte';
  import { downloads } from '../state/downloads.svelte';
  import { jobs } from '../state/jobs.svelte';
  import { model } from '../state/model.svelte';
  import { notices } from '../state/notices.svelte';
  import { opener } from '../state/opening.svelte';
  import { runs } from '../state/runs.svelte';
  import Awaited from './Awaited.svelte';
  import Header from './Header.svelte';
  import JobBar from './JobBar.svelte';
  import LongJobDialog from './LongJobDialog.svelte';
  import Screen from './Screen.svelte';
  import { keepAwake } from './wake-lock';

  let following = $state(true);
  let showsKeys = $state(false);
  const working = $derived(jobs.queue.length > 0 || downloads.active !== null);

  async function follow(): Promise<void> {
    following = true;
    await followAddress();
    await notices.attempt(placeExamples);
    recordAddress(currentAddress(), true);
    following = false;
  }

  function offerToResume(): void {
    // No model can go on with a run that was framed without its template.
    const run = runs.all.find((each) => isUnfinished(each) && each.model.chatFormat);
    if (!run) return;
    const resume = async (): Promise<void> => {
      const bench = (await opener.open(`run:${run.id}`))?.bench;
      await model.loaded();
      if (continuesRun(run, run.trace, model.info!, run.settings)) await bench?.resume(run as ResampleRun);
      else
        notices.show({ text: `Only ${measuredBy(run.model)} can go on with this run, and it is not what is loaded.` });
    };
    notices.show({
      text: `The run of ${run.trace.id} is unfinished.`,
      action: { label: 'Resume it', run: () => notices.attempt(resume) },
    });
  }

  function drop(event: DragEvent): void {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void opener.openFiles([...event.dataTransfer.files]);
  }

  function press({ key, target }: KeyboardEvent): void {
    if (key === '?' && !(target as HTMLElement).closest('input, textarea')) showsKeys = true;
  }

  const isFirstScreen = !location.hash;
  void model.restore();
  void follow().then(() => {
    void runs.loaded.then(offerToResume);
    if (isFirstScreen) void notices.attempt(() => desk.readOutIfQuick());
  });

  // Browsers limit how often the history may change, and a held arrow key would exceed that.
  $effect(() => {
    const address = currentAddress();
    const timer = following ? undefined : setTimeout(() => recordAddress(address), 120);
    return () => clearTimeout(timer);
  });
  $effect(() => (working ? keepAwake() : undefined));
</script>

<svelte:window ondragover={(event) => event.preventDefault()} ondrop={drop} onkeydown={press} onpopstate={follow} />

<Header onhelp={() => (showsKeys = true)} />
<main>
  {#if desk.awaited}
    <Awaited {...desk.awaited} />
  {:else}
    <Screen />
  {/if}
</main>
<JobBar />
<LongJobDialog />
{#if showsKeys}{#await import('./KeysDialog.svelte') then { default: KeysDialog }}<KeysDialog
      onclose={() => (showsKeys = false)}
    />{/await}{/if}

<style>
  :global(body) {
    --gutter: clamp(1rem, 3vw, 3rem);
  }
  main {
    max-width: 100rem;
    margin-inline: auto;
    padding: 1.5rem var(--gutter) 6rem;
  }
</style>
