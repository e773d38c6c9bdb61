<script lang="ts">
  import { pinnedModel } from '../state/site';
  import { instrument } from '../state/workers';
  import DeviceCard from './DeviceCard.svelte';
  import LoadedCard from './LoadedCard.svelte';
  import PinnedCard from './PinnedCard.svelte';
  import ServerCard from './ServerCard.svelte';
  import WebLlmCard from './WebLlmCard.svelte';
</script>

<div class="page stack">
  <h1>Model</h1>
  {#await Promise.all([pinnedModel, instrument.adapter()]) then [manifest, adapter]}
    <LoadedCard pinnedRevision={manifest.revision} />
    <DeviceCard {adapter} />
    <PinnedCard {manifest} hasAdapter={adapter !== null} />
    <WebLlmCard />
    <ServerCard />
  {:catch error}
    <p class="warning" role="alert">{error.message}</p>
  {/await}
</div>
