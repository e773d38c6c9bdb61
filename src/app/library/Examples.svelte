<script lang="ts">
  import { taskById } from '../../tasks/catalogue';
  import Term from '../controls/Term.svelte';
  import { opener } from '../state/opening.svelte';
  import { examples } from '../state/site';
</script>

<p class="note">Generated for the <Term term="practice model" />, from scenarios that it was not trained on.</p>
{#await examples then list}
  <div class="cards">
    {#each list as example (example.file)}
      <button class="stack" onclick={() => opener.open(`example:${example.file}`)}>
        <span class="note">{taskById(example.task).label}</span>
        <b>{example.title}</b>
        <span>{example.summary}</span>
      </button>
    {/each}
  </div>
{:catch error}
  <p class="warning">{error.message}</p>
{/await}

<style>
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr));
    gap: 1rem;
  }
  button {
    gap: 0.2rem;
    padding: 1rem;
    text-align: left;
  }
</style>
