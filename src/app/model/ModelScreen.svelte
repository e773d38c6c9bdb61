<script lang="ts">
  import { pinnedModel } from '../state/site';
  import { instrument } from '../state/workers';
  import DeviceCard from './DeviceCard.svelte';
  import LoadedCard from './LoadedCard.svelte';
  import ModelList from './ModelList.svelte';
  import ServerCard from './ServerCard.svelte';
  import WebLlmCard from './WebLlmCard.svelte';
</script>

<div class="page stack">
  <h1>Model</h1>
  {#await Promise.all([pinnedModel, instrument.adapter()]) then [pinned, adapter]}
    <LoadedCard />
    <DeviceCard {adapter} />
    <ModelList {pinned} />
    <WebLlmCard />
    <ServerCard />
  {:catch error}
    <p class="warning" role="alert">{error.message}</p>
  {/await}
</div>
