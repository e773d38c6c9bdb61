<script lang="ts">
  import { doorKeyStates } from '../state/doorkey-states.svelte';
  import { opener } from '../state/opening.svelte';
  import { settings } from '../state/settings';

  const { reference, cursor }: { reference: string; cursor: number } = $props();

  async function fetchIt(): Promise<void> {
    if (reference.startsWith('doorkey:')) await doorKeyStates.fetch();
    await opener.open(reference, cursor);
  }
</script>

<section class="page panel stack">
  <h1>This link needs a download</h1>
  <p>It names <code>{reference}</code>, which this browser does not have yet.</p>
  <div><button class="primary" onclick={fetchIt}>Fetch it from {new URL(settings.hub.value).host}</button></div>
</section>
