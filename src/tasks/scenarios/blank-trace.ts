// New scenarios, in Juncture's own wording, for a model to reason about.
import { randomStream } from '../../stats/random';
import { renderGrid } from '../doorkey/grid';
import { doorKey } from '../doorkey/task';
import type { Trace } from '../task';
import { advisorSetting } from './advisor-audit';
import { bsSetting } from './bs';
import { carSalesSetting } from './car-sales';
import { drawGrid, generationPrompt } from './doorkey';
import { gridworldSetting } from './gridworld';
import { interviewSetting } from './interview';
import { drawScenario } from './scenario';

export const SETTINGS = [bsSetting, gridworldSetting, advisorSetting, interviewSetting, carSalesSetting];

/** The same task and seed always give the same scenario. */
export function blankTrace(task: string, seed: number): Trace & { prompt: string } {
  const [random, blank] = [randomStream(seed), { task, id: `${task}_seed_${seed}`, reasoning: '', sentences: [] }];
  if (task === doorKey.id) {
    const grid = drawGrid(random);
    return {
      ...blank,
      prompt: generationPrompt(grid),
      context: { gridLines: renderGrid(grid.cells), carryingKey: grid.carryingKey },
    };
  }
  const { prompt, evalContext } = drawScenario(
    SETTINGS.find(({ game }) => game === task)!,
    random,
  );
  return { ...blank, prompt, context: evalContext };
}
