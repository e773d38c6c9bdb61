// Loading, checking and running a WebLLM model, with a stand-in for WebLLM's engine.
import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { dawn } from '../../src/cli/dawn';
import { DEFAULT_SETTINGS } from '../../src/measure/probe';
import { estimateSeconds, measureSpeed } from '../../src/measure/speed';
import { readoutWorkload, resampleWorkload } from '../../src/measure/workloads';
import { listWebLlm } from '../../src/models/web-llm/listing';
import { loadWebLlm } from '../../src/models/web-llm/load';
import { promptText } from '../../src/tasks/prompt';
import { practiceModel } from '../support/back-ends';
import { collect } from '../support/engine';
import { startHub } from '../support/hub';
import { memoryCaches, mlc } from '../support/mlc-engine';

vi.mock('@mlc-ai/web-llm', async (original) => ({
  prebuiltAppConfig: (await original()).prebuiltAppConfig,
  MLCEngine: (await import('../support/mlc-engine')).MLCEngine,
}));

const CHUNK = 24;
const TEMPLATE = '{{ bos_token }}{% for message in messages %}Q: {{ message.content }}\n{% endfor %}A:';
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const json = (value) => Buffer.from(JSON.stringify(value));
const chatConfig = (fields) =>
  json({ quantization: 'q4f32_1', prefill_chunk_size: CHUNK, conv_template: { stop_token_ids: [] }, ...fields });
const index = (md5sum) => json({ records: [{ dataPath: 'shard.bin', md5sum }] });
/** A valid module that holds only a custom section with a one-letter name. */
const library = (letter) => Buffer.from([...EMPTY_MODULE, 0, 2, 1, letter.charCodeAt(0)]);

const gpu = await dawn();
let hub, record, undo, onLost;

beforeEach(async () => {
  hub = await startHub({
    'own/model/mlc-chat-config.json': chatConfig(),
    'own/model/tokenizer.json': readFileSync('public/practice/tokenizer.json'),
    'own/model/tokenizer_config.json': json({ chat_template: TEMPLATE, bos_token: '<|start|>' }),
    'own/model/tensor-cache.json': index('a'),
    'own/model/shard.bin': Buffer.from('weights'),
    'library.wasm': library('a'),
  });
  record = { model: `${hub.address}/own/model`, model_id: 'own', model_lib: `${hub.address}/library.wasm` };
  undo = [];
  onLost = vi.fn();
  vi.stubGlobal('caches', memoryCaches());
  Object.assign(mlc, { gpu, devices: [], chunks: [], onLoad: undefined, onForward: undefined });
});

afterEach(() => {
  for (const step of undo) step();
  hub.close();
});

const load = (options) =>
  loadWebLlm(record, hub.address, { gpu, onLost, defer: (step) => undo.push(step), storedOnly: false, ...options });
const prompt = [{ text: 'Go on. '.repeat(30) }];
const score = (model, request) => collect(model.score({ prompts: [prompt], candidates: ['UP', 'DOWN'], ...request }));
const sample = (model) =>
  collect(
    model.sample({
      jobs: [{ prefix: prompt, seed: 1, indices: [0] }],
      settings: { ...DEFAULT_SETTINGS, maxTokens: 2 },
    }),
  );
const compileInvalidShader = (device) => void device.createShaderModule({ code: 'not WGSL' });
const lossOf = (device) =>
  Promise.race([device.lost.then(() => 'destroyed'), new Promise((resolve) => setTimeout(resolve, 2000, 'kept'))]);

describe('the offered models', () => {
  test('do not include DeepSeek-R1-Distill-Qwen-7B', async () => {
    const listed = await listWebLlm(gpu, hub.address, []);
    expect(listed.map(({ record }) => record.model_id.replace(/-q4f.*/, ''))).toEqual([
      'DeepSeek-R1-Distill-Llama-8B',
      'Qwen3-0.6B',
      'Qwen3-1.7B',
      'Qwen3-4B',
    ]);
  });

  test.each(['q4f16_1', 'q4f32_1'])('its %s build is refused under any id, before any request', async (build) => {
    record.model = `${hub.address}/mlc-ai/DeepSeek-R1-Distill-Qwen-7B-${build}-MLC`;
    record.model_lib = `${hub.address}/Qwen2-7B-Instruct-${build}_cs1k-webgpu.wasm`;
    await expect(load()).rejects.toThrow(/no longer offered.*rotary/);
    expect(hub.requests).toEqual([]);
  });
});

