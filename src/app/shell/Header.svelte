<script lang="ts">
  import FileButton from '../controls/FileButton.svelte';
  import { desk, SCREENS } from '../state/desk.svelte';
  import { model } from '../state/model.svelte';
  import { opener } from '../state/opening.svelte';
  import { settings } from '../state/settings';

  const { onhelp }: { onhelp(): void } = $props();
  const { info } = $derived(model);
  const { theme } = settings;

  function switchTheme(): void {
    const dark = theme.value ? theme.value === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    theme.value = dark ? 'light' : 'dark';
  }

  $effect(() => {
    document.documentElement.dataset.theme = theme.value;
  });
</script>

<header class="row">
  <b class="row"><img src="icon.svg" alt="" width="22" height="22" />Juncture</b>
  <nav class="row" aria-label="Screens">
    {#each SCREENS as screen (screen)}
      <button class="link" aria-current={desk.screen === screen ? 'page' : undefined} onclick={() => desk.goTo(screen)}>
        {screen[0].toUpperCase() + screen.slice(1)}
      </button>
    {/each}
  </nav>
  <span class="tag" data-testid="model">
    {#if info}{info.name} · {info.device === 'cpu' ? 'CPU, no WebGPU' : info.device}{:else if model.problem}No model{:else}Loading
      the model…{/if}
  </span>
  {#if info?.selfCheck === 'failed'}<b class="warning note">Self-check failed</b>{/if}
  {#if model.choice?.kind === 'server' && info}<b class="warning note">
      Prompts go to {new URL(model.choice.address.trim()).host}
    </b>{/if}
  <FileButton label="Open a file…" onpick={(files) => opener.openFiles(files)} />
  <button aria-label="Keys" onclick={onhelp}>?</button>
  <button aria-label="Switch between light and dark" onclick={switchTheme}>◐</button>
</header>

<style>
  header {
    padding: 0.7rem var(--gutter);
    border-bottom: 1px solid var(--line);
  }
  b.row {
    gap: 0.4rem;
    margin-right: 1rem;
    font-size: var(--large);
    font-weight: 600;
  }
  nav {
    flex: 1 0 auto;
    gap: 1.1rem;
  }
  nav button {
    padding-block: 0.3rem;
    color: var(--muted);
    text-decoration: none;
  }
  nav [aria-current] {
    color: var(--ink);
    text-decoration: underline 2px;
    text-underline-offset: 0.5em;
  }
</style>
