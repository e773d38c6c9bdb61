<script lang="ts">
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();
  const changes = $derived(bench.subject.source.changes ?? []);
</script>

{#if bench.branches.length > 1}
  <div class="row" role="group" aria-label="Branches">
    {#each bench.branches as { source }, branch (branch)}
      <button aria-pressed={branch === bench.branch} onclick={() => bench.showBranch(branch)}>
        {branch === 0 ? 'Original' : `${branch}: ${source.changes?.at(-1)?.kind}`}
      </button>
    {/each}
  </div>
{/if}
{#if changes.length > 0}<p class="note">A what-if. {changes.map(({ description }) => description).join(' ')}</p>{/if}
