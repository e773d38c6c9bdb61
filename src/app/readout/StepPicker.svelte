<script lang="ts">
  import type { Case } from '../state/desk.svelte';
  import { opener } from '../state/opening.svelte';

  const { steps }: Required<Pick<Case, 'steps'>> = $props();
</script>

<label class="note">
  Step
  <select bind:value={() => steps.current, (stepId) => opener.open(steps.referenceOf(stepId))}>
    {#each steps.all as { stepId, problem }, place (place)}
      <option value={stepId} disabled={Boolean(problem)} title={problem}>
        {stepId}{problem ? ' (unreadable)' : ''}
      </option>
    {/each}
  </select>
</label>
