// What everything above the model interface relies on, for every back end.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { dawn } from '../../src/cli/dawn';
import { DEFAULT_SETTINGS } from '../../src/measure/probe';
import { gapSteps } from '../../src/measure/verify';
import { ServerModel } from '../../src/models/server/server-model';
import { practiceModel, serverStandIn, webLlmStandIn } from '../support/back-ends';
import { collect } from '../support/engine';

const servers = [];
const connect = (address) => ServerModel.connect({ address }, { onNotice() {} });
const onStandIn = (kind) => async () => connect(servers[servers.push(await serverStandIn(kind)) - 1].address);
afterAll(() => servers.forEach((server) => server.close()));

const BACK_ENDS = [
  ['the engine on WebGPU', async () => practiceModel(await dawn())],
  ['the engine on the CPU', practiceModel],
  ['WebLLM (stand-in)', webLlmStandIn],
  ['vLLM (stand-in)', onStandIn('vllm')],
  ['llama.cpp (stand-in)', onStandIn('llamacpp')],
  ...(process.env.LLAMA_SERVER ? [['llama.cpp (real)', () => connect(process.env.LLAMA_SERVER)]] : []),
];

const user = (text) => [
  { markup: '<|start|>user<|message|>' },
  { text },
  { markup: '<|end|><|start|>assistant<|channel|>analysis<|message|>' },
];
const prompts = ['Go.', 'Stay here.', 'Turn round.'].map(user);
const candidates = ['UP', 'DOWN', 'LEFT'];
const settings = { ...DEFAULT_SETTINGS, temperature: 1.5, maxTokens: 5 };

describe.each(BACK_ENDS)('%s', (_, open) => {
  let model;
  beforeAll(async () => {
    model = await open();
  });

  const score = async (request) =>
    (await collect(model.score({ prompts, candidates, ...request }))).sort((a, b) => a.index - b.index);
  async function texts(indices, seed = 1) {
    const pieces = await collect(model.sample({ jobs: [{ prefix: prompts[0], seed, indices }], settings }));
    return indices.map((index) =>
      pieces
        .filter((piece) => piece.index === index)
        .map((piece) => piece.text)
        .join(''),
    );
  }

  test("scores each prompt once, in the candidates' order, whatever else is in the call", async () => {
    const all = await score();
    expect(all.map(({ index, logits }) => [index, logits.filter(Number.isFinite).length])).toEqual(
      [0, 1, 2].map((index) => [index, 3]),
    );
    const [alone] = await score({ prompts: [prompts[2]], candidates: candidates.toReversed() });
    expect(gapSteps(alone.logits.toReversed(), all[2].logits)).toBeLessThan(1);
    expect(model.info.family).toBe('harmony');
  });

  test("gives the vocabulary's normaliser on the scale of its logits", async () => {
    const [{ logits, vocabulary }] = await score({ prompts: [prompts[0]], topTokens: 3 });
    const shares = vocabulary.top.map(({ logit }) => Math.exp(logit - vocabulary.logNormaliser));
    expect(shares).toEqual(shares.toSorted((a, b) => b - a));
    expect(shares).toHaveLength(3);
    expect(shares[0] + shares[1] + shares[2]).toBeLessThanOrEqual(1.0001);
    expect(Math.max(...logits)).toBeLessThanOrEqual(vocabulary.top[0].logit + 0.01);
  });

  test('scores a longer candidate on its first token, and says so', async () => {
    const [first] = await model.tokenize([{ text: 'qzxjqzxj' }]);
    const spelled = await model.detokenize([first]);
    const [long] = await score({ candidates: ['UP', 'qzxjqzxj'] });
    const [short] = await score({ candidates: ['UP', spelled] });
    expect([long.scoredAs, short.scoredAs]).toEqual([['UP', spelled], undefined]);
    expect(gapSteps(long.logits, short.logits)).toBeLessThan(1);
  });

  test('refuses by name a candidate that no token tells apart, and keeps a marker in text as text', async () => {
    await expect(score({ candidates: ['UP', 'qzxj one', 'qzxj two'] })).rejects.toThrow('"qzxj two"');
    const [control] = await model.tokenize([{ markup: '<|end|>' }]);
    expect(await model.tokenize([{ text: 'a <|end|> b' }])).not.toContain(control);
  });

  test('ends each continuation once, within the limit', async () => {
    const pieces = await collect(
      model.sample({ jobs: prompts.slice(0, 2).map((prefix) => ({ prefix, seed: 1, indices: [0, 7] })), settings }),
    );
    expect(
      pieces
        .filter((piece) => piece.end)
        .map(({ job, index }) => `${job} ${index}`)
        .sort(),
    ).toEqual(['0 0', '0 7', '1 0', '1 7']);
    expect(pieces.reduce((total, piece) => total + piece.tokens, 0)).toBeLessThanOrEqual(4 * settings.maxTokens);
    expect(pieces.some((piece) => piece.text.includes('<|end|>'))).toBe(false);
  });

  test('a continuation follows from its seed and index', async () => {
    const four = await texts([0, 1, 2, 3]);
    expect(new Set(four).size).toBeGreaterThan(1);
    expect(await texts([2])).toEqual([four[2]]);
    expect(await texts([0, 1, 2, 3], 2)).not.toEqual(four);
  });

  test('refuses a prefix that fills the context, stops when asked, and works afterwards', async () => {
    const jobs = [{ prefix: prompts[0], seed: 1, indices: [...Array(20).keys()] }];
    await expect(collect(model.sample({ jobs, settings: { ...settings, contextLimit: 3 } }))).rejects.toThrow(
      'fills the context',
    );
    const controller = new AbortController();
    const job = async () => {
      for await (const _ of model.sample({ jobs, settings, signal: controller.signal })) controller.abort();
    };
    await expect(job()).rejects.toThrow(/abort/);
    expect(await score()).toHaveLength(3);
  });
});
