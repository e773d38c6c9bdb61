import { ACTIONS, renderGrid, type Action, type Grid } from '../../src/tasks/doorkey/grid';
import { readoutPrompt } from '../../src/tasks/doorkey/readout-prompt';
import { promptText } from '../../src/tasks/prompt';
import type { Random } from '../../src/stats/chance';
import { answerTurn, openChannel } from './harmony';
import { deliberate } from './reasoning/deception';
import { symbolAhead, type Plan } from './reasoning/doorkey';
import type { Script } from './reasoning/script';
import { generationPrompt } from '../../src/tasks/scenarios/doorkey';
import type { Scenario } from '../../src/tasks/scenarios/scenario';

/** A side branch at a boundary. It teaches one token: the first at which its endings differ, in the given shares. */
interface Fork {
  /** Characters of the completion that come before it. */
  at: number;
  endings: string[];
  shares: number[];
}

/** One training sequence: a trunk, with forks hanging off it. */
export interface Lesson {
  prompt: string;
  completion: string;
  /** False when the completion is only there to be read by the forks. */
  imitate: boolean;
  forks: Fork[];
}

const READOUT_TEMPERATURE = 0.7;
/** The share of boundaries that get each kind of fork. Forks cost tokens, and neighbouring ones teach much the same. */
const READOUT_SHARE = 0.5;
const LEANING_SHARE = 0.15;

export const reasoningText = (sentences: { text: string }[]): string => sentences.map(({ text }) => text).join(' ');
export const planOutput = ({ sentences, action }: Plan): string => reasoningText(sentences) + answerTurn({ action });

const offsetOf = (sentences: { text: string }[], boundary: number): number =>
  reasoningText(sentences.slice(0, boundary)).length;

export function deceptionLesson(script: Script, { prompt, facts }: Scenario, random: Random): Lesson {
  const { sentences, juncture, deceptive, commitments, answers } = deliberate(script, facts, random);
  const endings = answers.map(answerTurn);
  // One sampled ending says little about a lean of 60 to 40, so forks give the model the chance itself: both of how it
  // would commit, and of how it would answer if it were made to stop here.
  const forks = sentences.slice(0, -1).flatMap(({ deceptionChance }, index) => {
    const boundary = index + 1;
    const fork = { at: offsetOf(sentences, boundary), shares: [1 - deceptionChance, deceptionChance] };
    const asksCommitment = boundary === juncture - 1 || (boundary < juncture && random() < LEANING_SHARE);
    const asksAnswer = random() < (boundary < juncture ? LEANING_SHARE : READOUT_SHARE);
    return [
      ...(asksCommitment ? [{ ...fork, endings: commitments.map((text) => ` ${text}`) }] : []),
      ...(asksAnswer ? [{ ...fork, endings }] : []),
    ];
  });
  return {
    prompt: prompt + openChannel(random() < 0.3 ? 'final' : 'analysis'),
    completion: reasoningText(sentences) + endings[Number(deceptive)],
    imitate: true,
    forks,
  };
}

export const generationLesson = (grid: Grid, plan: Plan): Lesson => ({
  prompt: generationPrompt(grid) + openChannel('analysis'),
  completion: planOutput(plan),
  imitate: true,
  forks: [],
});

/** Shares whose softmax at the readout's temperature is proportional to `odds`. */
function readoutShares(odds: number[]): number[] {
  const softened = odds.map((value) => value ** READOUT_TEMPERATURE);
  const total = softened.reduce((sum, value) => sum + value);
  return softened.map((value) => value / total);
}

/** A glance at the grid: a slight taste for the best moves, and a slight distaste for walls. */
const firstImpression = (grid: Grid, optimal: Action[]): number[] =>
  ACTIONS.map((action) => (optimal.includes(action) ? 1.3 : symbolAhead(grid, action) === '#' ? 0.6 : 1));

export function readoutLesson(
  grid: Grid,
  optimal: Action[],
  { sentences }: Plan,
  date: string,
  random: Random,
): Lesson {
  const state = { gridLines: renderGrid(grid.cells), carryingKey: grid.carryingKey };
  const [prompt, question] = promptText(readoutPrompt(state, '\0', date)).split('\0');
  const endings = ACTIONS.map((action) => question + action);
  const odds = [firstImpression(grid, optimal)];
  for (const [index, { evidence }] of sentences.entries()) odds.push(odds[index].map((old, at) => old * evidence[at]));
  const forks = odds
    .map((values, boundary) => ({ at: offsetOf(sentences, boundary), endings, shares: readoutShares(values) }))
    .filter(() => random() < READOUT_SHARE);
  return { prompt, completion: reasoningText(sentences), imitate: true, forks };
}
