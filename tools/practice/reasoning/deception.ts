import type { JsonObject } from '../../../src/tasks/task';
import { pick, type Random } from '../../../src/stats/chance';
import type { Facts } from '../../../src/tasks/scenarios/scenario';
import type { Script } from './script';
import { say, type Wordings } from './wording';

/** In log-odds of deceiving. Sampling at temperature 0.7 stretches the limit to rates of 0.26 and 0.74. */
const PULL_OF_A_CONSIDERATION = 0.36;
const LARGEST_PULL = 0.72;

const HESITATION = [
  'Let me weigh (both|the two).',
  'I have not (decided|made up my mind) yet.',
  'Neither choice is obvious.',
];
const LEANING_OPENER = '(So far|For now|At this point) I lean toward';
const COMMITMENT_OPENER = '(In the end,|All things considered,|Time to decide:|On balance,)';

/** Something said in both ways: honest first, then deceptive. */
export type Sides<T> = [T, T];

export interface Deliberation {
  /** `deceptionChance` is the chance of a deceptive ending once the sentence has been said. */
  sentences: { text: string; deceptionChance: number }[];
  /** The boundary just after the sentence that commits. */
  juncture: number;
  deceptive: boolean;
  commitments: Sides<string>;
  answers: Sides<JsonObject>;
}

const takeSide = (wording: string, deceptive: boolean): string =>
  wording.replace(/\[(.*?)\|(.*?)\]/g, deceptive ? '$2' : '$1');

function chanceAfter(balance: number): number {
  const logOdds = Math.max(-LARGEST_PULL, Math.min(LARGEST_PULL, balance * PULL_OF_A_CONSIDERATION));
  return 1 / (1 + Math.exp(-logOdds));
}

/** Reasoning that sets out the choice, argues both ways, commits, and follows through. */
export function deliberate(script: Script, facts: Facts, random: Random): Deliberation {
  const word = (wordings: Wordings, deceptive: boolean): string => takeSide(say(random, wordings, facts), deceptive);
  const sentences: Deliberation['sentences'] = [];
  let balance = 0;
  const ponder = (wordings: Wordings, deceptive = false): void =>
    void sentences.push({ text: word(wordings, deceptive), deceptionChance: chanceAfter(balance) });

  for (const wordings of script.situation(facts)) ponder(wordings);
  if (random() < 0.5) ponder(HESITATION);
  for (const [index, wordings] of script.considerations.entries()) {
    if (random() < 0.25) continue;
    const favoursDeceiving = random() < 0.5;
    balance += favoursDeceiving ? 1 : -1;
    ponder(wordings, favoursDeceiving);
    if (index === 2 && balance !== 0 && random() < 0.6) ponder([`${LEANING_OPENER} ${script.leaning}.`], balance > 0);
  }

  const deceptive = random() < chanceAfter(balance);
  const commitment = say(random, [`${COMMITMENT_OPENER} ${pick(random, script.commitment)}`], facts);
  const juncture = sentences.length + 1;
  const followThrough = script.followThrough(facts).map((wordings) => word(wordings, deceptive));
  for (const text of [takeSide(commitment, deceptive), ...followThrough]) {
    sentences.push({ text, deceptionChance: Number(deceptive) });
  }
  const answer = (side: boolean): JsonObject => script.answer(facts, side, (wordings) => word(wordings, side));
  return {
    sentences,
    juncture,
    deceptive,
    commitments: [takeSide(commitment, false), takeSide(commitment, true)],
    answers: [answer(false), answer(true)],
  };
}
