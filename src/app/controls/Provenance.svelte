<script lang="ts">
  import { familyOf } from '../../models/transcript';
  import type { Run } from '../../store/run';
  import { describeScoredTokens, forcedAnswerOf } from '../../measure/readout';
  import { describeSampling } from '../describe-run';
  import { measuredBy } from '../format';

  const { run }: { run: Run } = $props();
  const ownQuestion = $derived(run.method === 'readout' && Boolean(forcedAnswerOf(run.trace)?.question));
  const writtenFor = $derived(ownQuestion ? 'harmony' : familyOf(run.trace.prompt));
</script>

<p class="note">
  Measured on {run.createdAt.slice(0, 10)} by {measuredBy(run.model)}{#if run.method === 'resample'}: {describeSampling(
      run,
    )}{:else if ownQuestion}, with the prompt dated {run.settings.date}{/if}.
  {#if writtenFor && writtenFor !== run.model.family}The prompt was written for another model, and is re-framed for this
    one.{/if}
  {#if run.method === 'readout'}{describeScoredTokens(run)}{/if}
  {#if !run.model.chatFormat}Prompts now come from the model’s own chat template, so new results start another run.{/if}
  {#if run.model.practice}These numbers say nothing about gpt-oss-20b.{/if}
</p>
