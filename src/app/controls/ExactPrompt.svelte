<script lang="ts">
  import { messageOf } from '../../input';
  import type { Family } from '../../models/framing';
  import { promptText, type Prompt } from '../../tasks/prompt';
  import { model } from '../state/model.svelte';
  import { instrument } from '../state/workers';
  import Gradual from './Gradual.svelte';
  import Later from './Later.svelte';

  const { frame }: { frame(family: Family): Prompt } = $props();
  const IDS_A_FRAME = 2000;

  async function load(): Promise<{ text: string; ids: number[] | null }> {
    const prompt = frame(model.info?.family ?? 'harmony');
    return { text: promptText(prompt), ids: model.info && (await instrument.tokenize(prompt)) };
  }
</script>

{#await load() then { text, ids }}
  <pre data-testid="prompt">{text}</pre>
  {#if ids}
    <p class="note">{ids.length} tokens for {model.info?.name}:</p>
    <Later>
      <div class="ids" data-testid="ids">
        <Gradual items={[...Array(Math.ceil(ids.length / IDS_A_FRAME)).keys()]} perFrame={1}>
          {#snippet children(block)}<code>
              {ids.slice(block * IDS_A_FRAME, (block + 1) * IDS_A_FRAME).join(' ')}
            </code>{/snippet}
        </Gradual>
      </div>
    </Later>
  {/if}
{:catch error}
  <p class="warning">{messageOf(error)}</p>
{/await}

<style>
  .ids {
    display: grid;
    padding: 0.75rem;
    border-radius: var(--radius);
    background: var(--wash);
  }
</style>
