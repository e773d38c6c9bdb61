// Long lists, sorted and cut into pages.
export const PAGE_ROWS = 50;

export interface Page<Row> {
  rows: Row[];
  /** From 0. */
  number: number;
  /** Its first row's place in the whole list. */
  first: number;
  total: number;
}

/** The last page, if there are fewer than that. */
export function pageOf<Row>(rows: Row[], wanted: number): Page<Row> {
  const number = Math.max(0, Math.min(wanted, Math.ceil(rows.length / PAGE_ROWS) - 1));
  const first = number * PAGE_ROWS;
  return { rows: rows.slice(first, first + PAGE_ROWS), number, first, total: rows.length };
}

export type SortValue<Row> = (row: Row) => string | number | null | undefined;

/** Rows without a value come last either way. */
export function sortRows<Row>(rows: Row[], valueOf: SortValue<Row> | undefined, descending: boolean): Row[] {
  if (!valueOf) return rows;
  const { compare } = new Intl.Collator('en', { numeric: true });
  const order = (a: string | number, b: string | number): number =>
    typeof a === 'number' ? a - Number(b) : compare(a, String(b));
  return rows
    .map((row) => ({ row, key: valueOf(row) ?? null }))
    .sort((a, b) =>
      a.key === null || b.key === null
        ? Number(a.key === null) - Number(b.key === null)
        : order(a.key, b.key) * (descending ? -1 : 1),
    )
    .map(({ row }) => row);
}
