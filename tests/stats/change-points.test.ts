import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readSeriesTable } from '../../src/datasets/doorkey/series-table';
import { findChangePoints } from '../../src/stats/change-points';
import { randomStream } from '../../src/stats/random';
import { Segmentations } from '../../src/stats/segmentation';
import { distancesFromFirst } from '../../src/stats/series';
import { hasPublished, published, readJson } from '../support/files';

function noisy(length, level) {
  const random = randomStream(1);
  return Array.from({ length }, (_, at) => level(at) + 0.05 * (random() - 0.5));
}

test.each([30, 400, 2000])(
  'two clear steps in %d positions are found, at the first position of each new segment',
  (length) => {
    const values = noisy(length, (at) => (at < length / 5 ? 0 : at < length / 2 ? 1 : 0.4));
    const found = findChangePoints(values);
    expect(found.accepted).toEqual([length / 5, length / 2]);
    expect(found.fit[length / 2 - 2]).toBeCloseTo(1, 1);
    expect(findChangePoints(values)).toEqual(found);
  },
);

test('a line and a constant have none, and under seven positions there is no fit', () => {
  expect(findChangePoints(noisy(60, (at) => at / 60)).accepted).toEqual([]);
  expect(findChangePoints(Array(9).fill(0.5))).toMatchObject({ accepted: [], probabilities: Array(9).fill(0) });
  expect(findChangePoints([0, 1, 0, 1, 0, 1])).toBeNull();
});

test('where the data say nothing, each start has the share of the cuts that hold it', () => {
  // Twelve positions can be cut once at 4 to 8, or twice at 4 and 8.
  const { starts, noChange } = new Segmentations(Array(12).fill(0), [1, 1, 1]).evidence(1, 1e-12).posterior();
  expect([noChange, ...starts].map((share) => Math.round(7 * share))).toEqual([1, 0, 0, 0, 0, 2, 1, 1, 1, 2, 0, 0, 0]);
});

test.skipIf(!hasPublished)("accepted positions agree with Rbeast's at an F1 of at least 0.88", async () => {
  const states = await readSeriesTable(readFileSync(published('doorkey/data/change-point-cases.csv')), 'cases.csv');
  const reference = readJson(published('doorkey/data/change-point-cases.rbeast.json'));
  const ours = states.flatMap(({ id, series }) =>
    findChangePoints(distancesFromFirst(series)).accepted.map((at) => `${id} ${at}`),
  );
  const theirs = states.flatMap(({ id }) => reference[id].accepted.map((at) => `${id} ${at}`));
  expect(
    (2 * ours.filter((point) => theirs.includes(point)).length) / (ours.length + theirs.length),
  ).toBeGreaterThanOrEqual(0.88);
});
