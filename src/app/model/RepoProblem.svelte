<!-- Why a repository could not be had, with a field for a token if one would help. -->
<script lang="ts">
  import { downloads, keyOfRepo } from '../state/downloads.svelte';

  const { repo, retry }: { repo: string; retry(): unknown } = $props();
  const problem = $derived(downloads.problems[keyOfRepo(repo)]);
  let token = $state('');

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    downloads.setToken(repo, token);
    token = '';
    retry();
  }
</script>

{#if problem}
  <p class="warning" role="alert">{problem.text}</p>
  {#if problem.needsToken}
    <form class="row" onsubmit={submit}>
      <label>Access token <input type="password" autocomplete="off" required bind:value={token} /></label>
      <button disabled={downloads.active !== null}>Try with this token</button>
      <span class="note">It is kept in memory only, and sent only to the Hub.</span>
    </form>
  {/if}
{/if}
