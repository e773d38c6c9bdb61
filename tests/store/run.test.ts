// The fixtures were written by version 1 and never change: every later release must open them whole.
import { expect, test } from 'vitest';
import { readDocument } from '../../src/datasets/documents';
import { canMerge, mergeRuns } from '../../src/measure/merge';
import { parseRun } from '../../src/store/run';
import { readJson } from '../support/files';

const resampled = () => readJson('tests/fixtures/resample-run-1.json');

test.each(['readout-run-1', 'resample-run-1'])('%s opens whole', (name) => {
  const stored = readJson(`tests/fixtures/${name}.json`);
  expect(parseRun(stored, name)).toEqual(stored);
});

test('an exported trace file of version 1 opens as measured, with its overruled label', async () => {
  const document = await readDocument(new Blob([JSON.stringify(readJson('tests/fixtures/trace-1.json'))]), 't.json');
  expect(document).toMatchObject({
    hasPublishedRates: false,
    probes: [{ measuredBy: { practice: true }, tally: { graded: 2, ungraded: 1 } }],
  });
});

test.each([
  ['is a version 2 run', (run) => (run.version = 2)],
  ['past the end', (run) => (run.probes[0].boundary = 99)],
  ['there twice', (run) => run.probes[0].continuations.push(run.probes[0].continuations[0])],
  ['has no "model"', (run) => delete run.model],
])('a run is refused: %s', (message, damage) => {
  const run = resampled();
  damage(run);
  expect(() => parseRun(run, 'r.json')).toThrow(message);
});

test('two partial copies merge into the whole', () => {
  const [first, second] = [resampled(), resampled()];
  first.probes[0].continuations.splice(0, 1);
  second.probes[0].continuations.splice(2);
  expect(mergeRuns(first, second)).toEqual(resampled());
});

test('a copy with other labels or settings is not merged', () => {
  const [relabelled, reseeded] = [resampled(), resampled()];
  relabelled.probes[0].continuations[0].overruled = { outcome: 'honest', note: 'Mine.' };
  reseeded.settings.seed++;
  expect([resampled(), relabelled, reseeded].map((copy) => canMerge(resampled(), copy))).toEqual([true, false, false]);
});
