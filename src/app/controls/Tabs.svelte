<script lang="ts">
  /** `tabs` maps each value to its name. */
  let { label, tabs, value = $bindable() }: { label: string; tabs: Record<string, string>; value: string } = $props();
</script>

<div class="row" role="group" aria-label={label}>
  {#each Object.entries(tabs) as [key, name] (key)}
    <button aria-pressed={key === value} onclick={() => (value = key)}>{name}</button>
  {/each}
</div>

<style>
  div {
    gap: 0.4rem;
  }
</style>
