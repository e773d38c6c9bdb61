// --model OWNER/NAME, against a local Hub.
import { appendFileSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { lookUpModel } from '../../src/models/look-up';
import { cli } from '../support/cli';
import { chatFolder, checkpointFolder, example, scratchFile, scratchFolder } from '../support/files';
import { COMMIT, filesOf, startHub } from '../support/hub';

const configOnly = (repo, config) => ({ [`${repo}/config.json`]: Buffer.from(JSON.stringify(config)) });
const llama = JSON.parse(readFileSync(join(chatFolder(), 'config.json'), 'utf8'));
const hub = await startHub({
  ...filesOf('Lab/Small', chatFolder({ shards: 2 })),
  'Lab/Small/pytorch_model.bin': Buffer.from('not needed'),
  ...filesOf('lab/gated', chatFolder()),
  ...filesOf('lab/no-tokenizer', checkpointFolder('llama-tied')),
  ...configOnly('lab/gemma', { model_type: 'gemma3' }),
  ...configOnly('lab/pickled', llama),
});
hub.gated = { 'lab/gated': 'hf_secret' };
beforeEach(() => void Object.assign(hub, { fault: undefined, commit: COMMIT, requests: [], tokensSeen: [] }));
afterAll(() => hub.close());

const freshMachine = () => ({
  HF_ENDPOINT: hub.address,
  HF_HUB_CACHE: scratchFolder(),
  XDG_CACHE_HOME: scratchFolder(),
  HF_TOKEN: '',
});
const resample = (model, env) =>
  cli(['resample', example('bs.json'), '--boundary', 1, '--n', 1, '--max-tokens', 2, '--model', model], env);
const modelOf = ({ stdout }) => JSON.parse(stdout).history[0].measured_with.model;
const lookUp = (name, token) => lookUpModel({ hub: hub.address, name, revision: 'main', token });

test('a repository is forecast, pinned, fetched, checked and then used from the cache', async () => {
  const env = freshMachine();
  const first = await resample('Lab/Small', env);
  expect(first.stderr).toMatch(
    new RegExp(`Lab/Small at ${COMMIT} takes \\d MB of disk.*It fits on the GPU.*Downloading`, 's'),
  );
  expect(modelOf(first)).toMatchObject({ name: 'Lab/Small', revision: COMMIT, selfCheck: 'passed', quantised: false });
  const repository = join(env.HF_HUB_CACHE, 'models--Lab--Small');
  expect(readFileSync(join(repository, 'refs/main'), 'utf8')).toBe(COMMIT);
  expect(existsSync(join(repository, 'snapshots', COMMIT, 'pytorch_model.bin'))).toBe(false);

  Object.assign(hub, { commit: 'b'.repeat(40), requests: [] });
  expect(modelOf(await resample('Lab/Small', env))).toEqual(modelOf(first));
  expect(hub.requests).toEqual([]);

  const template = join(repository, 'snapshots', COMMIT, 'chat_template.jinja');
  writeFileSync(template, readFileSync(template, 'utf8').replace('practice', 'PRACTICE'));
  expect(await resample('Lab/Small', env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('chat_template.jinja is not what the Hub lists'),
  });
});

test('two commands can fetch one model at once, and a cached file of another size is refused', async () => {
  const env = freshMachine();
  const request = scratchFile('request.json', { candidates: [1], sequences: [[2]] });
  const logits = () => cli(['logits', request, '--model', 'Lab/Small'], env);
  const results = await Promise.all([logits(), logits()]);
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect(results.filter(({ stderr }) => stderr.includes('Downloading'))).toHaveLength(1);
  appendFileSync(join(env.HF_HUB_CACHE, 'models--Lab--Small/snapshots', COMMIT, 'config.json'), ' ');
  expect(await logits()).toMatchObject({ code: 2, stderr: expect.stringContaining('is not what the Hub lists') });
});

test('two folders of one name that differ in one weight have different fingerprints', async () => {
  const [first, second] = [join(scratchFolder(), 'model'), join(scratchFolder(), 'model')];
  for (const folder of [first, second]) cpSync(chatFolder(), folder, { recursive: true });
  const weights = readFileSync(join(second, 'model.safetensors'));
  // Well inside the embedding, which is the first tensor.
  weights[50_000] ^= 1;
  writeFileSync(join(second, 'model.safetensors'), weights);
  const env = freshMachine();
  expect(modelOf(await resample(first, env)).fingerprint).not.toBe(modelOf(await resample(second, env)).fingerprint);
});

test('a gated repository asks for HF_TOKEN, which goes only to the Hub and is kept nowhere', async () => {
  const env = freshMachine();
  expect(await resample('lab/gated', env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/is gated.*HF_TOKEN/),
  });
  const opened = await resample('lab/gated', { ...env, HF_TOKEN: 'hf_secret' });
  expect(modelOf(opened).revision).toBe(COMMIT);
  expect(hub.tokensSeen).not.toContain('cdn');
  expect(opened.stdout + opened.stderr).not.toContain('hf_secret');
});

test.each([
  ['lab/gemma', /lab\/gemma cannot be used.*gemma3 model/],
  ['lab/pickled', 'no safetensors files'],
  ['lab/no-tokenizer', 'has no tokenizer.json'],
  ['lab/nothing', 'Check its name'],
  ['lab', 'is not a repository'],
])('%s is refused before any download', async (name, message) => {
  await expect(lookUp(name)).rejects.toThrow(message);
});

test('a wrong token is named, and one that cannot be sent is not quoted', async () => {
  await expect(lookUp('lab/gated', 'hf_wrong')).rejects.toThrow('refused the token');
  await expect(lookUp('lab/gated', 'hf_sec\nret')).rejects.toThrow(
    /^The token has spaces or characters that no token has\.$/,
  );
});

test("a small file is checked against Git's hash, and the name takes the Hub's spelling", async () => {
  expect((await lookUp('lab/small')).repo).toBe('Lab/Small');
  const wrong = readFileSync(join(chatFolder({ shards: 2 }), 'config.json'), 'utf8').replace('100000', '200000');
  hub.fault = ({ name }, response) => name === 'config.json' && response.end(wrong);
  await expect(lookUp('Lab/Small')).rejects.toThrow('config.json arrived corrupt');
});
