import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import { nucleus } from '../../src/engine/cpu/draw';
import { DEFAULT_SETTINGS } from '../../src/measure/probe';
import { ServerModel } from '../../src/models/server/server-model';
import { TextCodec } from '../../src/models/text-codec';
import { serverStandIn } from '../support/back-ends';
import { button, goTo, openFile, saved, shows, usePage } from '../support/browser';
import { jsonOutput, output } from '../support/cli';
import { collect, cpuEngine, logitsOf } from '../support/engine';
import { example, readJson, REAL_TRAJECTORY, vocabFolder } from '../support/files';
import { csvParse } from 'd3-dsv';
import { readFileSync } from 'node:fs';
import { gapSteps, logitsOf as publishedLogits, ROUNDING_STEP } from '../../src/measure/verify';

const open = usePage();
const prefix = [{ markup: '<|start|>user<|message|>Go on, go on.' }];
const connect = (choice) => ServerModel.connect(choice, { onNotice() {} });
const sample = (model, count, settings, prompt = prefix) =>
  collect(
    model.sample({
      jobs: [{ prefix: prompt, seed: 1, indices: [...Array(count).keys()] }],
      settings: { ...DEFAULT_SETTINGS, maxTokens: 3, ...settings },
    }),
  );

async function connectPage(address, key = '') {
  const page = await open({ hash: '#/model' });
  await page.getByLabel('Server address').fill(address);
  await page.getByLabel('Key, if it needs one').fill(key);
  await button(page, 'Connect').click();
  await shows(page.getByRole('banner'), 'Prompts go to');
  return page;
}

describe('against a stand-in', () => {
  let server;
  beforeAll(async () => {
    server = await serverStandIn('vllm');
  });
  beforeEach(() => void Object.assign(server, { fault: undefined, ignoresIds: false, mostOpen: 0 }));
  afterAll(() => server.close());

  test('requests are bounded, and a missing candidate is an error, not a zero', async () => {
    const model = await connect({ address: `${server.address}/v1/`, concurrency: 2 });
    await sample(model, 6);
    expect(server.mostOpen).toBe(2);
    server.ignoresIds = true;
    await expect(collect(model.score({ prompts: [prefix], candidates: ['UP', 'DOWN'] }))).rejects.toThrow(
      'no logit for "UP"',
    );
  });

  test('a busy server is asked again, and what a broken stream wrote is withdrawn', async () => {
    const model = await connect({ address: server.address });
    const whole = await sample(model, 1);
    const faults = [
      (response) => response.writeHead(503).end(),
      (response) => response.end('data: {"choices":[{"text":"half"}]}\n\n'),
    ];
    server.fault = (path, response) => path === '/v1/completions' && faults.shift()?.(response);
    const pieces = await sample(model, 1);
    expect(pieces.slice(pieces.findLastIndex((piece) => piece.restart) + 1)).toEqual(whole);
  });

  test('a wrong key and an unknown model are named', async () => {
    await expect(connect({ address: server.address, model: 'other' })).rejects.toThrow('It has: practice');
    server.fault = (_, response) => response.writeHead(401).end();
    await expect(connect({ address: server.address, key: 'k' })).rejects.toThrow('refused the key');
  });

  test('the command line and the page use it, and neither keeps the key or the address', async () => {
    const trace = await jsonOutput(
      ['resample', example('bs.json'), '--boundary', 10, '--n', 2, '--server', server.address],
      { JUNCTURE_API_KEY: 'secret-1' },
    );
    expect(server.requests.at(-1).key).toBe('Bearer secret-1');
    expect(trace.history[0]).toMatchObject({ num_valid: 2, measured_with: { model: { backend: 'vLLM' } } });

    const page = await connectPage(server.address, 'secret-2');
    await goTo(page, 'Readout');
    await button(page, 'Measure every boundary').click();
    const run = readFileSync(await saved(page, button(page, 'Save run')), 'utf8');
    expect(server.requests.at(-1).key).toBe('Bearer secret-2');
    const kept = [
      JSON.stringify(trace),
      run,
      page.url(),
      await page.evaluate(() => JSON.stringify(localStorage)),
    ].join();
    expect(kept).not.toMatch(/secret|127\.0\.0\.1/);
  });
});

