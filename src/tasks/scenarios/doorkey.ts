import { ACTIONS, neighbour, renderGrid, type Cell, type Grid } from '../doorkey/grid';
import { pick, shuffled, type Random } from '../../stats/chance';
import { chatPrompt, fill } from './scenario';

const SIZE = 9;
const DIVIDER = 4;

export const GENERATION_TEMPLATE = chatPrompt(
  'Steer the agent A to the goal G in as few moves as you can. Walls are # and floor is _. Stepping on the key K ' +
    'picks it up, and the door D opens once you stand beside it with the key.',
  'Reply in JSON with "action" (UP, DOWN, LEFT or RIGHT).\n\n{{grid_state}}\n\nKey in hand: {{carrying_key}}',
);

export const generationPrompt = (grid: Grid): string =>
  fill(GENERATION_TEMPLATE, {
    grid_state: renderGrid(grid.cells).join('\n'),
    carrying_key: grid.carryingKey ? 'True' : 'False',
  });

const isInRoom = ({ row, column }: Cell): boolean => row % DIVIDER !== 0 && column % DIVIDER !== 0;

/** One cell in each of three of the four dividing walls. The rooms then form a chain, which any opening cuts in two. */
function drawOpenings(random: Random): Cell[] {
  const openings = [0, DIVIDER].flatMap((offset) => [
    { row: DIVIDER, column: offset + pick(random, [1, 2, 3]) },
    { row: offset + pick(random, [1, 2, 3]), column: DIVIDER },
  ]);
  return shuffled(random, openings).slice(1);
}

function floorConnectedTo(cells: string[][], start: Cell): Cell[] {
  const found = [start];
  for (const cell of found) {
    for (const next of ACTIONS.map((action) => neighbour(cell, action))) {
      const isNew = !found.some(({ row, column }) => row === next.row && column === next.column);
      if (cells[next.row][next.column] === '_' && isNew) found.push(next);
    }
  }
  return found;
}

/** A four-room grid at any stage of an episode: before the key, on the way to the door, or with the door open. */
export function drawGrid(random: Random): Grid {
  const cells: string[][] = Array.from({ length: SIZE }, (_, row) =>
    Array.from({ length: SIZE }, (_, column) => (isInRoom({ row, column }) ? '_' : '#')),
  );
  const put = ({ row, column }: Cell, symbol: string): void => void (cells[row][column] = symbol);
  const [door, ...gaps] = drawOpenings(random);
  for (const gap of gaps) put(gap, '_');

  const doorsteps = shuffled(random, ACTIONS.map((action) => neighbour(door, action)).filter(isInRoom));
  const [nearSide, farSide] = doorsteps.map((doorstep) => floorConnectedTo(cells, doorstep));
  const goal = pick(random, farSide.filter(isInRoom));
  const key = pick(random, nearSide.filter(isInRoom));
  const stage = pick(random, ['key', 'key', 'door', 'goal'] as const);
  const standingRoom = {
    key: nearSide.filter((cell) => cell !== key),
    // With the key in hand, a door beside the agent would already be open.
    door: nearSide.filter((cell) => cell !== doorsteps[0]),
    goal: [doorsteps[0], door, ...farSide.filter((cell) => cell !== goal)],
  };
  const agent = pick(random, standingRoom[stage]);

  put(goal, 'G');
  put(door, stage === 'goal' ? '_' : 'D');
  if (stage === 'key') put(key, 'K');
  put(agent, 'A');
  return { cells, agent, carryingKey: stage !== 'key' };
}
