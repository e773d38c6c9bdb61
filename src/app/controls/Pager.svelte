<script lang="ts">
  import type { Page } from '../../datasets/paging';

  interface Props {
    page: Page<unknown>;
    /** What is listed, in the plural. */
    name: string;
    onturn(number: number): void;
  }
  const { page, name, onturn }: Props = $props();
  const last = $derived(page.first + page.rows.length);
  const count = (value: number): string => value.toLocaleString('en');
</script>

<!-- Not disabled outright, which would take the focus away from a button that has just been pressed. -->
{#snippet turn(label: string, number: number, possible: boolean)}
  <button aria-disabled={!possible} onclick={() => possible && onturn(number)}>{label}</button>
{/snippet}

{#if page.rows.length < page.total}
  <div class="row" role="group" aria-label="Pages of {name}">
    {@render turn('Previous', page.number - 1, page.number > 0)}
    {@render turn('Next', page.number + 1, last < page.total)}
    <span class="note number" role="status">{count(page.first + 1)} to {count(last)} of {count(page.total)}</span>
  </div>
{/if}
