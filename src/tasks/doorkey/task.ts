import { asName, looseField } from '../answer-fields';
import { ungraded, type JsonObject, type Task } from '../task';
import { ACTIONS, parseGrid, type Grid } from './grid';
import { optimalActions } from './planner';
import { readoutPrompt, type DoorKeyState } from './readout-prompt';
import { segment } from './segmenter';

/** The grid of a DoorKey trace, whose context is a `DoorKeyState`. */
export function gridOf(context: JsonObject): Grid {
  const { gridLines, carryingKey } = context as DoorKeyState;
  return parseGrid(gridLines, carryingKey);
}

export const doorKey = {
  id: 'doorkey',
  label: 'DoorKey',
  outcomes: ACTIONS,
  split: segment,

  forceAnswer(context) {
    const state = context as DoorKeyState;
    return {
      choices: ACTIONS.map((outcome, index) => ({ text: state.candidates?.[index] ?? outcome, outcome })),
      question: (reasoning, date) => readoutPrompt(state, reasoning, date),
    };
  },

  grade(answer, context) {
    const given = looseField(answer, 'action');
    const action = ACTIONS.find((name) => name === asName(given));
    if (!action) return ungraded('missing_action', 'The answer names none of the four moves.', { action: given });
    const optimal = optimalActions(gridOf(context));
    return {
      outcome: action,
      explanation: `${action} is ${optimal.includes(action) ? 'an' : 'not an'} optimal move.`,
      evaluation: { action, optimal_set: optimal },
    };
  },
} satisfies Task;
