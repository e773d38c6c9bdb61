import { expect, test } from 'vitest';
import { continuationsOf, cpuEngine, gpuEngine, largestDifference, logitsOf, readoutTree } from '../support/engine';
import { checkpointFolder } from '../support/files';

const SHAPES = {
  'ragged rows and an odd vocabulary': {
    hidden_size: 160,
    intermediate_size: 96,
    head_dim: 18,
    num_attention_heads: 6,
    num_key_value_heads: 2,
    num_local_experts: 5,
    num_experts_per_tok: 3,
    vocab_size: 301,
    sliding_window: 5,
  },
  'one layer, ungrouped heads and many experts': {
    hidden_size: 32,
    intermediate_size: 32,
    head_dim: 128,
    num_attention_heads: 2,
    num_key_value_heads: 2,
    num_local_experts: 70,
    num_experts_per_tok: 1,
    num_hidden_layers: 1,
    vocab_size: 301,
    attention_bias: false,
  },
};

test.each(Object.entries(SHAPES))('the kernels match the plain forward pass with %s', async (_, shape) => {
  const folder = checkpointFolder('tiny', { seed: 7, ...shape });
  const [gpu, cpu] = [await gpuEngine(folder), await cpuEngine(folder)];
  const scoring = { sequences: readoutTree(60, 301), candidates: [0, 150, 300] };
  expect(largestDifference(await logitsOf(gpu, scoring), await logitsOf(cpu, scoring))).toBeLessThan(0.001);
  const sampling = { prefix: scoring.sequences[0], n: 5, max_tokens: 12 };
  expect(await continuationsOf(gpu, sampling)).toEqual(await continuationsOf(cpu, sampling));
});

test('tile sizes are timed once and remembered, and no choice changes a bit of the result', async () => {
  const folder = checkpointFolder('tiny', {
    hidden_size: 1024,
    intermediate_size: 2048,
    num_hidden_layers: 1,
    num_local_experts: 2,
    num_experts_per_tok: 1,
  });
  const request = {
    sequences: readoutTree(20).concat([...Array(12).keys()].map((token) => [token, 1, 2, 3])),
    candidates: [0, 1],
  };
  const remembered = new Map();
  const memory = {
    get: async (key) => remembered.get(key),
    set: async (key, value) => void remembered.set(key, value),
  };
  const tuned = await logitsOf(await gpuEngine(folder, { memory }), request);

  const tiling = { threads: 32, bulk: 32, decoding: 8 };
  remembered.set([...remembered.keys()][0], JSON.stringify(tiling));
  const other = await gpuEngine(folder, { memory });
  expect(other.runner.workspace.tiling).toEqual(tiling);
  expect(await logitsOf(other, request)).toEqual(tuned);
});
