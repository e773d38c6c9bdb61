import { afterEach, expect, test, vi } from 'vitest';
import { dawn } from '../../src/cli/dawn';
import { nodeFolder } from '../../src/cli/node-folder';
import { openCheckpoint } from '../../src/engine/checkpoint/checkpoint';
import { checkedPart } from '../../src/engine/cpu-reference';
import { Gpu } from '../../src/engine/gpu/device';
import { openCheckedEngine } from '../../src/models/checked-engine';
import { verdictOf } from '../../src/models/self-check';
import { checkpointFolder } from '../support/files';

afterEach(() => vi.restoreAllMocks());

const checkpoint = await openCheckpoint(nodeFolder(checkpointFolder('llama-ragged')));

async function load(facts, options = {}) {
  const memory = { get: async (key) => facts.get(key), set: async (key, value) => void facts.set(key, value) };
  const onProgress = vi.fn();
  const { engine, selfCheck } = await openCheckedEngine(checkpoint, {
    gpu: await dawn(),
    budget: 1e9,
    memory,
    onProgress,
    ...options,
  });
  engine.dispose();
  return { ...verdictOf(selfCheck), ran: onProgress.mock.calls.length > 0, tokens: engine.usage.tokensComputed };
}

/** Stands for a driver that compiles one line of a kernel wrongly. */
function miscompile(line, wrong) {
  const { compile } = Gpu.prototype;
  vi.spyOn(Gpu.prototype, 'compile').mockImplementation(function (label, code) {
    return compile.call(this, label, code.replaceAll(line, wrong));
  });
}

test('a sound device is checked against the CPU once, and again on request', async () => {
  const facts = new Map();
  expect(await load(facts)).toEqual({ selfCheck: 'passed', ran: true, tokens: 0 });
  expect(await load(facts)).toEqual({ selfCheck: 'passed', ran: false, tokens: 0 });
  miscompile('* SCORE_SCALE', '* SCORE_SCALE * 1.02');
  expect(await load(facts, { recheck: true })).toMatchObject({ selfCheck: 'failed', ran: true });
  vi.restoreAllMocks();
  expect(await load(facts)).toMatchObject({ selfCheck: 'passed', ran: true });
});

test('the check fits itself to a cache that is smaller than its prompts', async () => {
  const practice = await openCheckpoint(nodeFolder('public/practice'));
  const { selfCheck } = await openCheckedEngine(practice, { gpu: await dawn(), budget: 1e6 });
  expect(verdictOf(selfCheck)).toEqual({ selfCheck: 'passed' });
});

test.each([
  ['only the last band of a large tile', 'band * BAND < count', '(band * BAND < count && band < 3)'],
  ['only the sampler', '0x85ebca6b', '0x85ebca6d'],
])('a fault in %s fails the check', async (_, line, wrong) => {
  miscompile(line, wrong);
  expect(await load(new Map())).toMatchObject({ selfCheck: 'failed' });
});

test('a small model is checked whole, and a large one over its first layers', async () => {
  expect(checkedPart(checkpoint)).toBe(checkpoint);
  const wide = checkpoint.layers.map((layer) => ({ ...layer, down: { ...layer.down, rows: 1e4, columns: 1e4 } }));
  const part = checkedPart({ ...checkpoint, layers: wide });
  expect([part.layers.length, part.config.sliding.length]).toEqual([2, 2]);

  const longWindow = await openCheckpoint(nodeFolder(checkpointFolder('qwen2-sliding', { sliding_window: 1000 })));
  const { engine, selfCheck } = await openCheckedEngine(longWindow, { gpu: await dawn(), budget: 1e9 });
  expect(checkedPart(longWindow).config.window).toBe(16);
  expect([engine.checkpoint, verdictOf(selfCheck)]).toEqual([longWindow, { selfCheck: 'passed' }]);
});
