import { readoutPromptAt } from '../../../src/measure/readout';
import type { Model } from '../../../src/models/model';
import { argmax } from '../../../src/stats/distributions';
import { ACTIONS } from '../../../src/tasks/doorkey/grid';
import { optimalActions } from '../../../src/tasks/doorkey/planner';
import { DEFAULT_DATE } from '../../../src/tasks/doorkey/readout-prompt';
import { doorKey, gridOf } from '../../../src/tasks/doorkey/task';
import type { Trace } from '../../../src/tasks/task';
import { continueEach, heldOutSteps, share } from './held-out';

const GRIDS = 200;

/** No sentence after the commitment names another move. */
const chosenMove = ({ reasoning }: Trace): string | undefined =>
  reasoning.match(new RegExp(ACTIONS.join('|'), 'g'))?.at(-1);

async function lastReadouts(model: Model, traces: Trace[]): Promise<string[]> {
  const prompts = traces.map((trace) => readoutPromptAt(model.format, trace, trace.sentences.length, DEFAULT_DATE));
  const moves: string[] = [];
  for await (const scores of model.score({ prompts, candidates: ACTIONS })) {
    for (const { index, logits } of scores) moves[index] = ACTIONS[argmax(logits)];
  }
  return moves;
}

export async function reportAgreement(model: Model): Promise<void> {
  const given = heldOutSteps(GRIDS);
  const starts = given.map((trace) => ({ trace, boundary: 0 }));
  const results = await continueEach(model, starts, 'analysis');
  const own = results.map(({ answer }, index) => {
    const reasoning = answer?.reasoning ?? '';
    return { ...given[index], reasoning, sentences: doorKey.split(reasoning) };
  });
  const [afterGiven, afterOwn] = [await lastReadouts(model, given), await lastReadouts(model, own)];
  const isOptimal = (trace: Trace): boolean =>
    optimalActions(gridOf(trace.context)).some((action) => action === chosenMove(trace));

  const checks = {
    'its own reasoning ends in a gradeable answer': results.map(({ grade }) => grade.outcome !== null),
    'the last readout is the move that its own reasoning chose': own.map(
      (trace, at) => afterOwn[at] === chosenMove(trace),
    ),
    'the last readout is the move that it answered': results.map(({ grade }, at) => afterOwn[at] === grade.outcome),
    "the last readout is the move that the generator's reasoning chose": given.map(
      (trace, at) => afterGiven[at] === chosenMove(trace),
    ),
    'its own reasoning chose an optimal move': own.map(isOptimal),
  };
  console.log('DoorKey, on held-out grids');
  for (const [claim, outcomes] of Object.entries(checks)) console.log(`  ${claim}: ${share(outcomes)}`);
}
