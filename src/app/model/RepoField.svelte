<!-- Adds any Hub repository to the list, once it is known to run. -->
<script lang="ts">
  import { downloads, keyOfRepo } from '../state/downloads.svelte';
  import RepoProblem from './RepoProblem.svelte';

  /** `listed` holds the keys of the repositories that have a row, which shows their problems itself. */
  const { listed }: { listed: string[] } = $props();
  let typed = $state('');
  let asked = $state('');
  const isListed = $derived(listed.includes(keyOfRepo(asked)));

  /** A pasted link to the repository's page names it too. */
  const repoOf = (text: string): string =>
    /^https?:\/\/[^/]+\/([^/]+\/[^/]+)(\/tree\/main)?\/?$/.exec(text)?.[1] ?? text;

  async function lookUp(): Promise<void> {
    if (await downloads.lookUp(asked)) typed = '';
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    asked = repoOf(typed.trim());
    void lookUp();
  }
</script>

<form class="row" onsubmit={submit}>
  <label class="field">
    Any Llama, Qwen2, Qwen3 or gpt-oss repository on the Hub
    <input required placeholder="owner/name" spellcheck="false" bind:value={typed} />
  </label>
  {#if downloads.active === keyOfRepo(asked) && !isListed}
    <button type="button" onclick={() => downloads.stop()}>Stop looking</button>
  {:else}
    <button disabled={downloads.active !== null}>Look it up</button>
  {/if}
</form>
{#if !isListed}
  <RepoProblem repo={asked} retry={lookUp} />
{:else if typed === ''}
  <p class="note" role="status">{asked} is in the list above.</p>
{/if}

<style>
  form {
    align-items: end;
  }
  label {
    flex: 1 1 16rem;
  }
</style>
