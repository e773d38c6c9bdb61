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
