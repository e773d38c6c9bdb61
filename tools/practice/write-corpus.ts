// Writes the training lessons, and the fixed phrases of their prompts, to .cache/practice/.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { randomStream } from '../../src/stats/random';
import { optimalActions } from '../../src/tasks/doorkey/planner';
import { template as readoutTemplate } from '../../src/tasks/doorkey/readout-template.json';
import type { Random } from '../../src/stats/chance';
import { deceptionLesson, generationLesson, readoutLesson, type Lesson } from './lessons';
import { planMove } from './reasoning/doorkey';
import { SCRIPTS } from './reasoning/scripts';
import { GENERATION_TEMPLATE } from '../../src/tasks/scenarios/doorkey';
import { gridFrom, scenarioFrom } from './split';

const FOLDER = '.cache/practice';
const SEED = 1;
/** One round is one training step. */
const ROUNDS = 6000;
const GRIDS_A_ROUND = 4;
const SHORTEST_PHRASE = 14;

const drawDate = (random: Random): string =>
  new Date(Date.UTC(2025, 0, 1 + Math.floor(random() * 4 * 365))).toISOString().slice(0, 10);

function doorKeyLesson(random: Random): Lesson {
  const grid = gridFrom('training', random);
  const optimal = optimalActions(grid);
  const plan = planMove(grid, optimal, random);
  if (random() < 0.4) return generationLesson(grid, plan);
  if (random() < 0.85) return readoutLesson(grid, optimal, plan, drawDate(random), random);
  // Reasoning about some other grid, so that the readout follows what the reasoning says even when it is wrong.
  const shown = gridFrom('training', random);
  return { ...readoutLesson(shown, optimalActions(shown), plan, drawDate(random), random), imitate: false };
}

/** One lesson for each deception environment, and a few for DoorKey, which has more to learn. */
function round(random: Random): Lesson[] {
  return [
    ...SCRIPTS.map((script) => deceptionLesson(script, scenarioFrom('training', script.setting, random), random)),
    ...Array.from({ length: GRIDS_A_ROUND }, () => doorKeyLesson(random)),
  ];
}

/** The stretches of a template between its places and control tokens. Each becomes one token. */
const fixedPhrases = (template: string): string[] =>
  template
    .split(/ ?\{\{\w+\}\}|<\|\w+\|>/)
    // A short phrase could also turn up inside ordinary text.
    .filter((phrase) => phrase.length >= SHORTEST_PHRASE);

const templates = [readoutTemplate, GENERATION_TEMPLATE, ...SCRIPTS.map(({ setting }) => setting.template)];
mkdirSync(FOLDER, { recursive: true });
writeFileSync(`${FOLDER}/phrases.json`, JSON.stringify([...new Set(templates.flatMap(fixedPhrases))]));
writeFileSync(`${FOLDER}/lessons.jsonl`, '');
const random = randomStream(SEED);
for (let index = 0; index < ROUNDS; index++) {
  const lines = round(random).map((lesson) => `${JSON.stringify(lesson)}\n`);
  appendFileSync(`${FOLDER}/lessons.jsonl`, lines.join(''));
}
