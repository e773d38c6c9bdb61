<script lang="ts">
  import { doorKey } from '../../tasks/doorkey/task';
  import Library from '../library/Library.svelte';
  import ModelScreen from '../model/ModelScreen.svelte';
  import Readout from '../readout/Readout.svelte';
  import Resample from '../resample/Resample.svelte';
  import { desk } from '../state/desk.svelte';
  import { model, PRACTICE_CHOICE } from '../state/model.svelte';
  import { notices } from '../state/notices.svelte';
  import { examples, openExample, openFile } from '../state/opening';
  import Header from './Header.svelte';
  import JobBar from './JobBar.svelte';
  import LongJobDialog from './LongJobDialog.svelte';

  async function openFiles(files: File[]): Promise<void> {
    for (const file of files) await notices.attempt(() => openFile(file));
  }

  function drop(event: DragEvent): void {
    event.preventDefault();
    void openFiles([...(event.dataTransfer?.files ?? [])]);
  }

  void model.load(PRACTICE_CHOICE);
  void notices.attempt(async () => {
    const list = await examples;
    await openExample(list.find((example) => example.task !== doorKey.id)!);
    await openExample(list[0]);
    await desk.readOutIfQuick();
  });
</script>

<svelte:window ondragover={(event) => event.preventDefault()} ondrop={drop} />

<Header onfiles={openFiles} />
<main>
  {#if desk.screen === 'readout' && desk.readout}
    {#key desk.readout}<Readout {...desk.readout} />{/key}
  {:else if desk.screen === 'resample' && desk.resample}
    {#key desk.resample}<Resample {...desk.resample} />{/key}
  {:else if desk.screen === 'library'}
    <Library />
  {:else if desk.screen === 'model'}
    <ModelScreen />
  {/if}
</main>
<JobBar />
<LongJobDialog />

<style>
  :global(body) {
    --gutter: clamp(1rem, 3vw, 3rem);
  }
  main {
    max-width: 100rem;
    margin-inline: auto;
    padding: 1.5rem var(--gutter) 5rem;
  }
</style>
