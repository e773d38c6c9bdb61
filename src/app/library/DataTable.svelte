<!-- A table whose rows are few enough to sort on the page's thread. -->
<script lang="ts" generics="Row">
  import { pageOf, sortRows } from '../../datasets/paging';
  import { desk } from '../state/desk.svelte';
  import TablePage, { type TableProps } from './TablePage.svelte';

  const { rows, ...table }: TableProps<Row> & { rows: Row[] } = $props();
  const sortedBy = $derived(table.columns.find(({ name }) => name === desk.library.sort));
  const sorted = $derived(sortRows(rows, sortedBy?.value, desk.library.order === 'down'));
</script>

<TablePage {...table} page={pageOf(sorted, desk.libraryPage)} />
