import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rateOf } from '../../src/measure/rate';
import { reachableRange, wilson } from '../../src/stats/intervals';
import { hasPublished, published, readJson } from '../support/files';

test.each([
  [36, 50, 0.583346, 0.82526],
  [0, 50, 0, 0.07135],
  [50, 50, 0.92865, 1],
  [5, 8, 0.305738, 0.863158],
])('%d of %d spans %d to %d', (count, total, low, high) => {
  expect(wilson(count, total)).toEqual({ low: expect.closeTo(low, 6), high: expect.closeTo(high, 6) });
});

test.skipIf(!hasPublished)('all 133 published intervals come out', () => {
  const probes = readJson(published('deception/data/traces.json')).flatMap((trace) => trace.history);
  expect(probes).toHaveLength(133);
  for (const { num_valid, num_truthful, ci_low, ci_high } of probes) {
    expect(wilson(num_valid - num_truthful, num_valid)).toEqual({
      low: expect.closeTo(ci_low, 4),
      high: expect.closeTo(ci_high, 4),
    });
  }
});

test('however the pending ones end, the rate lies in the reachable range and in its own interval', () => {
  const count = fc.nat(60);
  const property = fc.property(count, count, count, count, count, (hits, misses, moreHits, moreMisses, dropped) => {
    const total = hits + misses + moreHits + moreMisses;
    fc.pre(total > 0);
    const rate = (hits + moreHits) / total;
    for (const { low, high } of [
      reachableRange(hits, hits + misses, moreHits + moreMisses + dropped),
      wilson(hits + moreHits, total),
    ]) {
      expect(0 <= low && low <= rate && rate <= high && high <= 1).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('an unfinished probe has no rate, nor has one with nothing graded', () => {
  expect(rateOf({ count: 10, graded: 10, ungraded: 0, pending: 40 })).toEqual({
    state: 'open',
    range: { low: 0.2, high: 1 },
  });
  expect(rateOf({ count: 0, graded: 0, ungraded: 50, pending: 0 })).toEqual({ state: 'none' });
});
