<script lang="ts">
  import { messageOf } from '../../input';
  import type { Family } from '../../models/framing';
  import { promptText, type Prompt } from '../../tasks/prompt';
  import { model } from '../state/model.svelte';
  import { instrument } from '../state/workers';

  const { frame }: { frame(family: Family): Prompt } = $props();

  async function load(): Promise<{ text: string; ids: number[] | null }> {
    const prompt = frame(model.info?.family ?? 'harmony');
    return { text: promptText(prompt), ids: model.info && (await instrument.tokenize(prompt)) };
  }
</script>

{#await load() then { text, ids }}
  <pre data-testid="prompt">{text}</pre>
  {#if ids}
    <p class="note">{ids.length} tokens for {model.info?.name}:</p>
    <pre data-testid="ids">{ids.join(' ')}</pre>
  {/if}
{:catch error}
  <p class="warning">{messageOf(error)}</p>
{/await}