describe('a GPU error', () => {
  test('fails the load, and frees the device', async () => {
    mlc.onLoad = compileInvalidShader;
    await expect(load()).rejects.toThrow(/could not load own\. WebGPU refused a command/);
    expect(await lossOf(mlc.devices[0])).toBe('destroyed');
    expect(onLost).not.toHaveBeenCalled();
  });

  test.each([score, sample])('gives no result, then or later, and unloads the model (%#)', async (run) => {
    const model = await load();
    mlc.onForward = ({ device, cached }) => cached.length === 0 && compileInvalidShader(device);
    await expect(run(model)).rejects.toThrow('WebGPU refused a command');
    mlc.onForward = undefined;
    await expect(run(model)).rejects.toThrow('WebGPU refused a command');
    expect(onLost).toHaveBeenCalledOnce();
  });

  test('that only leaves equal logits gives no result', async () => {
    const model = await load();
    mlc.onForward = ({ logits }) => logits.fill(0);
    await expect(score(model)).rejects.toThrow('same logit');
    await expect(load()).rejects.toThrow('same logit');
  });

  test('that leaves a non-finite logit gives no continuation', async () => {
    const model = await load();
    mlc.onForward = ({ logits }) => logits.fill(NaN, 0, 1);
    await expect(sample(model)).rejects.toThrow('non-finite');
  });
});

describe('the self-check', () => {
  const shift = (logits, amount) => logits.set(logits.map((logit) => logit + amount));

  test('passes a sound library, on a prompt longer than a chunk that is split in two ways', async () => {
    const model = await load();
    expect(model.info.selfCheck).toBe('passed');
    expect(model.selfCheck.prompts.map(({ largest }) => largest < 1e-4)).toEqual([true, true]);
    expect(mlc.chunks).toEqual([24, 16, 8, 16, 15, 1]);
  });

  test.each([
    ['a chunk is merged wrongly with the cache', ({ cached, logits }) => cached.length > 0 && logits.reverse()],
    ['only positions beyond one chunk are wrong', ({ cached, logits }) => cached.length === CHUNK && shift(logits, 3)],
    ['only decoding is wrong', ({ ids, logits }) => ids.length === 1 && shift(logits, 3)],
    ['the logits ignore the prompt', ({ logits }) => logits.set([...logits.keys()])],
    ['the logits are not finite', ({ logits }) => logits.fill(NaN)],
  ])('fails if %s', async (_, fault) => {
    mlc.onForward = fault;
    expect((await load()).info.selfCheck).toBe('failed');
  });

  test.each([
    ['q4f16_1', 'passed'],
    ['q4f32_1', 'failed'],
  ])('with differences of 0.1 in a %s build has %s', async (quantization, verdict) => {
    hub.files['own/model/mlc-chat-config.json'] = chatConfig({ quantization });
    mlc.onForward = ({ ids, logits }) => ids.length === 1 && shift(logits, 0.1);
    expect((await load()).info.selfCheck).toBe(verdict);
  });

  test('is remembered for one library, and run again on request', async () => {
    const memory = new Map();
    await load({ memory });
    mlc.onForward = ({ ids, logits }) => ids.length === 1 && shift(logits, 3);
    expect((await load({ memory })).info.selfCheck).toBe('passed');
    hub.files['other.wasm'] = library('b');
    record.model_lib = `${hub.address}/other.wasm`;
    expect((await load({ memory })).info.selfCheck).toBe('failed');
    record.model_lib = `${hub.address}/library.wasm`;
    expect((await load({ memory, recheck: true })).info.selfCheck).toBe('failed');
  });
});

describe('stopping', () => {
  test('ends a prefill at once, starts no further chunk, and leaves the model right', async () => {
    const model = await load();
    const controller = new AbortController();
    let finishChunk;
    mlc.chunks = [];
    mlc.onForward = () => {
      mlc.onForward = undefined;
      controller.abort();
      return new Promise((resolve) => (finishChunk = resolve));
    };
    await expect(score(model, { signal: controller.signal })).rejects.toThrow('aborted');
    expect(mlc.chunks).toEqual([CHUNK]);

    const next = score(model);
    setTimeout(finishChunk, 100);
    expect((await next)[0].logits).toEqual((await score(await practiceModel()))[0].logits);
  });

  test('a load destroys its device', async () => {
    const controller = new AbortController();
    mlc.onLoad = () => {
      controller.abort();
      return new Promise(() => {});
    };
    const { requestAdapter } = gpu;
    await expect(load({ signal: controller.signal })).rejects.toThrow('aborted');
    expect(await lossOf(mlc.devices[0])).toBe('destroyed');
    expect(gpu.requestAdapter).toBe(requestAdapter);
  });

  test('a load before its first shard fetches none', async () => {
    const controller = new AbortController();
    mlc.onLoad = () => controller.abort();
    await expect(load({ signal: controller.signal })).rejects.toThrow('aborted');
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(hub.requests.filter((path) => path.endsWith('shard.bin'))).toEqual([]);
  });
});

