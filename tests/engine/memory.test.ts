import { beforeAll, expect, test, vi } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import { openCheckpoint } from '../../src/engine/checkpoint/checkpoint';
import { bytesOfSlabs } from '../../src/engine/gpu/slabs';
import { DeviceError } from '../../src/engine/runner';
import { continuationsOf, gpuEngine, logitsOf, randomTokens, readoutTree } from '../support/engine';
import { checkpointFolder } from '../support/files';

// 4 MB of weights, most of it in experts, and small keys and values.
const folder = checkpointFolder('tiny', { num_local_experts: 32, head_dim: 16, sliding_window: 8 });
const scoring = { sequences: readoutTree(100), candidates: [1, 2, 3] };
const sampling = { prefix: randomTokens(12, 5), n: 5, max_tokens: 20 };
let resident, logits, continuations;

beforeAll(async () => {
  resident = await gpuEngine(folder);
  [logits, continuations] = [await logitsOf(resident, scoring), await continuationsOf(resident, sampling)];
});

const bytesRead = (engine) => engine.runner.workspace.uploader.bytesRead;

test.each([3e6, 1.2e6])('results are the same, bit for bit, within a budget of %d bytes', async (budget) => {
  const engine = await gpuEngine(folder, { budget });
  expect(engine.runner.workspace.plan.resident).toBe(false);
  expect(await logitsOf(engine, scoring)).toEqual(logits);
  expect(await continuationsOf(engine, sampling)).toEqual(continuations);
  expect(engine.runner.peakGpuBytes).toBeLessThanOrEqual(budget);
});

test('a streamed series reads each weight once, and a lone continuation only its own experts', async () => {
  const engine = await gpuEngine(folder, { budget: 3e6 });
  const { embedding, head, tensors } = await openCheckpoint(nodeFolder(folder));
  const layerBytes =
    tensors.reduce((total, tensor) => total + tensor.bytes, 0) - embedding.weights.bytes - head.weights.bytes;
  await logitsOf(engine, scoring);
  expect(bytesRead(engine)).toBeLessThanOrEqual(layerBytes);

  await continuationsOf(engine, { prefix: [1], n: 1, max_tokens: 1 });
  const before = bytesRead(engine);
  await continuationsOf(engine, { prefix: [2], n: 1, max_tokens: 1 });
  const experts = bytesOfSlabs(
    engine.runner.workspace.plan.slabs.layers.flatMap((layer) => [...layer.gateUp, ...layer.down]),
  );
  expect(bytesRead(engine) - before).toBeLessThanOrEqual((experts * 4) / 32);
});

test('with little cache, prompts are evicted and continuations wait, and the results are the same', async () => {
  const engine = await gpuEngine(folder);
  Object.assign(engine.session.tree.pool, { limit: 230 });
  expect(await logitsOf(engine, scoring)).toEqual(logits);
  const long = { ...sampling, max_tokens: 60 };
  expect(await continuationsOf(engine, long)).toEqual(await continuationsOf(resident, long));
  await expect(logitsOf(engine, { ...scoring, sequences: [randomTokens(120, 9)] })).rejects.toThrow(
    'Allow more GPU memory',
  );
});

test('a budget that nothing fits is refused by name', async () => {
  await expect(gpuEngine(folder, { budget: 1e5 })).rejects.toThrow('0.1 MB of GPU memory is too little');
});

test('after a lost device the job goes on, with the same result', async () => {
  const onRecovery = vi.fn();
  const engine = await gpuEngine(folder, { onRecovery });
  const { runner } = engine;
  const draw = runner.draw.bind(runner);
  let steps = 0;
  runner.draw = (...args) => (++steps === 7 && runner.workspace.gpu.device.destroy(), draw(...args));
  expect(await continuationsOf(engine, sampling)).toEqual(continuations);
  expect(onRecovery).toHaveBeenCalledOnce();
});

test('running out of memory lowers the budget and tries again', async () => {
  const onRecovery = vi.fn();
  const engine = await gpuEngine(folder, { onRecovery });
  engine.runner.forward = () => Promise.reject(new DeviceError('The GPU is out of memory.', true));
  const first = engine.runner;
  expect(await logitsOf(engine, scoring)).toEqual(logits);
  expect(onRecovery.mock.calls[0][1]).toBeLessThan(first.peakGpuBytes);
});

test('a decoding step makes no buffer or pipeline, reads back once, and takes ten dispatches a layer', async () => {
  const { gpu } = resident.runner.workspace;
  const spies = ['allocate', 'read', 'dispatch'].map((name) => vi.spyOn(gpu, name));
  await continuationsOf(resident, { prefix: [3], n: 5, max_tokens: 10 });
  expect(spies.map((spy) => spy.mock.calls.length / 10)).toEqual([0, 1, 4 * 10 + 4]);
});
