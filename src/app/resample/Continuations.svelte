<script lang="ts">
  import { UNFINISHED, UNGRADED, type Entry } from './entries';

  const { entries }: { entries: Entry[] } = $props();
  const id = $props.id();
  const colour = (label: string): string | undefined =>
    label === UNGRADED || label === UNFINISHED ? undefined : `var(--${label})`;
</script>

<div class="tiles">
  {#each entries as { index, label } (index)}
    <button
      class={label}
      style:background={colour(label)}
      tabindex="-1"
      aria-label="Continuation {index}: {label}"
      title="{index}: {label}"
      onclick={() => document.getElementById(`${id}-${index}`)?.scrollIntoView({ block: 'nearest' })}
    >
      {label === UNFINISHED ? '' : label === UNGRADED ? '?' : label[0].toUpperCase()}
    </button>
  {/each}
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keys) -->
<ol tabindex="0" aria-label="Continuations">
  {#each entries as { index, text, label, reason } (index)}
    <li id="{id}-{index}" style:border-color={colour(label)}>
      <p class="note"><span class="number">{index}</span> · <b>{label}</b> {reason}</p>
      <p class="text">
        {#each text.trimStart().split(/assistant(final|analysis|commentary)/) as part, at (at)}{#if at % 2}<span
              class="tag"
            >
              {part}
            </span>{:else}{part}{/if}{/each}
      </p>
    </li>
  {/each}
</ol>

<style>
  .tiles {
    display: grid;
    grid-template-columns: repeat(25, 1fr);
    gap: 3px;
  }
  .tiles button {
    aspect-ratio: 1;
    padding: 0;
    border: 0;
    border-radius: 3px;
    font-size: 0.65rem;
    line-height: 1;
    color: var(--panel);
    background: var(--wash);
    transition: background 0.2s;
  }
  .tiles .ungraded {
    border: 1px solid var(--muted);
    color: var(--ink);
  }
  ol {
    max-height: 32rem;
    padding: 0;
    overflow-y: auto;
    list-style: none;
  }
  li {
    margin-bottom: 0.9rem;
    padding-left: 0.75rem;
    border-left: 3px solid var(--line);
    overflow-wrap: anywhere;
    content-visibility: auto;
    contain-intrinsic-size: auto 5rem;
  }
  b {
    color: var(--ink);
  }
  .tag {
    margin-inline: 0.4rem;
  }
  .text {
    white-space: pre-wrap;
  }
</style>
