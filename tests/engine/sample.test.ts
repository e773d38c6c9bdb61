import { beforeAll, describe, expect, test } from 'vitest';
import { collect, continuationsOf, cpuEngine, gpuEngine, randomTokens } from '../support/engine';
import { checkpointFolder, referenceCase } from '../support/files';

const { greedy, first_token } = referenceCase('tiny.sampling');
const request = { prefix: randomTokens(20, 1), n: 6, max_tokens: 8 };
const engines = {};

beforeAll(async () => {
  engines.gpu = await gpuEngine(checkpointFolder('tiny'));
  engines.cpu = await cpuEngine(checkpointFolder('tiny'));
});

describe.each(['gpu', 'cpu'])('on the %s', (name) => {
  test("temperature 0 follows Transformers' greedy path, computed once for all", async () => {
    const before = engines[name].usage.tokensComputed;
    expect(await continuationsOf(engines[name], greedy.request)).toEqual(Array(5).fill(greedy.each_continuation));
    expect(engines[name].usage.tokensComputed - before).toBe(greedy.request.prefix.length + 23);
  });

  test("first tokens follow Transformers' distribution, and none is outside its nucleus", async () => {
    const drawn = (await continuationsOf(engines[name], { ...first_token.request, n: 20_000 })).flat();
    const expected = Object.entries(first_token.probabilities);
    expect([...new Set(drawn)].sort()).toEqual(expected.map(([token]) => Number(token)).sort());
    const chiSquared = expected
      .map(
        ([token, p]) =>
          (drawn.filter((id) => id === Number(token)).length - p * drawn.length) ** 2 / (p * drawn.length),
      )
      .reduce((a, b) => a + b);
    // The 99.9th percentile, at 73 degrees of freedom.
    expect(chiSquared).toBeLessThan(116);
  });

  test('a continuation depends only on the seed and its index', async () => {
    const many = await continuationsOf(engines[name], { ...request, n: 70, max_tokens: 4 });
    expect(await continuationsOf(engines[name], { ...request, max_tokens: 4, indices: [69, 3] })).toEqual([
      many[69],
      many[3],
    ]);
    expect(await continuationsOf(engines[name], { ...request, max_tokens: 4, seed: 2 ** 32 + 1 })).not.toEqual(
      many.slice(0, 6),
    );
  });

  test('a stop token ends a continuation and is left out', async () => {
    const [whole] = await continuationsOf(engines[name], request);
    engines[name].checkpoint.stopTokens.push(whole[4]);
    const [stopped] = await continuationsOf(engines[name], request);
    engines[name].checkpoint.stopTokens.pop();
    expect(stopped).toEqual(whole.slice(0, whole.indexOf(whole[4])));
  });

  test('several prefixes in one batch give what each gives alone', async () => {
    const prefixes = [request.prefix, request.prefix.slice(0, 9), [5]];
    const jobs = prefixes.map((prefix) => ({ prefix, seed: 1, indices: [0], maxTokens: 5 }));
    const events = await collect(
      engines[name].sample({ jobs, sampling: { temperature: 1, topP: 0.9, repetitionPenalty: 1.1 } }),
    );
    for (const [job, prefix] of prefixes.entries()) {
      const tokens = events.filter((event) => event.job === job).map((event) => event.token);
      expect([tokens]).toEqual(await continuationsOf(engines[name], { prefix, n: 1, max_tokens: 5 }));
    }
  });

  test('every slot is given back', () => {
    const { tree } = engines[name].session;
    tree.makeRoom(Infinity);
    expect(tree.pool.used).toBe(0);
  });
});

test.each([0.01, 0.5, 1])('the kernel draws the very tokens that sorting does, at top-p %d', async (top_p) => {
  const settings = { ...request, temperature: 2, top_p };
  expect(await continuationsOf(engines.gpu, settings)).toEqual(await continuationsOf(engines.cpu, settings));
});
