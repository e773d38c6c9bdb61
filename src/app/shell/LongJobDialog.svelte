<script lang="ts">
  import Dialog from '../controls/Dialog.svelte';
  import { duration } from '../format';
  import { desk } from '../state/desk.svelte';
  import { longJob } from '../state/long-job.svelte';
  import { notices } from '../state/notices.svelte';

  function choose(action?: () => unknown): void {
    longJob.question = null;
    if (action) void notices.attempt(action);
  }
</script>

{#if longJob.question}
  <Dialog title="About {duration(longJob.question[0].seconds)} on this device" onclose={() => choose()}>
    {#each longJob.question as offer, place (offer)}
      <button class={{ primary: place === 0 }} onclick={() => choose(offer.start)}>
        {offer.label}: about {duration(offer.seconds)}
      </button>
    {/each}
    <button onclick={() => choose(() => desk.goTo('model'))}>Choose a lighter model, or your own server</button>
    <p class="note">
      A rough guide, from this device’s measured speed and the length of the trace. You can stop at any time and keep
      what has finished.
    </p>
  </Dialog>
{/if}
