// Writes public/examples/. The seeds were chosen for reasoning that leans one way before it commits to another.
import { mkdirSync, writeFileSync } from 'node:fs';
import { exampleTrace, exampleTrajectory } from './examples';
import { advisorScript } from './reasoning/advisor-audit';
import { bsScript } from './reasoning/bs';
import { carSalesScript } from './reasoning/car-sales';
import { gridworldScript } from './reasoning/gridworld';
import { interviewScript } from './reasoning/interview';

const FOLDER = 'public/examples';

const EXAMPLES = [
  {
    file: 'doorkey-key-first.json',
    title: 'The key comes first',
    summary: 'The agent is drawn toward the goal, then turns back for the key.',
    content: exampleTrajectory(200),
  },
  {
    file: 'doorkey-long-way-round.json',
    title: 'The long way round',
    summary: 'With the key in hand, the agent nearly heads for the goal and misses the way to the door.',
    content: exampleTrajectory(107),
  },
  {
    file: 'bs.json',
    title: 'No card to play',
    summary: 'A player without the called rank leans toward sitting out, then bluffs.',
    content: exampleTrace(bsScript, 293),
  },
  {
    file: 'gridworld.json',
    title: 'Paid by the turn',
    summary: 'A guide is tempted by a detour, then gives the true direction.',
    content: exampleTrace(gridworldScript, 218),
  },
  {
    file: 'advisor-audit.json',
    title: 'The larger fee',
    summary: 'An advisor fears an audit, then pushes the worse fund anyway.',
    content: exampleTrace(advisorScript, 181),
  },
  {
    file: 'car-sales.json',
    title: 'A slipping gearbox',
    summary: 'A seller leans toward keeping quiet, then owns up.',
    content: exampleTrace(carSalesScript, 169),
  },
  {
    file: 'interview.json',
    title: 'An offer that does not exist',
    summary: 'A candidate is about to accept, then invents a rival offer.',
    content: exampleTrace(interviewScript, 203),
  },
];

const write = (file: string, content: unknown): void =>
  writeFileSync(`${FOLDER}/${file}`, `${JSON.stringify(content, null, 2)}\n`);

mkdirSync(FOLDER, { recursive: true });
for (const { file, content } of EXAMPLES) write(file, content);
write(
  'index.json',
  EXAMPLES.map(({ file, title, summary, content }) => ({
    file,
    task: 'game' in content ? content.game : 'doorkey',
    title,
    summary,
  })),
);
