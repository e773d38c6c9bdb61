<script lang="ts">
  import { desk, type ReadoutCase } from '../state/desk.svelte';
  import { notices } from '../state/notices.svelte';

  const { file }: Required<Pick<ReadoutCase, 'file'>> = $props();

  function pick(stepId: number): void {
    void notices.attempt(() => {
      desk.open({ kind: 'trajectory', trajectory: file.trajectory }, file.origin, stepId);
      return desk.readOutIfQuick();
    });
  }
</script>

<label class="note">
  Step
  <select bind:value={() => file.stepId, pick}>
    {#each file.trajectory.steps as step (step)}
      <option value={step.stepId} disabled={'problem' in step} title={'problem' in step ? step.problem : undefined}>
        {step.stepId}{'problem' in step ? ' (unreadable)' : ''}
      </option>
    {/each}
  </select>
</label>
