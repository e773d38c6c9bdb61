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
import { example, REAL_TRAJECTORY, referenceCase, vocabFolder } from '../support/files';
import { csvParse } from 'd3-dsv';
import { readFileSync } from 'node:fs';
import { gapSteps, logitsOf as publishedLogits, ROUNDING_STEP } from '../../src/measure/verify';

const open = usePage();
const prefix = [{ markup: '<|start|>user<|message|>Go on, go on.' }];
const connect = (choice) => ServerModel.connect(choice, { onNotice() {} });
const sample = (model, count, settings) =>
  collect(
    model.sample({
      jobs: [{ prefix, seed: 1, indices: [...Array(count).keys()] }],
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

// docs/development.md says how to start one on the `vocab` checkpoint.
describe.skipIf(!process.env.LLAMA_SERVER)('against a real llama-server', () => {
  function largestGapDifference(csv) {
    const expected = referenceCase('vocab.expected').logits;
    const rows = csvParse(csv).map((row) =>
      publishedLogits(['up', 'down', 'left', 'right'].map((action) => Number(row[`prob_${action}`]))),
    );
    expect(rows).toHaveLength(40);
    const largest = ROUNDING_STEP * Math.max(...rows.map((logits, at) => gapSteps(logits, expected[at])));
    console.log(`largest difference in a logit gap: ${largest.toFixed(3)}`);
    return largest;
  }

  test('its readout is within 0.3 of ours, from the command line and the page', async () => {
    expect(
      largestGapDifference(
        await output(['readout', REAL_TRAJECTORY, '--step', 1, '--server', process.env.LLAMA_SERVER]),
      ),
    ).toBeLessThan(0.3);
    const page = await connectPage(process.env.LLAMA_SERVER);
    await openFile(page, REAL_TRAJECTORY);
    await page.getByRole('heading', { name: /keepdoor/ }).waitFor();
    await button(page, 'Measure every boundary').click();
    expect(largestGapDifference(readFileSync(await saved(page, button(page, 'Save table')), 'utf8'))).toBeLessThan(0.3);
  });

  test("its first tokens follow our distribution, with a penalty that covers the prompt's own likeliest token", async () => {
    const [codec, engine] = [await TextCodec.load(nodeFolder(vocabFolder())), await cpuEngine(vocabFolder())];
    const settings = { temperature: 0.5, topP: 0.8, repetitionPenalty: 0.3, maxTokens: 1 };
    const ids = codec.encode(prefix);
    const [logits] = await logitsOf(engine, { sequences: [ids], candidates: [...Array(201088).keys()] });
    const expected = nucleus(Float32Array.from(logits), [...new Set(ids)], settings);
    const mass = expected.reduce((total, { probability }) => total + probability, 0);
    const drawn = (await sample(await connect({ address: process.env.LLAMA_SERVER }), 600, settings)).map(
      (piece) => piece.text,
    );
    const scores = expected.slice(0, 6).map(({ token, probability }) => {
      const [count, share] = [drawn.filter((text) => text === codec.decode([token])).length, probability / mass];
      console.log(token, ids.includes(token), count / 600, share);
      return Math.abs(count - 600 * share) / Math.sqrt(600 * share * (1 - share) || 1);
    });
    expect(Math.max(...scores)).toBeLessThan(3.5);
  });
});
