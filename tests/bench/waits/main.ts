// npm run bench:waits -- [--only PATTERN] [--rounds N] [--profiles FOLDER]
// Everything besides the model's arithmetic that a user waits for, at the usual size and at ten times it.
import { parseArgs } from 'node:util';
import { median } from '../../../src/stats/distributions';
import { NODE_SCENES } from './in-node';
import { PAGE_SCENES } from './in-page';
import { startBrowser } from './visitor';

const { values: options } = parseArgs({
  options: { only: { type: 'string' }, rounds: { type: 'string', default: '3' }, profiles: { type: 'string' } },
});
const SCALES = { 1: 'usual', 10: '×10' };
const LONG_TASK = 50;

const readings = {};
const browser = await startBrowser(options.profiles);

for (const [scene, play] of Object.entries({ ...NODE_SCENES, ...PAGE_SCENES })) {
  if (!new RegExp(options.only ?? '').test(scene)) continue;
  for (const [scale, size] of Object.entries(SCALES)) {
    const record = (name, figures) => {
      for (const [unit, figure] of Object.entries(figures))
        ((readings[`${scene}: ${name}`] ??= {})[`${unit}, ${size}`] ??= []).push(figure);
    };
    const timed = async (name, work) => {
      const started = performance.now();
      const result = await work();
      record(name, { ms: performance.now() - started });
      return result;
    };
    for (let round = 0; round < options.rounds; round++) {
      await play({ scale: Number(scale), timed, visit: (wanted) => browser.visit(`${scene} ${size}`, record, wanted) });
      await browser.leave(record);
    }
  }
}

const mapValues = (record, map) => Object.fromEntries(Object.entries(record).map(([key, item]) => [key, map(item)]));
console.log(
  `Medians of ${options.rounds}, in ms. Task: the longest on the page's thread. Busy: the same, in processor time.`,
);
console.table(mapValues(readings, (row) => mapValues(row, (figures) => Math.round(median(figures)))));

const columns = Object.entries(readings).flatMap(([name, row]) =>
  Object.entries(row).map(([column, figures]) => ({ name, column, figures })),
);
for (const unit of ['task', 'busy']) {
  const all = columns.filter(({ column }) => column.startsWith(unit));
  const over = all.flatMap(({ name, column, figures }) =>
    figures.filter((ms) => ms > LONG_TASK).map((ms) => `${name}, ${column}: ${Math.round(ms)}`),
  );
  const count = all.flatMap(({ figures }) => figures).length;
  console.log([`${over.length} of ${count} readings of ${unit} are over ${LONG_TASK} ms.`, ...over].join('\n  '));
}
await browser.close();
process.exit(0);
