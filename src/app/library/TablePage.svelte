<!-- One page of a table. Its order is in the address; the sorting itself is done by whoever holds all the rows. -->
<script lang="ts" module>
  import type { Snippet } from 'svelte';
  import type { Page, SortValue } from '../../datasets/paging';

  export interface Column<Row> {
    name: string;
    /** What it sorts by, and shows unless it has a `cell`. */
    value?: SortValue<Row>;
    cell?: Snippet<[Row]>;
  }

  export interface TableProps<Row> {
    label: string;
    columns: Column<Row>[];
    key?(row: Row): unknown;
  }
</script>

<script lang="ts" generics="Row">
  import Gradual from '../controls/Gradual.svelte';
  import Later from '../controls/Later.svelte';
  import Pager from '../controls/Pager.svelte';
  import { desk } from '../state/desk.svelte';

  const { label, columns, key, page }: TableProps<Row> & { page: Page<Row> } = $props();
  const ROWS_A_FRAME = 5;
  const descending = $derived(desk.library.order === 'down');
  const sortedBy = $derived(columns.find(({ name }) => name === desk.library.sort));
  let table: HTMLElement;

  const sortBy = (column: Column<Row>): void =>
    desk.narrowLibrary({ sort: column.name, order: column === sortedBy && !descending ? 'down' : '' });

  function turnTo(number: number): void {
    desk.library.page = String(number + 1);
    table.scrollIntoView();
    table.focus();
  }
</script>

<!-- With room for the rows still to be drawn, or the page would shrink and jump. -->
<div class="scroller" tabindex="-1" style:min-height="{2 * page.rows.length}rem" bind:this={table}>
  <table aria-label={label}>
    <thead>
      <tr>
        {#each columns as column (column.name)}
          <th aria-sort={column === sortedBy ? (descending ? 'descending' : 'ascending') : undefined}>
            {#if column.value}
              <button class="link" onclick={() => sortBy(column)}>{column.name}</button>{column === sortedBy
                ? descending
                  ? ' ↓'
                  : ' ↑'
                : ''}
            {:else}{column.name}{/if}
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      <Later>
        <Gradual items={page.rows} perFrame={ROWS_A_FRAME} {key}>
          {#snippet children(row)}
            <tr>
              {#each columns as { name, cell, value } (name)}
                <td>
                  {#if cell}{@render cell(row)}{:else}{value?.(row) ?? '–'}{/if}
                </td>
              {/each}
            </tr>
          {/snippet}
        </Gradual>
      </Later>
    </tbody>
  </table>
</div>
{#if page.total === 0}<p class="note">Nothing to list.</p>{/if}
<Pager {page} name={label} onturn={turnTo} />

<style>
  .scroller {
    overflow-x: auto;
  }
  table {
    min-width: 40rem;
  }
  td :global(.link) {
    overflow-wrap: anywhere;
  }
</style>
