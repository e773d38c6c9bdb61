// Llama, Qwen2 and Qwen3 on seeded weights. tests/reference/dense-presets.mjs has their shapes.
import { describe, expect, test, vi } from 'vitest';
import { DENSE_PRESETS } from '../reference/dense-presets.mjs';
import { continuationsOf, cpuEngine, gpuEngine, largestDifference, logitsOf, readoutTree } from '../support/engine';
import { checkpointFolder, referenceCase } from '../support/files';

const presets = Object.keys(DENSE_PRESETS).filter((preset) => !preset.startsWith('distil'));
const expected = referenceCase('dense.expected');
const request = referenceCase('dense.request');
const sampling = { prefix: request.sequences[2], n: 5, max_tokens: 20, temperature: 2 };

describe.each(presets)('%s', (preset) => {
  test('the kernels and the plain forward pass are within 0.002 of Transformers, and draw the same tokens', async () => {
    const gpu = await gpuEngine(checkpointFolder(preset), { minimal: true });
    const cpu = await cpuEngine(checkpointFolder(preset));
    expect(largestDifference(await logitsOf(gpu, request), expected[preset])).toBeLessThan(0.002);
    expect(largestDifference(await logitsOf(cpu, request), expected[preset])).toBeLessThan(0.002);
    expect(await continuationsOf(gpu, sampling)).toEqual(await continuationsOf(cpu, sampling));
    gpu.dispose();
  });
});

test('a dense model gives the same bits when its matrices are cut into slabs and streamed', async () => {
  const folder = checkpointFolder('qwen3', { intermediate_size: 4001, head_dim: 16 });
  const scoring = { sequences: readoutTree(60), candidates: [0, 1, 511] };
  const resident = await gpuEngine(folder);
  const streamed = await gpuEngine(folder, { budget: 3e6 });
  const { plan } = streamed.runner.workspace;
  expect(plan.resident).toBe(false);
  expect(plan.slabs.layers[0].gateUp.length).toBeGreaterThan(1);
  expect(await logitsOf(streamed, scoring)).toEqual(await logitsOf(resident, scoring));
  expect(await continuationsOf(streamed, sampling)).toEqual(await continuationsOf(resident, sampling));
  expect(streamed.runner.peakGpuBytes).toBeLessThanOrEqual(3e6);
});

test('without sliding layers a token takes one slot, and a decoding step eight dispatches a layer', async () => {
  const engine = await gpuEngine(checkpointFolder('llama-tied'));
  const { tree } = engine.session;
  await logitsOf(engine, { sequences: [[1, 2, 3, 4, 5]], candidates: [0] });
  expect(tree.pool.used).toBe(5);

  const dispatch = vi.spyOn(engine.runner.workspace.gpu, 'dispatch');
  const steps = { prefix: [3], n: 5, max_tokens: 10, temperature: 5 };
  await continuationsOf(engine, steps);
  dispatch.mockClear();
  await continuationsOf(engine, steps);
  expect(dispatch).toHaveBeenCalledTimes(10 * (3 * 8 + 4));
  tree.makeRoom(Infinity);
  expect(tree.pool.used).toBe(0);
});
