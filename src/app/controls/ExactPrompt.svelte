<script lang="ts">
  import { messageOf } from '../../input';
  import type { PromptRequest } from '../../measure/instrument';
  import type { Run } from '../../store/run';
  import { model } from '../state/model.svelte';
  import { instrument } from '../state/workers';
  import Gradual from './Gradual.svelte';
  import Later from './Later.svelte';

  /** `run` is the one on screen. */
  const { request, run }: { request: PromptRequest; run: Run | undefined } = $props();
  const IDS_A_FRAME = 2000;
</script>

{#if model.info}
  {#if run && run.model.chatFormat !== model.info.chatFormat}
    <p class="warning">This is the loaded model’s prompt. The run on screen was framed in another way.</p>
  {/if}
  {#await instrument.exactPrompt(request) then { text, ids }}
    <pre data-testid="prompt">{text}</pre>
    <p class="note">{ids.length} tokens for {model.info.name}:</p>
    <Later>
      <div class="ids" data-testid="ids">
        <Gradual items={[...Array(Math.ceil(ids.length / IDS_A_FRAME)).keys()]} perFrame={1}>
          {#snippet children(block)}<code>
              {ids.slice(block * IDS_A_FRAME, (block + 1) * IDS_A_FRAME).join(' ')}
            </code>{/snippet}
        </Gradual>
      </div>
    </Later>
  {:catch error}
    <p class="warning">{messageOf(error)}</p>
  {/await}
{:else}
  <p class="note">The prompt comes from the model’s own chat template, and is shown once a model is loaded.</p>
{/if}

<style>
  .ids {
    display: grid;
    padding: 0.75rem;
    border-radius: var(--radius);
    background: var(--wash);
  }
</style>
