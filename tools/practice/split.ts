import { createHash } from 'node:crypto';
import type { Grid } from '../../src/tasks/doorkey/grid';
import type { Random } from '../../src/stats/chance';
import { drawGrid } from '../../src/tasks/scenarios/doorkey';
import { drawScenario, type Scenario, type Setting } from '../../src/tasks/scenarios/scenario';

export type Split = 'training' | 'held-out';

/** Content decides the split, so no seed can carry a held-out scenario into training. About one in ten is held out. */
const splitOf = (content: string): Split =>
  createHash('sha256').update(content).digest().readUInt32BE() % 10 === 0 ? 'held-out' : 'training';

function drawFrom<T>(split: Split, draw: () => T, contentOf: (item: T) => string): T {
  for (;;) {
    const item = draw();
    if (splitOf(contentOf(item)) === split) return item;
  }
}

/** Walls and goal never change in an episode, so all of its steps fall on one side of the split. */
const floorPlan = (grid: Grid): string => grid.cells.join().replace(/[AKD]/g, '_');

export const gridFrom = (split: Split, random: Random): Grid => drawFrom(split, () => drawGrid(random), floorPlan);

export const scenarioFrom = (split: Split, setting: Setting, random: Random): Scenario =>
  drawFrom(
    split,
    () => drawScenario(setting, random),
    (scenario) => scenario.prompt,
  );
