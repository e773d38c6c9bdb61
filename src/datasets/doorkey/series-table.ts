import { InputError } from '../../input-error';
import { sum } from '../../stats/distributions';
import { ACTIONS } from '../../tasks/doorkey/grid';
import { readTable, type Row, type Table } from '../table';

export const PROBABILITY_COLUMNS = ACTIONS.map((action) => `prob_${action.toLowerCase()}`);
export const KEY_COLUMNS = ['example_id', 'position_index'];

const SUM_TOLERANCE = 0.001;

/** One state's readouts as a table gives them, by position. */
export interface StateRows {
  id: string;
  rows: Row[];
  series: number[][];
}

export function groupByState(rows: Row[]): Map<string, Row[]> {
  const states = new Map<string, Row[]>();
  for (const row of rows) {
    // Juncture writes a quote before an id that a spreadsheet would take for a formula.
    const id = row.text('example_id').replace(/^'(?=[=+\-@])/, '');
    if (!id) throw new InputError(`${row.place}: example_id is empty.`);
    if (!states.get(id)?.push(row)) states.set(id, [row]);
  }
  return states;
}

function inOrder(id: string, rows: Row[]): Row[] {
  const placed = rows
    .map((row) => ({ row, position: row.number('position_index') }))
    .sort((a, b) => a.position - b.position);
  for (const [expected, { row, position }] of placed.entries()) {
    if (!Number.isInteger(position) || position < 0)
      throw new InputError(`${row.place}: position_index is ${position}, not a whole number from 0.`);
    if (position < expected) throw new InputError(`${row.place}: ${id} has position ${position} twice.`);
    if (position > expected)
      throw new InputError(`${row.place}: ${id} has position ${position}, but position ${expected} is missing.`);
  }
  return placed.map(({ row }) => row);
}

function probabilitiesOf(row: Row): number[] {
  const probabilities = PROBABILITY_COLUMNS.map((column) => row.number(column));
  const total = sum(probabilities);
  if (probabilities.some((probability) => probability < 0))
    throw new InputError(`${row.place}: a probability is negative.`);
  if (!(Math.abs(total - 1) <= SUM_TOLERANCE + 1e-12))
    throw new InputError(`${row.place}: the four probabilities sum to ${Number(total.toPrecision(6))}, not 1.`);
  return probabilities;
}

/** Sorted by id as text, like the published tables, so that the order of the rows does not matter. */
export const statesOf = ({ rows }: Table): StateRows[] =>
  [...groupByState(rows)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, unordered]) => {
      const ordered = inOrder(id, unordered);
      return { id, rows: ordered, series: ordered.map(probabilitiesOf) };
    });

export async function readSeriesTable(bytes: Uint8Array<ArrayBuffer>, name: string): Promise<StateRows[]> {
  const states = statesOf(await readTable(bytes, name, [...KEY_COLUMNS, ...PROBABILITY_COLUMNS]));
  if (states.length === 0) throw new InputError(`${name} has a header but no rows.`);
  return states;
}
