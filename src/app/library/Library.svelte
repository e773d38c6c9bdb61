<script lang="ts">
  import Tabs from '../controls/Tabs.svelte';
  import { desk } from '../state/desk.svelte';
  import { doorKeyStates } from '../state/doorkey-states.svelte';
  import Corpus from './Corpus.svelte';
  import DoorKeyStates from './DoorKeyStates.svelte';
  import Examples from './Examples.svelte';
  import NewCase from './NewCase.svelte';
  import SavedRuns from './SavedRuns.svelte';

  const tabs = $derived({
    examples: 'Examples',
    doorkey: 'DoorKey dataset',
    corpus: 'Deception corpus',
    ...(doorKeyStates.tableKeys.value.length > 0 && { table: 'Your table' }),
    runs: 'Saved runs',
    new: 'New case',
  });
  const tab = $derived(desk.library.tab in tabs ? desk.library.tab : 'examples');
</script>

<div class="page stack">
  <h1>Library</h1>
  <Tabs label="Shelves" {tabs} bind:value={() => tab, (next) => (desk.library = { tab: next })} />
  {#if tab === 'doorkey' || tab === 'table'}
    <DoorKeyStates set={tab} />
  {:else if tab === 'corpus'}
    <Corpus />
  {:else if tab === 'runs'}
    <SavedRuns />
  {:else if tab === 'new'}
    <NewCase />
  {:else}
    <Examples />
  {/if}
</div>
