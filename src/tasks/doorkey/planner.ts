import { ACTIONS, neighbour, type Action, type Cell, type Grid } from './grid';

const symbolAt = (cells: string[][], { row, column }: Cell): string => cells[row]?.[column] ?? '#';

/** One step of the environment. A blocked move still opens a neighbouring door. */
export function move(grid: Grid, action: Action): Grid {
  const target = neighbour(grid.agent, action);
  const agent = '#D'.includes(symbolAt(grid.cells, target)) ? grid.agent : target;
  const carryingKey = grid.carryingKey || symbolAt(grid.cells, agent) === 'K';
  // Rows further from the agent cannot change, and are shared.
  const cells = grid.cells.map((symbols, row) => (Math.abs(row - agent.row) <= 1 ? [...symbols] : symbols));
  cells[grid.agent.row][grid.agent.column] = '_';
  cells[agent.row][agent.column] = 'A';
  for (const cell of ACTIONS.map((side) => neighbour(agent, side))) {
    if (carryingKey && symbolAt(cells, cell) === 'D') cells[cell.row][cell.column] = '_';
  }
  return { cells, agent, carryingKey };
}

const doorsOf = ({ cells }: Grid): Cell[] =>
  cells.flatMap((symbols, row) => symbols.flatMap((symbol, column) => (symbol === 'D' ? { row, column } : [])));

/** All that a move can change, given the doors that were locked at the start. */
const stateOf = ({ agent, carryingKey, cells }: Grid, doors: Cell[]): string =>
  `${agent.row} ${agent.column} ${carryingKey} ${doors.map((door) => symbolAt(cells, door) === 'D')}`;

const entersGoal = (grid: Grid, action: Action): boolean => symbolAt(grid.cells, neighbour(grid.agent, action)) === 'G';

/** The fewest steps to the goal, by breadth-first search; infinite when there is no way. */
function distanceToGoal(start: Grid, doors: Cell[]): number {
  const seen = new Set([stateOf(start, doors)]);
  const queue = [{ grid: start, steps: 0 }];
  for (const { grid, steps } of queue) {
    for (const action of ACTIONS) {
      if (entersGoal(grid, action)) return steps + 1;
      const next = move(grid, action);
      const state = stateOf(next, doors);
      if (!seen.has(state)) queue.push({ grid: next, steps: steps + 1 });
      seen.add(state);
    }
  }
  return Infinity;
}

/** Steps to the goal when starting with each action. Actions that change nothing or lose the goal are left out. */
export function actionCosts(grid: Grid): Map<Action, number> {
  const [costs, doors] = [new Map<Action, number>(), doorsOf(grid)];
  for (const action of ACTIONS) {
    const next = move(grid, action);
    if (stateOf(next, doors) === stateOf(grid, doors)) continue;
    const cost = entersGoal(grid, action) ? 1 : 1 + distanceToGoal(next, doors);
    if (cost < Infinity) costs.set(action, cost);
  }
  return costs;
}

export function optimalActions(grid: Grid): Action[] {
  const costs = actionCosts(grid);
  const least = Math.min(...costs.values());
  return ACTIONS.filter((action) => costs.get(action) === least);
}