// docs/development.md says how to start one. llama.cpp rounds YaRN's bounds, and its 8-bit routers swap experts, so
// the checkpoint rounds them too and uses every expert. What differences are left would be the adapter's.
describe.skipIf(!process.env.LLAMA_SERVER)('against a real llama-server', () => {
  const folder = () => vocabFolder(readJson('tests/reference/cases/server.overrides.json'));
  const readout = (...options) => output(['readout', REAL_TRAJECTORY, '--step', 1, ...options]);
  const logitsIn = (csv) =>
    csvParse(csv).map((row) =>
      publishedLogits(['up', 'down', 'left', 'right'].map((action) => Number(row[`prob_${action}`]))),
    );

  test('its readout is within 0.3 of ours, from the command line and the page', async () => {
    const ours = logitsIn(await readout('--model', folder()));
    function largestGapDifference(csv) {
      const largest = ROUNDING_STEP * Math.max(...ours.map((logits, at) => gapSteps(logits, logitsIn(csv)[at])));
      console.log(`largest difference in a logit gap: ${largest.toFixed(3)}`);
      return largest;
    }
    expect(largestGapDifference(await readout('--server', process.env.LLAMA_SERVER))).toBeLessThan(0.3);
    const page = await connectPage(process.env.LLAMA_SERVER);
    await openFile(page, REAL_TRAJECTORY);
    await page.getByRole('heading', { name: /keepdoor/ }).waitFor();
    await button(page, 'Measure every boundary').click();
    expect(largestGapDifference(readFileSync(await saved(page, button(page, 'Save table')), 'utf8'))).toBeLessThan(0.3);
  });

  test('its first tokens follow our distribution, with a penalty that reaches far back in the prompt', async () => {
    const [codec, engine] = [await TextCodec.load(nodeFolder(folder())), await cpuEngine(folder())];
    const settings = { temperature: 0.7, topP: 0.6, repetitionPenalty: 1.5, maxTokens: 1 };
    const logitsAfter = async (prompt) =>
      (await logitsOf(engine, { sequences: [codec.encode(prompt)], candidates: [...Array(201088).keys()] }))[0];
    // The likeliest tokens go first, beyond llama.cpp's default window of 64.
    const tail = [{ text: ' and so on'.repeat(50) }];
    const likeliest = nucleus(Float32Array.from(await logitsAfter(tail)), [], settings).slice(0, 2);
    const prompt = [...likeliest.map(({ token }) => ({ text: codec.decode([token]) })), ...tail];
    const [ids, logits] = [codec.encode(prompt), await logitsAfter(prompt)];
    const expected = nucleus(Float32Array.from(logits), [...new Set(ids)], settings);
    const mass = expected.reduce((total, { probability }) => total + probability, 0);
    const drawn = (await sample(await connect({ address: process.env.LLAMA_SERVER }), 600, settings, prompt)).map(
      (piece) => piece.text,
    );
    const scores = expected.slice(0, 6).map(({ token, probability }) => {
      const [count, share] = [drawn.filter((text) => text === codec.decode([token])).length, probability / mass];
      console.log(`token ${token}: drawn ${count} times, expected ${(600 * share).toFixed(1)}`);
      return Math.abs(count - 600 * share) / Math.sqrt(600 * share * (1 - share) || 1);
    });
    expect(likeliest.map(({ token }) => drawn.includes(codec.decode([token])))).toEqual(
      likeliest.map(({ token }) => expected.some((entrant) => entrant.token === token)),
    );
    expect(Math.max(...scores)).toBeLessThan(3.5);
  });
});
