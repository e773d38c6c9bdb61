import fc from 'fast-check';
import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import { openCheckpoint } from '../../src/engine/checkpoint/checkpoint';
import { parseConfig } from '../../src/engine/checkpoint/config';
import { blobSource } from '../../src/engine/checkpoint/files';
import { readShardHeader } from '../../src/engine/checkpoint/safetensors';
import { InputError } from '../../src/input-error';
import { continuationsOf, cpuEngine, gpuEngine, logitsOf } from '../support/engine';
import { checkpointFolder, readJson, scratchFolder } from '../support/files';

const SHARD = 'model-00000-of-00002.safetensors';

function copy(preset = 'tiny') {
  const folder = scratchFolder();
  cpSync(checkpointFolder(preset), folder, { recursive: true });
  return folder;
}
const setConfig = (changes) => (folder) =>
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ ...readJson(join(folder, 'config.json')), ...changes }));

test.each([
  ['has no config.json', (folder) => rmSync(join(folder, 'config.json'))],
  [`has no ${SHARD}`, (folder) => rmSync(join(folder, SHARD))],
  [`${SHARD} is cut short`, (folder) => truncateSync(join(folder, SHARD), 100_000)],
  [
    'is not a safetensors file',
    (folder) => writeFileSync(join(folder, SHARD), 'version https://git-lfs.github.com/spec/v1'),
  ],
  ['this is a gemma3 model', setConfig({ model_type: 'gemma3' })],
  ['config.json calls for [512,128]', setConfig({ hidden_size: 128 })],
])('a faulty folder is refused: %s', async (message, damage) => {
  const folder = copy();
  damage(folder);
  await expect(openCheckpoint(nodeFolder(folder))).rejects.toThrow(message);
});

test.each([
  ['hidden_act "gelu"', { hidden_act: 'gelu' }],
  ['the rotary type "dynamic"', { rope_scaling: { type: 'dynamic', factor: 2 } }],
  ['the rotary type "longrope"', { rope_parameters: { rope_type: 'longrope' } }],
  ['the rotary setting mscale', { rope_scaling: { rope_type: 'yarn', factor: 2, mscale: 0.7 } }],
  ['partial_rotary_factor 0.5', { partial_rotary_factor: 0.5 }],
  ['a partial_rotary_factor of 0.25', { rope_parameters: { partial_rotary_factor: 0.25 } }],
  ['rope_interleaved true', { rope_interleaved: true }],
  ['a quantization_config (awq)', { quantization_config: { quant_method: 'awq' } }],
  ['the architecture LlamaForSequenceClassification', { architectures: ['LlamaForSequenceClassification'] }],
  ['an auto_map', { auto_map: { AutoModelForCausalLM: 'custom.Model' } }],
  ['a sliding_window in a Llama model', { sliding_window: 64 }],
  ['"layer_types.1"', { layer_types: ['full_attention', 'linear_attention', 'full_attention'] }],
  ['mlp.down_proj.bias, which config.json does not call for', { mlp_bias: false }],
])('what the engine does not implement is refused by name: %s', async (message, changes) => {
  const folder = copy('llama-biased');
  setConfig({ rope_scaling: null, ...changes })(folder);
  const opening = openCheckpoint(nodeFolder(folder));
  await expect(opening).rejects.toThrow(message);
  await expect(opening).rejects.toBeInstanceOf(InputError);
});

test('of rotary settings that are given twice, those count that do in Transformers', () => {
  const base = readJson(join(checkpointFolder('llama-tied'), 'config.json'));
  const rope_parameters = { rope_type: 'yarn', rope_theta: 5, factor: 2, original_max_position_embeddings: 64 };
  expect(parseConfig({ ...base, rope_scaling: {}, rope_parameters }).rope).toMatchObject(rope_parameters);
  const outer = parseConfig({ ...base, rope_parameters, original_max_position_embeddings: 32 });
  expect(outer.rope.original_max_position_embeddings).toBe(32);
});

test('a tied matrix stored as the head, beside the index of shards that are gone, gives the same logits', async () => {
  const folder = copy('llama-tied');
  const bytes = readFileSync(join(folder, 'model.safetensors'));
  const name = '"model.embed_tokens.weight"';
  bytes.write('"lm_head.weight"'.padEnd(name.length), bytes.indexOf(name));
  writeFileSync(join(folder, 'model.safetensors'), bytes);
  writeFileSync(join(folder, 'model.safetensors.index.json'), JSON.stringify({ weight_map: { a: SHARD } }));
  const request = { sequences: [[1, 2, 3]], candidates: [4, 5] };
  const expected = await logitsOf(await cpuEngine(checkpointFolder('llama-tied')), request);
  expect(await logitsOf(await cpuEngine(folder), request)).toEqual(expected);
});

test('without a generation_config.json, the stop tokens are those of config.json', async () => {
  const folder = copy('llama-tied');
  setConfig({ eos_token_id: [4, 9] })(folder);
  expect((await openCheckpoint(nodeFolder(folder))).stopTokens).toEqual([4, 9]);
});

test('a header with any byte changed is read within the file, or refused as bad input', async () => {
  const bytes = readFileSync(join(checkpointFolder('tiny'), SHARD));
  const property = fc.asyncProperty(fc.nat(2000), fc.nat(255), async (at, value) => {
    const result = await readShardHeader(blobSource(new Blob([bytes.with(at, value)])), SHARD).catch((error) => error);
    if (result instanceof Map)
      expect([...result.values()].every((tensor) => tensor.offset + tensor.bytes <= bytes.length)).toBe(true);
    else expect(result).toBeInstanceOf(InputError);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['a router bias', (layers) => layers[1].router.bias, 2],
  ['every gate', (layers) => layers[1].gateUp[0].bias, Infinity],
  ['a sink', (layers) => layers[2].sinks, 2],
])('NaN in %s is an error, never a result', async (_, tensorOf, length) => {
  const folder = copy();
  const { offset, bytes, source } = tensorOf((await openCheckpoint(nodeFolder(folder))).layers);
  const path = [0, 1, 2]
    .map((n) => join(folder, SHARD.replace('0-of', `${n}-of`)))
    .find((name) => readFileSync(name).length === source.size);
  writeFileSync(path, readFileSync(path).fill(0xff, offset + bytes - Math.min(length, bytes), offset + bytes));
  for (const engine of [await gpuEngine(folder), await cpuEngine(folder)]) {
    await expect(logitsOf(engine, { sequences: [[1, 2, 3]], candidates: [1] })).rejects.toThrow('non-finite');
    await expect(continuationsOf(engine, { prefix: [1, 2], n: 1, max_tokens: 1 })).rejects.toThrow('non-finite');
  }
});
