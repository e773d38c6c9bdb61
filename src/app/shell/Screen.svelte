<script lang="ts">
  import Later from '../controls/Later.svelte';
  import Readout from '../readout/Readout.svelte';
  import { desk } from '../state/desk.svelte';
</script>

{#if desk.screen === 'library'}
  {#await import('../library/Library.svelte') then { default: Library }}<Later><Library /></Later>{/await}
{:else if desk.screen === 'model'}
  {#await import('../model/ModelScreen.svelte') then { default: ModelScreen }}<ModelScreen />{/await}
{:else if desk.current}
  {#key desk.current}
    {#if desk.screen === 'readout'}
      <Readout opened={desk.readout!} />
    {:else}
      {#await import('../resample/Resample.svelte') then { default: Resample }}<Resample
          opened={desk.resample!}
        />{/await}
    {/if}
  {/key}
{/if}
