import { beforeAll, describe, expect, test } from 'vitest';
import { logSumExp } from '../../src/stats/distributions';
import {
  collect,
  cpuEngine,
  distinctTokens,
  gpuEngine,
  largestDifference,
  logitsOf,
  randomTokens,
  readoutTree,
} from '../support/engine';
import { checkpointFolder, referenceCase } from '../support/files';

const candidates = [0, 7, 511];

describe.each([
  ['the kernels', gpuEngine],
  ['the plain forward pass', cpuEngine],
])('%s', (_, open) => {
  let engine;
  const forget = () => engine.session.tree.makeRoom(Infinity);
  async function cost(sequences) {
    const before = engine.usage.tokensComputed;
    const logits = await logitsOf(engine, { sequences, candidates });
    return { logits, tokens: engine.usage.tokensComputed - before };
  }
  beforeAll(async () => {
    engine = await open(checkpointFolder('tiny'));
  });

  test('match Transformers across the window and on branches', async () => {
    const request = referenceCase('tiny.request');
    const short = (_, index) => request.sequences[index].length < 400;
    const logits = await logitsOf(engine, { ...request, sequences: request.sequences.filter(short) });
    expect(largestDifference(logits, referenceCase('tiny.expected').logits.filter(short))).toBeLessThan(0.001);
  });

  test('compute each distinct token once, with repeats and prefixes in any order', async () => {
    forget();
    const tree = readoutTree(150);
    const sequences = [...tree.toReversed(), tree[3], ...[90, 41, 40, 1].map((length) => tree[14].slice(0, length))];
    const { logits, tokens } = await cost(sequences);
    expect(tokens).toBe(distinctTokens(sequences));
    expect(logits[15]).toEqual(logits[11]);
  });

  test('give from a warm cache exactly what they give from a cold one, and compute only what is new', async () => {
    const tree = readoutTree(150);
    forget();
    const cold = await cost(tree.slice(-1));
    forget();
    await cost(tree.slice(0, -1));
    expect(await cost(tree.slice(-1))).toEqual({ logits: cold.logits, tokens: 17 });
    expect(await cost(tree.slice(-1))).toEqual({ logits: cold.logits, tokens: 1 });
  });

  test('answer first near the cursor', async () => {
    forget();
    const sequences = [...Array(12).keys()].map((seed) => randomTokens(60, 100 + seed));
    const scores = await collect(engine.score({ sequences, candidates, focus: () => 9 }));
    expect(scores.slice(0, 3).map((score) => score.index)).toEqual([9, 8, 10]);
  });

  test("give the whole vocabulary's normaliser and top tokens on request", async () => {
    const request = { sequences: [randomTokens(9, 3)], candidates: [...Array(512).keys()], topTokens: 3 };
    const [{ logits, vocabulary }] = await collect(engine.score(request));
    expect(vocabulary.logNormaliser).toBeCloseTo(logSumExp(Float32Array.from(logits)), 4);
    expect(vocabulary.top.map((entry) => entry.token)).toEqual(
      [...logits.keys()].sort((a, b) => logits[b] - logits[a]).slice(0, 3),
    );
  });

  test('can be stopped, and leave a cache that is still right', async () => {
    const sequences = [randomTokens(540, 4)];
    const controller = new AbortController();
    const job = logitsOf(engine, { sequences, candidates, signal: controller.signal });
    setTimeout(() => controller.abort(), 10);
    await expect(job).rejects.toThrow(/abort/);
    const resumed = await cost(sequences);
    forget();
    expect((await cost(sequences)).logits).toEqual(resumed.logits);
  });

  test('refuse an empty sequence and an id outside the vocabulary', async () => {
    await expect(cost([[1], []])).rejects.toThrow('Sequence 1 is empty');
    await expect(cost([[512]])).rejects.toThrow('token id 512');
  });
});
