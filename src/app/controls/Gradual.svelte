<!-- A list that draws only so many new items a frame, so that a long one never holds the page up. -->
<script lang="ts" generics="Item">
  import { untrack, type Snippet } from 'svelte';

  interface Props {
    items: Item[];
    perFrame: number;
    key?(item: Item): unknown;
    /** The place of the item to begin with. */
    around?: number;
    children: Snippet<[item: Item]>;
  }
  const { items, perFrame, key = (item) => item, around = 0, children }: Props = $props();
  let frames = $state(0);
  let drawnKeys: ReadonlySet<unknown> = new Set();

  const drawn = $derived.by(() => {
    void frames;
    const centre = untrack(() => around);
    const missing = [...items.keys()].filter((at) => !drawnKeys.has(key(items[at])));
    const left = new Set(missing.sort((a, b) => Math.abs(a - centre) - Math.abs(b - centre)).slice(perFrame));
    return items.filter((_, at) => !left.has(at));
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
