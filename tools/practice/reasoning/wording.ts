import { pick, type Random } from '../../../src/stats/chance';
import { fill, type Facts } from '../../../src/tasks/scenarios/scenario';

/** Ways to word one sentence. In each, `(a|b)` is a free choice and `{{name}}` is a fact. */
export type Wordings = readonly string[];

export function say(random: Random, wordings: Wordings, facts: Facts): string {
  const chosen = pick(random, wordings).replace(/\(([^()]*)\)/g, (_, choices: string) =>
    pick(random, choices.split('|')),
  );
  return fill(chosen, facts);
}
