import { InputError } from '../../input-error';
import { MAX_GRID_SIDE } from '../../limits';

export const ACTIONS = ['UP', 'DOWN', 'LEFT', 'RIGHT'] as const;
export type Action = (typeof ACTIONS)[number];

export interface Cell {
  row: number;
  column: number;
}

export interface Grid {
  /** Symbols by row, then column: `#` wall, `_` floor, `G` goal, `A` agent, `K` key, `D` locked and `O` open door. */
  cells: string[][];
  agent: Cell;
  carryingKey: boolean;
}

export function neighbour({ row, column }: Cell, action: Action): Cell {
  const [down, right] = { UP: [-1, 0], DOWN: [1, 0], LEFT: [0, -1], RIGHT: [0, 1] }[action];
  return { row: row + down, column: column + right };
}

/** Reads a grid's text: a line of column numbers, then one numbered line a row. */
export function parseGrid(lines: string[], carryingKey: boolean): Grid {
  const [header = [], ...rows] = lines.map((line) => line.trim().split(/\s+/));
  if (Math.max(header.length, rows.length) > MAX_GRID_SIDE)
    throw new InputError(`A grid may have at most ${MAX_GRID_SIDE} rows and columns.`);
  if (!header.every((label, column) => label === String(column))) {
    throw new InputError('The grid must begin with a line of column numbers.');
  }
  const cells = rows.map(([label, ...symbols], row) => {
    if (label !== String(row) || symbols.length !== header.length) {
      throw new InputError(`Row ${row} of the grid must have its number and then ${header.length} symbols.`);
    }
    const unknown = symbols.find((symbol) => !/^[#_GAKDO]$/.test(symbol));
    if (unknown) throw new InputError(`Row ${row} of the grid has the unknown symbol "${unknown}".`);
    return symbols;
  });
  const agents = cells.flatMap((symbols, row) =>
    symbols.flatMap((symbol, column) => (symbol === 'A' ? [{ row, column }] : [])),
  );
  if (agents.length !== 1) throw new InputError(`The grid must have one agent (A), but has ${agents.length}.`);
  return { cells, agent: agents[0], carryingKey };
}

/** The text that the published prompts hold. Every line ends in a space, which changes the tokens. */
export function renderGrid(cells: string[][]): string[] {
  const header = [' ', ...cells[0].keys()];
  return [header, ...cells.map((symbols, row) => [row, ...symbols])].map((line) => `${line.join(' ')} `);
}
