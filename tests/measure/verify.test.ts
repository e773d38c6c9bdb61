import { expect, test } from 'vitest';
import { formatCsv } from '../../src/datasets/csv';
import { derivedRows } from '../../src/datasets/doorkey/timeseries';
import { canVerify, compareSeries } from '../../src/measure/verify';
import { softmax } from '../../src/stats/distributions';
import { jsonOutput } from '../support/cli';
import { hasPublished, REAL_TRAJECTORY, referenceCase, scratchFile, vocabFolder } from '../support/files';

const readouts = referenceCase('vocab.expected').logits.map((logits, boundary) => ({ boundary, logits }));
const bfloat16 = (position, action, shift) =>
  referenceCase('vocab.bfloat16').logits.map((logits, at) =>
    softmax(at === position ? logits.with(action, logits[action] + shift) : logits, 0.7),
  );
const flagged = (series) =>
  compareSeries(readouts, series)
    .positions.filter((entry) => entry.flagged)
    .map((entry) => entry.position);

test('against bfloat16 nothing stands out, and any one logit moved by 2 stands out alone', () => {
  expect(flagged(bfloat16())).toEqual([]);
  for (const { boundary } of readouts)
    expect(flagged(bfloat16(boundary, boundary % 4, boundary % 3 ? 2 : -2))).toEqual([boundary]);
});

test('a wrong model cannot hide behind its own spread', () => {
  expect(flagged(bfloat16().map((p) => p.toReversed())).length).toBeGreaterThan(20);
});

test('only the pinned weights on a sound device can verify', () => {
  const model = { revision: 'r', backend: 'engine' };
  expect(
    [model, { ...model, revision: null }, { ...model, selfCheck: 'failed' }].map((info) => canVerify(info, 'r')),
  ).toEqual([true, false, false]);
});

test.skipIf(!hasPublished)('the command line flags the moved position, and calls it a comparison', async () => {
  const table = formatCsv(
    derivedRows('together_ai_openai_gpt-oss-20b_rooms2_doorkey_keepdoor_13_step_001', bfloat16(18, 2, 2)),
  );
  const result = await jsonOutput(['verify', REAL_TRAJECTORY, scratchFile('t.csv', table), '--model', vocabFolder()]);
  expect(result).toMatchObject({ kind: 'comparison', states: [{ flagged: [18] }] });
});

test('a rounded zero gives no gap, and cannot pass for agreement', () => {
  const { positions, medianSteps } = compareSeries([{ boundary: 0, logits: [5, 0, 0, 0] }], [[0, 0, 1, 0]]);
  expect([positions[0].gapSteps, positions[0].flagged, medianSteps]).toEqual([null, true, null]);
});
