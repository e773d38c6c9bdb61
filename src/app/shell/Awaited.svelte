<script lang="ts">
  import { opener } from '../state/opening.svelte';
  import { settings } from '../state/settings';

  const { reference, cursor }: { reference: string; cursor: number } = $props();
</script>

<section class="page panel stack">
  <h1>This link needs a download</h1>
  <p>It names <code>{reference}</code>, which this browser does not have yet.</p>
  <div>
    <button class="primary" onclick={() => opener.fetchAndOpen(reference, cursor)}>
      Fetch it from {new URL(settings.hub.value).host}
    </button>
  </div>
</section>
