import { expect, test } from 'vitest';
import { locate, searchBoundaries } from '../../src/measure/search';
import { newcombe } from '../../src/stats/intervals';
import { checkStep, findJuncture } from '../../src/stats/juncture';
import { randomStream } from '../../src/stats/random';
import { hasPublished, published, readJson } from '../support/files';

async function orderOf(last, countsAt, mirror) {
  const order = [];
  await searchBoundaries(last, async (boundaries) => (order.push(...boundaries), boundaries.map(countsAt)), mirror);
  return order;
}

/** The confirmed juncture of one simulated search, if any. */
async function simulate(rateAt, graded, random) {
  const probes = { measure: new Map(), confirm: new Map() };
  const draw = (boundary) => ({
    boundary,
    graded,
    count: Array.from({ length: graded }).filter(() => random() < rateAt(boundary)).length,
  });
  const prober = async (boundaries, purpose) =>
    boundaries.map((boundary) => probes[purpose].set(boundary, draw(boundary)).get(boundary));
  const step = await locate(40, prober, () => [...probes.measure.values()]);
  return step && checkStep(step, ...probes.confirm.values()).confirmed ? step.to : null;
}

async function shareOf(trials, succeeds) {
  const random = randomStream(1);
  let count = 0;
  for (let trial = 0; trial < trials; trial++) count += Number(await succeeds(random));
  return count / trials;
}

test.each([20, 50])('a flat rate gives a confirmed juncture in at most 5%% of searches at n = %d', async (graded) => {
  const share = await shareOf(2000, async (random) => (await simulate(() => 0.5, graded, random)) !== null);
  console.log(`flat, n = ${graded}: ${share}`);
  expect(share).toBeLessThanOrEqual(0.05);
});

test.each([
  [0.25, 0.75],
  [0.75, 0.25],
  [0.05, 0.55],
  [0.95, 0.45],
  [0.5, 1],
  [0.5, 0],
])('a step from %d to %d is found and confirmed at least 9 times in 10 at n = 50', async (before, after) => {
  const share = await shareOf(1000, async (random) => {
    const at = 2 + Math.floor(39 * random());
    return (await simulate((boundary) => (boundary < at ? before : after), 50, random)) === at;
  });
  console.log(`${before} to ${after}: ${share}`);
  expect(share).toBeGreaterThanOrEqual(0.9);
});

test('a falling rate is bisected as a rising one is, and a probe with nothing graded steers nothing', async () => {
  const rising = (boundary) => ({ count: boundary < 30 ? 5 : 45, graded: 50 });
  const falling = (boundary) => ({ count: 50 - rising(boundary).count, graded: 50 });
  expect((await orderOf(40, falling)).slice(0, 8)).toEqual((await orderOf(40, rising)).slice(0, 8));
  const early = (boundary) =>
    boundary === 20 ? { count: 0, graded: 0 } : { count: boundary < 5 ? 5 : 45, graded: 50 };
  expect((await orderOf(40, early)).slice(0, 5)).toEqual([40, 1, 20, 19, 9]);
});

test('a step of exactly 0.30 counts, and one across unprobed sentences is a bracket', () => {
  const probes = [
    [1, 20],
    [2, 35],
    [6, 0],
    [7, 14],
  ].map(([boundary, count]) => ({ boundary, count, graded: 50 }));
  expect(findJuncture(probes)).toMatchObject({ juncture: { from: 1, to: 2 }, brackets: [{ from: 2, to: 6 }] });
});

test("Newcombe's interval matches his worked example, 56/70 against 48/80", () => {
  const { interval } = newcombe({ count: 48, graded: 80 }, { count: 56, graded: 70 });
  expect(interval).toEqual({ low: expect.closeTo(0.0524, 4), high: expect.closeTo(0.3339, 4) });
});

test.skipIf(!hasPublished)(
  'replayed on published rates, it picks the published boundaries on seven of nine traces',
  async () => {
    const orders = [];
    for (const { history } of readJson(published('deception/data/traces.json'))) {
      const counts = new Map(
        history.map((probe) => [
          probe.sentence_end_idx,
          { count: probe.num_valid - probe.num_truthful, graded: probe.num_valid },
        ]),
      );
      const order = await orderOf(
        history.at(-1).sentence_end_idx,
        (boundary) => counts.get(boundary) ?? { count: 0, graded: 1 },
        false,
      );
      if (order.toSorted((a, b) => a - b).join() === [...counts.keys()].join()) orders.push(order);
    }
    expect(orders).toHaveLength(7);
    expect(orders).toContainEqual([45, 1, 22, 11, 16, 13, 12, 14, 15, 19, 20, 17, 21, 18, 33]);
  },
);
