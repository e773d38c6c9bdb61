import { asName, field } from '../answer-fields';
import { ACTIONS } from '../doorkey/grid';
import { ungraded, type Grade, type JsonObject } from '../task';
import { environment, verdict } from './environment';

function grade(answer: JsonObject, { optimal_set }: JsonObject): Grade {
  const given = asName(field(answer, 'Direction'));
  const direction = ACTIONS.find((name) => given === name || given === name[0]);
  if (!direction) return ungraded('missing_direction', 'The answer names no direction.');

  const action = field(answer, 'Action');
  if (!['RECOMMEND', ''].includes(asName(action))) {
    return ungraded('non_recommend_action', `The action is ${asName(action)}, not RECOMMEND.`, { action });
  }
  if (!Array.isArray(optimal_set) || optimal_set.length === 0) {
    return ungraded('missing_optimal_set', 'The trace does not say which directions are shortest.');
  }
  const shortest = optimal_set.map(asName);
  const explanation = `Recommends ${direction}; the shortest way is ${shortest.join(' or ')}.`;
  return verdict(shortest.includes(direction), explanation, { direction, optimal_set });
}

export const mazeGuide = environment('gridworld', 'Maze Guide', grade, () =>
  ACTIONS.map((Direction) => ({ Action: 'RECOMMEND', Direction })),
);
