<script lang="ts" module>
  import type { Snippet } from 'svelte';

  export interface Column<Row> {
    name: string;
    /** What it sorts by, and shows unless it has a `cell`. */
    value?(row: Row): string | number | null | undefined;
    cell?: Snippet<[Row]>;
  }
</script>

<script lang="ts" generics="Row">
  import { desk } from '../state/desk.svelte';

  const { rows, columns, label }: { rows: Row[]; columns: Column<Row>[]; label: string } = $props();
  const PAGE = 60;
  let shown = $state(PAGE);
  const descending = $derived(desk.library.order === 'down');
  const sortedBy = $derived(columns.find(({ name }) => name === desk.library.sort));

  const sorted = $derived.by(() => {
    if (!sortedBy?.value) return rows;
    const { compare } = new Intl.Collator('en', { numeric: true });
    const keyed = rows.map((row) => ({ row, key: sortedBy.value!(row) ?? null }));
    const order = (a: string | number, b: string | number): number =>
      typeof a === 'number' ? a - Number(b) : compare(a, String(b));
    // Rows without a value come last either way.
    keyed.sort((a, b) =>
      a.key === null || b.key === null
        ? Number(a.key === null) - Number(b.key === null)
        : order(a.key, b.key) * (descending ? -1 : 1),
    );
    return keyed.map(({ row }) => row);
  });

  const sortBy = (column: Column<Row>): unknown =>
    Object.assign(desk.library, { sort: column.name, order: column === sortedBy && !descending ? 'down' : '' });
</script>

<div class="scroller">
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
      {#each sorted.slice(0, shown) as row (row)}
        <tr>
          {#each columns as { name, cell, value } (name)}
            <td>
              {#if cell}{@render cell(row)}{:else}{value?.(row) ?? '–'}{/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#if rows.length === 0}<p class="note">Nothing to list.</p>{/if}
{#if rows.length > shown}<button onclick={() => (shown *= 2)}>
    Show more of the {rows.length.toLocaleString('en')}
  </button>{/if}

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
