// Each fixture was written by the version in its name and never changes: every later release must open them whole.
import { expect, test } from 'vitest';
import { readDocument } from '../../src/datasets/documents';
import { canMerge, mergeRuns } from '../../src/measure/merge';
import { resample } from '../../src/measure/probe';
import { canBeRelated, continuesRun } from '../../src/store/matching';
import { parseRun } from '../../src/store/run';
import { practiceModel } from '../support/back-ends';
import { readJson } from '../support/files';

const resampled = () => readJson('tests/fixtures/resample-run-1.json');

test.each(['readout-run-1', 'resample-run-1'])('%s opens whole', (name) => {
  const stored = readJson(`tests/fixtures/${name}.json`);
  expect(parseRun(stored, name)).toEqual({ ...stored, version: 2 });
});

test('a run of version 2 opens whole', () => {
  const stored = readJson('tests/fixtures/resample-run-2.json');
  expect(parseRun(stored, 'r.json')).toEqual(stored);
});

test('no new sample joins a run that was framed without the chat template, though its weights are the same', async () => {
  const model = await practiceModel();
  const old = parseRun(resampled(), 'r.json');
  expect(model.info.fingerprint).toBe(old.model.fingerprint);
  const onItsDevice = { ...model.info, device: old.model.device };
  expect(continuesRun(old, old.trace, onItsDevice, old.settings)).toBe(false);
  expect(continuesRun(old, old.trace, { ...onItsDevice, chatFormat: undefined }, old.settings)).toBe(true);
  await expect(resample(model, old, 1, 1)).rejects.toThrow('nothing can join it');
});

test('a case is no branch of another of its name that has another system prompt, effort or hidden state', () => {
  const run = readJson('tests/fixtures/resample-run-2.json');
  const { prompt } = run.trace;
  const changes = [
    { reasoning: 'Edited.' },
    { prompt: { ...prompt, messages: prompt.messages.slice(1) } },
    { prompt: { ...prompt, effort: 'high' } },
    { context: {} },
  ];
  const related = changes.map((change) => canBeRelated(run, { ...run, trace: { ...run.trace, ...change } }));
  expect(related).toEqual([true, false, false, false]);
});

test('an exported trace file of version 1 opens as measured, with its overruled label', async () => {
  const document = await readDocument(new Blob([JSON.stringify(readJson('tests/fixtures/trace-1.json'))]), 't.json');
  expect(document).toMatchObject({
    hasPublishedRates: false,
    probes: [{ measuredBy: { practice: true }, tally: { graded: 2, ungraded: 1 } }],
  });
});

test.each([
  ['is a version 3 run', (run) => (run.version = 3)],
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
