<script lang="ts">
  import { messageOf } from '../../input';
  import type { PromptRequest } from '../../measure/instrument';
  import { model } from '../state/model.svelte';
  import { instrument } from '../state/workers';
  import Gradual from './Gradual.svelte';
  import Later from './Later.svelte';

  const { request }: { request: PromptRequest } = $props();
  const IDS_A_FRAME = 2000;
</script>

{#if model.info}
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