describe('a lost device', () => {
  test('is reported while the model is idle', async () => {
    const model = await load();
    mlc.devices[0].destroy();
    await vi.waitFor(() => expect(onLost).toHaveBeenCalledOnce());
    expect(onLost.mock.calls[0][0]).toMatch(/own has been unloaded\. The GPU was lost/);
    await expect(score(model)).rejects.toThrow('The GPU was lost');
  });

  test('ends the job that was waiting for it', async () => {
    const model = await load();
    mlc.onForward = ({ device }) => new Promise(() => device.destroy());
    await expect(score(model)).rejects.toThrow('The GPU was lost');
  });

  test('is not reported when the model is unloaded on purpose', async () => {
    (await load()).dispose();
    expect(await lossOf(mlc.devices[0])).toBe('destroyed');
    expect(onLost).not.toHaveBeenCalled();
  });
});

describe('speed', () => {
  test('is measured on no batch', async () => {
    const model = await load();
    const sampling = vi.spyOn(model, 'sample');
    const speed = await measureSpeed(model, {});
    expect(sampling.mock.calls.map(([{ jobs }]) => jobs[0].indices.length)).toEqual([1, 1, 1, 1]);
    expect(speed.batchStep).toBe(50 * speed.loneStep);
  });

  test("gives estimates that count every continuation's prompt", () => {
    const speed = { batching: 'none', promptTokensPerSecond: 100, loneStep: 0.5, batchStep: 25 };
    const trace = { prompt: 'x'.repeat(1050), reasoning: 'y'.repeat(700), sentences: [{ start: 0, end: 700 }] };
    expect(estimateSeconds(speed, resampleWorkload(trace, [[0]], 20, 10))).toBe(20 * (3 + 5));
    expect(estimateSeconds(speed, readoutWorkload(trace))).toBe((336 + 536) / 100);
  });
});

describe('what a run records', () => {
  test.each([
    ['library.wasm', library('b')],
    ['own/model/mlc-chat-config.json', chatConfig({ vocab_size: 1 })],
    ['own/model/tensor-cache.json', index('b')],
  ])('the fingerprint follows the copy of %s that is run', async (name, changed) => {
    const { fingerprint } = (await load()).info;
    hub.files[name] = changed;
    expect((await load()).info.fingerprint).toBe(fingerprint);
    caches.entries.clear();
    expect((await load()).info.fingerprint).not.toBe(fingerprint);
  });

  test.each([
    ['q0f32', false],
    ['q0f16', false],
    ['q4f16_1', true],
  ])('%s is quantised: %s', async (quantization, quantised) => {
    hub.files['own/model/mlc-chat-config.json'] = chatConfig({ quantization });
    expect((await load()).info.quantised).toBe(quantised);
  });
});

describe('the chat format', () => {
  const framed = async (options) =>
    promptText((await load(options)).format.turns({ messages: [{ role: 'user', content: 'Why?' }] }));

  test('comes from tokenizer_config.json', async () => {
    expect(await framed()).toBe('<|start|>Q: Why?\nA:');
  });

  test('comes from chat_template.jinja if that holds the template', async () => {
    hub.files['own/model/tokenizer_config.json'] = json({ bos_token: '<|end|>' });
    hub.files['own/model/chat_template.jinja'] = Buffer.from(TEMPLATE);
    expect(await framed()).toBe('<|end|>Q: Why?\nA:');
  });

  test('is a standard one for a repository with neither, also with no download', async () => {
    delete hub.files['own/model/tokenizer_config.json'];
    expect(await framed()).toContain('<|start|>user<|message|>Why?');
    expect(await framed({ storedOnly: true })).toContain('<|start|>user<|message|>Why?');
  });

  test('is not guessed when tokenizer_config.json is refused', async () => {
    hub.fault = ({ name }, response) => name === 'tokenizer_config.json' && response.writeHead(500).end();
    await expect(load()).rejects.toThrow('500');
  });
});

describe('a load that no click asked for', () => {
  test.each(['127.0.0.1', 'localhost'])('makes no request for a stored model with a library on %s', async (host) => {
    record.model_lib = record.model_lib.replace('127.0.0.1', host);
    const { info } = await load();
    hub.requests = [];
    expect((await load({ storedOnly: true })).info).toEqual(info);
    expect(hub.requests).toEqual([]);
  });

  test('fails with no request if any one file is missing', async () => {
    await load();
    hub.requests = [];
    expect(caches.entries.size).toBe(6);
    for (const [key, entry] of [...caches.entries]) {
      caches.entries.delete(key);
      await expect(load({ storedOnly: true })).rejects.toThrow('not stored in this browser');
      expect((await listWebLlm(gpu, hub.address, [record])).find((row) => row.record === record).stored).toBe(false);
      caches.entries.set(key, entry);
    }
    expect(hub.requests).toEqual([]);
  });
});
