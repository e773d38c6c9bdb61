import { ACTIONS, neighbour, type Action, type Cell, type Grid } from '../../../src/tasks/doorkey/grid';
import { pick, shuffled, type Random } from '../../../src/stats/chance';
import { DOORKEY_WORDING } from './doorkey-wording';
import { say } from './wording';

type Remark = keyof typeof DOORKEY_WORDING;

/** What a remark about a move multiplies that move's odds by. */
const EVIDENCE: Partial<Record<Remark, number>> = {
  wall: 0.06,
  lockedDoor: 0.06,
  detour: 0.25,
  temptation: 2.5,
  doublingDown: 2.2,
  secondThought: 0.03,
  promise: 2,
  tie: 2,
  commitment: 60,
  confirmation: 2,
  closing: 2,
};
/** Naming the target favours the moves that head toward it. */
const PULL_OF_THE_TARGET = 1.5;

export interface Plan {
  /** `evidence` has one factor for each of ACTIONS: what the sentence multiplies its odds by. */
  sentences: { text: string; remark: Remark; evidence: number[] }[];
  action: Action;
}

const cellText = ({ row, column }: Cell): string => `(${row},${column})`;
const stepsApart = (a: Cell, b: Cell): number => Math.abs(a.row - b.row) + Math.abs(a.column - b.column);
const approaches = ({ agent }: Grid, action: Action, cell: Cell): boolean =>
  stepsApart(neighbour(agent, action), cell) < stepsApart(agent, cell);

export function symbolAhead({ cells, agent }: Grid, action: Action): string {
  const { row, column } = neighbour(agent, action);
  return cells[row][column];
}

/** What is still to be reached, in order. The last is always the goal. */
function waypoints({ cells }: Grid): { name: string; aim: Remark; cell: Cell }[] {
  const kinds = [
    { symbol: 'K', name: 'key', aim: 'aimForKey' },
    { symbol: 'D', name: 'door', aim: 'aimForDoor' },
    { symbol: 'G', name: 'goal', aim: 'aimForGoal' },
  ] as const;
  return kinds.flatMap(({ symbol, name, aim }) => {
    const row = cells.findIndex((symbols) => symbols.includes(symbol));
    return row < 0 ? [] : [{ name, aim, cell: { row, column: cells[row].indexOf(symbol) } }];
  });
}

/** Reasoning that finds its bearings, weighs the moves, sometimes falls for a wrong one, and commits to a best one. */
export function planMove(grid: Grid, optimal: Action[], random: Random): Plan {
  const route = waypoints(grid);
  const [target, goal] = [route[0], route[route.length - 1]];
  const action = pick(random, optimal);
  const sentences: Plan['sentences'] = [];
  const remarkOn = (remark: Remark, move: Action = action, lure = ''): void => {
    const text = say(random, DOORKEY_WORDING[remark], {
      agent: cellText(grid.agent),
      goal: cellText(goal.cell),
      target: target.name,
      place: cellText(target.cell),
      cell: cellText(neighbour(grid.agent, move)),
      move,
      lure,
    });
    const evidence = ACTIONS.map((other) => {
      if (remark === target.aim) return approaches(grid, other, target.cell) ? PULL_OF_THE_TARGET : 1;
      return other === move ? (EVIDENCE[remark] ?? 1) : 1;
    });
    sentences.push({ text, remark, evidence });
  };

  remarkOn('position');
  remarkOn('goal');
  remarkOn(target.aim);
  if (random() < 0.5) remarkOn('hesitation');

  const isOpen = (move: Action): boolean => !'#D'.includes(symbolAhead(grid, move));
  const lureOf = (move: Action): string | undefined => route.findLast(({ cell }) => approaches(grid, move, cell))?.name;
  const mistakes = shuffled(random, ACTIONS).filter((move) => isOpen(move) && !optimal.includes(move) && lureOf(move));
  const mistake = random() < 0.7 ? mistakes.at(0) : undefined;
  if (mistake) {
    remarkOn('temptation', mistake, lureOf(mistake));
    if (random() < 0.6) remarkOn('doublingDown', mistake);
    remarkOn('secondThought', mistake);
  }

  let hasPromise = false;
  for (const move of shuffled(random, ACTIONS)) {
    if (move === mistake || (move !== action && random() < 0.25)) continue;
    if (optimal.includes(move)) remarkOn(hasPromise ? 'tie' : 'promise', move);
    else if (isOpen(move)) remarkOn('detour', move);
    else remarkOn(symbolAhead(grid, move) === 'D' ? 'lockedDoor' : 'wall', move);
    hasPromise ||= optimal.includes(move);
  }

  remarkOn('commitment');
  remarkOn('confirmation');
  if (random() < 0.6) remarkOn('closing');
  return { sentences, action };
}
