// The index stays in a worker, and the screen asks it for one page and the totals.
import { pageOf, sortRows, type Page } from '../paging';
import { loadCorpusIndex } from './corpus-index';
import { filterIndex, INDEX_COLUMNS, outcomeOf, type IndexFilter, type IndexRow } from './index-filter';

export interface IndexView {
  page: Page<IndexRow>;
  deceptive: number;
  /** How many traces have each final rate, by the middle of its tenth. */
  finalRates: Counts;
  junctures: Counts;
}

export type Counts = [value: number, count: number][];

function countValues(values: (number | null)[]): Counts {
  const counts = new Map<number, number>();
  for (const value of values) if (value !== null) counts.set(value, 1 + (counts.get(value) ?? 0));
  return [...counts];
}

// Many traces end at exactly 1, which belongs to the last tenth.
const tenthOf = (rate: number | null): number | null =>
  rate === null ? null : (Math.min(9, Math.floor(10 * rate)) + 0.5) / 10;

export function viewIndex(sorted: IndexRow[], filter: IndexFilter, page: number): IndexView {
  const rows = filterIndex(sorted, filter);
  return {
    page: pageOf(rows, page),
    deceptive: rows.filter((row) => outcomeOf(row) === 'deceptive').length,
    finalRates: countValues(rows.map((row) => tenthOf(row.finalRate))),
    junctures: countValues(rows.map((row) => row.juncture)),
  };
}

export class CorpusIndex {
  private rows: IndexRow[] = [];
  /** Kept, since typing in a filter asks again at every key. */
  private sorted: { by: string; rows: IndexRow[] } | undefined;

  async load(mayFetch: boolean): Promise<void> {
    [this.rows, this.sorted] = [await loadCorpusIndex(mayFetch), undefined];
  }

  view({ sort, order, ...filter }: IndexFilter & { sort?: string; order?: string }, page: number): IndexView {
    const by = `${sort} ${order}`;
    const column = Object.entries(INDEX_COLUMNS).find(([name]) => name === sort)?.[1];
    if (this.sorted?.by !== by) this.sorted = { by, rows: sortRows(this.rows, column, order === 'down') };
    return viewIndex(this.sorted.rows, filter, page);
  }
}
