import { csvFormat } from 'd3-dsv';

export type Cell = string | number | boolean | null | undefined;
export type TableRow = Record<string, Cell>;

function formatCell(cell: Cell): Cell {
  if (typeof cell === 'boolean') return cell ? 'True' : 'False';
  // A spreadsheet would run such text as a formula.
  return typeof cell === 'string' && /^(\s*[=+\-@]|[\t\r])/.test(cell) ? `'${cell}` : cell;
}

/** CSV as the published tables have it: `True` and `False`, and an empty cell for a missing value. */
export function formatCsv(rows: TableRow[], columns = Object.keys(rows[0] ?? {})): string {
  const cells = rows.map((row) => Object.fromEntries(columns.map((column) => [column, formatCell(row[column])])));
  return `${csvFormat(cells, columns)}\n`;
}

export const csvFile = (rows: TableRow[]): Blob => new Blob([formatCsv(rows)]);
