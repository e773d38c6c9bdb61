<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, onclose, children }: { title: string; onclose(): void; children: Snippet } = $props();
</script>

<dialog class="panel stack" aria-label={title} {onclose} {@attach (dialog) => dialog.showModal()}>
  <div class="row apart">
    <h2>{title}</h2>
    <form method="dialog"><button>Close</button></form>
  </div>
  {@render children()}
</dialog>

<style>
  dialog {
    width: min(36rem, 100vw - 2rem);
    margin: auto;
    color: inherit;
  }
  ::backdrop {
    background: rgb(0 0 0 / 0.4);
  }
</style>
