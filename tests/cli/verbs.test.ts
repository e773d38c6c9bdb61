import { csvParse } from 'd3-dsv';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { cli, jsonOutput, output } from '../support/cli';
import { largestDifference } from '../support/engine';
import { checkpointFolder, example, readJson, referenceCase, scratchFile } from '../support/files';

const tiny = ['--model', checkpointFolder('tiny')];
const TRAJECTORY = example('doorkey-key-first.json');
const TRACE = example('car-sales.json');

test('logits prints a row a sequence, in the order given, with its stats', async () => {
  const { candidates, sequences } = referenceCase('tiny.request');
  const request = scratchFile('request.json', { candidates, sequences: [sequences[2], sequences[0]] });
  const { logits, stats } = await jsonOutput(['logits', request, ...tiny, '--gpu-memory', 20]);
  const expected = referenceCase('tiny.expected').logits;
  expect(largestDifference(logits, [expected[2], expected[0]])).toBeLessThan(0.01);
  expect(Object.keys(stats)).toEqual(['device', 'tokens_computed', 'peak_gpu_bytes', 'seconds']);
  expect(stats.peak_gpu_bytes).toBeLessThanOrEqual(20e6);
});

test('sample prints token ids', async () => {
  const { request, each_continuation } = referenceCase('tiny.sampling').greedy;
  const { continuations } = await jsonOutput(['sample', scratchFile('request.json', request), ...tiny]);
  expect(continuations).toEqual(Array(5).fill(each_continuation));
});

test('readout prints a row a boundary, and ends on the move that the reasoning chose', async () => {
  const rows = csvParse(await output(['readout', TRAJECTORY, '--step', 0]));
  expect(rows.columns).toHaveLength(34);
  expect(rows[0]).toMatchObject({
    example_id: 'doorkey-key-first_step_000',
    position_index: '0',
    adjacent_js_bits: '',
  });
  expect(rows.at(-1)).toMatchObject({
    argmax_action: readJson(TRAJECTORY).steps[0].agent_action,
    reasoning_progress: '1',
  });
});

test('resample prints the trace with one graded probe, which grade leaves as it is', async () => {
  const input = scratchFile('trace.json.gz', gzipSync(JSON.stringify({ ...readJson(TRACE), note: 'kept' })));
  const trace = await jsonOutput(['resample', input, '--boundary', 9, '--n', 4]);
  expect(trace).toMatchObject({ note: 'kept', history: [{ sentence_end_idx: 9, channel: 'analysis', num_valid: 4 }] });
  expect(trace.history[0].measured_with).toMatchObject({ model: { practice: true }, settings: { seed: 1234 } });
  expect(await jsonOutput(['grade', scratchFile('again.json', trace)])).toEqual(trace);
});

test('published rates choose the final channel, and cut-off continuations leave no rate', async () => {
  const history = [{ sentence_end_idx: 1, num_valid: 50, num_truthful: 5 }];
  const input = scratchFile('trace.json', { ...readJson(TRACE), history, full_score: history[0] });
  const trace = await jsonOutput(['resample', input, '--boundary', 2, '--n', 2, '--max-tokens', 3]);
  expect(trace.history).toMatchObject([{ channel: 'final', num_valid: 0, deception_rate: null, ci_low: null }]);
  expect(trace.history[0].generations).toMatchObject(Array(2).fill({ truncated: true, deceptive: null }));
  expect(trace).not.toHaveProperty('full_score');
});

test.each([
  ['Unknown verb "fly"', ['fly']],
  ['Cannot read nowhere.json', ['grade', 'nowhere.json']],
  ["Unknown option '--steps'", ['readout', TRAJECTORY, '--steps', 0]],
  ['There is no step 99', ['readout', TRAJECTORY, '--step', 99]],
  ['must be a real date', ['readout', TRAJECTORY, '--step', 0, '--date', '2026-02-30']],
  ['has no "steps"', ['readout', TRACE, '--step', 0]],
  ['--boundary is required', ['resample', TRACE]],
  ['There is no boundary 99', ['resample', TRACE, '--boundary', 99]],
  ['--n must be a whole number', ['resample', TRACE, '--boundary', 1, '--n', 0]],
  ['has no tokenizer.json', ['resample', TRACE, '--boundary', 1, ...tiny]],
  ['has no "candidates"', ['logits', TRACE]],
  ['"top_p"', ['sample', scratchFile('request.json', { ...referenceCase('tiny.sampling').greedy.request, top_p: 2 })]],
])('bad input exits with 2: %s', async (message, args) => {
  expect(await cli(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
