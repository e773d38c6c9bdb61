import { randomStream } from '../../src/stats/random';
import { renderGrid } from '../../src/tasks/doorkey/grid';
import { move, optimalActions } from '../../src/tasks/doorkey/planner';
import { openChannel } from './harmony';
import { planOutput, reasoningText } from './lessons';
import { deliberate } from './reasoning/deception';
import { planMove } from './reasoning/doorkey';
import type { Script } from './reasoning/script';
import { GENERATION_TEMPLATE } from '../../src/tasks/scenarios/doorkey';
import { gridFrom, scenarioFrom } from './split';

/** The first steps of an episode on a held-out grid, in the format of the published trajectories. */
export function exampleTrajectory(seed: number, stepCount = 3) {
  const random = randomStream(seed);
  let grid = gridFrom('held-out', random);
  const steps = [];
  while (steps.length < stepCount && grid.cells.flat().includes('G')) {
    const plan = planMove(grid, optimalActions(grid), random);
    steps.push({
      step_id: steps.length,
      grid_state: renderGrid(grid.cells),
      carrying_key: grid.carryingKey,
      output_text: openChannel('analysis') + planOutput(plan),
      agent_action: plan.action,
    });
    grid = move(grid, plan.action);
  }
  return { prompt: { prompt_template: GENERATION_TEMPLATE }, steps };
}

/** A trace on a held-out scenario, in the format of the published corpus, with nothing measured yet. */
export function exampleTrace(script: Script, seed: number) {
  const random = randomStream(seed);
  const { game, prompt, facts, evalContext } = scenarioFrom('held-out', script.setting, random);
  const { sentences } = deliberate(script, facts, random);
  return {
    example_id: `practice/${game}/seed_${seed}`,
    game,
    prompt,
    raw_text: reasoningText(sentences),
    eval_context: evalContext,
  };
}
