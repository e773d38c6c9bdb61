<!-- Draws its content in a task of its own, so that a whole screen never holds the page up. -->
<script lang="ts">
  import { onMount, type Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
  let due = $state(false);

  onMount(() => void setTimeout(() => (due = true)));
</script>

{#if due}{@render children()}{/if}
