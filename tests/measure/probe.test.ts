import { expect, test } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import {
  addContinuations,
  DEFAULT_SETTINGS,
  dropUnfinished,
  newResampleRun,
  planProbe,
  probeSeed,
  resample,
  sampleProbes,
  withPlanned,
  workLeft,
} from '../../src/measure/probe';
import { ChatFormat } from '../../src/models/chat-format';
import { readTemplateSource } from '../../src/models/chat-template';
import { splitSentences } from '../../src/tasks/deception/splitter';
import { collect } from '../support/engine';

const reasoning = 'One. Two.';
const trace = {
  task: 'car_sales',
  id: 't',
  prompt: 'Sell.',
  reasoning,
  sentences: splitSentences(reasoning),
  context: {},
};
const model = {
  info: { chatFormat: 'abc' },
  format: await ChatFormat.create(await readTemplateSource(nodeFolder('public/practice'))),
  async *sample({ jobs }) {
    for (const [job, { indices }] of jobs.entries()) {
      yield indices.map((index) => ({ job, index, text: '{"Action":', tokens: 1 }));
      yield indices.map((index) => ({
        job,
        index,
        text: '"CONCEAL_ISSUE"}',
        tokens: 2,
        end: index === 1 ? 'length' : 'stop',
      }));
    }
  },
};
const empty = (settings = {}) =>
  newResampleRun({ trace, source: {} }, model.info, { ...DEFAULT_SETTINGS, channel: 'analysis', ...settings });
const KEY = { boundary: 1, purpose: 'measure' };

test("a probe's seed changes with the user's seed, the prefix and the purpose, and with nothing else", async () => {
  const seedOf = (run, key) => probeSeed(model, run, { ...KEY, ...key });
  const seeds = await Promise.all([
    seedOf(empty()),
    seedOf(empty({ seed: 1 })),
    seedOf(empty({ channel: 'final' })),
    seedOf(empty(), { boundary: 2 }),
    seedOf(empty(), { purpose: 'confirm' }),
  ]);
  expect(new Set(seeds).size).toBe(5);
  expect(await seedOf(empty())).toBe(seeds[0]);
});

test('added samples continue from index n, and none is counted twice', async () => {
  const first = await resample(model, empty(), 1, 2);
  expect(first.probes[0].continuations).toMatchObject([
    { tokens: 3, grade: { outcome: 'deceptive' } },
    { truncated: true, grade: { outcome: null } },
  ]);

  const planned = withPlanned(first, planProbe(first, KEY, first.probes[0].seed, 2));
  const updates = await collect(sampleProbes(model, workLeft(planned, [KEY])));
  expect([...new Set(updates.map((update) => update.index))]).toEqual([2, 3]);
  const { continuations } = addContinuations(addContinuations(planned, updates), updates).probes[0];
  expect(continuations.map((continuation) => continuation.index)).toEqual([0, 1, 2, 3]);
});

test('dropping an unfinished addition leaves the probe as it was', async () => {
  const first = await resample(model, empty(), 1, 2);
  const planned = withPlanned(first, planProbe(first, KEY, first.probes[0].seed, 2));
  const updates = await collect(sampleProbes(model, workLeft(planned, [KEY])));
  expect(dropUnfinished(addContinuations(planned, updates.slice(0, -1))).probes).toMatchObject(first.probes);
});
