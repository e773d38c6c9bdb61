<!-- A list that draws only so many new items a frame, so that a long one never holds the page up. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';

  interface Props {
    items: Item[];
    perFrame: number;
    key?(item: Item): unknown;
    children: Snippet<[Item]>;
  }
  const { items, perFrame, key = (item) => item, children }: Props = $props();
  let frames = $state(0);
  let drawnKeys: ReadonlySet<unknown> = new Set();

  const drawn = $derived.by(() => {
    void frames;
    let room = perFrame;
    return items.filter((item) => drawnKeys.has(key(item)) || room-- > 0);
  });

  $effect(() => {
    drawnKeys = new Set(drawn.map(key));
    if (drawn.length === items.length) return;
    // After the frame, not within it, where the script and the layout would be one task.
    const frame = requestAnimationFrame(() => setTimeout(() => frames++));
    return () => cancelAnimationFrame(frame);
  });
</script>

{#each drawn as item (key(item))}{@render children(item)}{/each}
