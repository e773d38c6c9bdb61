<!-- The other runs of the open trace. Runs of different models or settings are shown apart, never pooled. -->
<script lang="ts">
  import { isEmpty } from '../../measure/merge';
  import { describeRun } from '../describe-run';
  import type { Workbench } from '../state/workbench.svelte';

  const { bench }: { bench: Workbench } = $props();
  const others = $derived(
    bench.runs.filter((run) => run !== bench.readoutRun && run !== bench.resampleRun && !isEmpty(run)),
  );
</script>

{#if others.length > 0}
  <div class="note">
    Other runs of this trace:
    <ul>
      {#each others as run (run.id)}
        <li><button class="link" onclick={() => bench.pin(run)}>{describeRun(run)}</button></li>
      {/each}
    </ul>
  </div>
{/if}
