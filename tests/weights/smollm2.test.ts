// Real trained weights, fetched from the Hub by name. tests/reference/smollm2_reference.py made the expected values.
import { readFileSync } from 'node:fs';
import { csvParse } from 'd3-dsv';
import { describe, expect, test } from 'vitest';
import { nodeFolder } from '../../src/cli/node-folder';
import { EngineModel } from '../../src/models/engine-model';
import { button, goTo, idle, openFile, saved, sentence, shows, usePage } from '../support/browser';
import { jsonOutput, output } from '../support/cli';
import { collect, gpuEngine } from '../support/engine';
import { example, readJson, referenceCase, scratchFile } from '../support/files';
import { filesOf, startHub } from '../support/hub';
import { SMOLLM2, SMOLLM2_NAME, smolLm2Folder } from '../support/smollm2';

const open = usePage();
const folder = await smolLm2Folder();
const expected = new Float32Array(new Uint8Array(readFileSync('tests/reference/cases/smollm2.logits.f32')).buffer);
const VOCABULARY = 49152;

describe.each([
  ['resident', 2000],
  ['streamed', 220],
])('%s', (name, megabytes) => {
  test('every logit is within 0.002 of Transformers, up to 2,000 tokens', async () => {
    const engine = await gpuEngine(folder, { budget: megabytes * 1e6 });
    expect(engine.runner.workspace.plan.resident).toBe(name === 'resident');
    const sequences = SMOLLM2.lengths.map((length) => SMOLLM2.tokens.slice(0, length));
    const candidates = [...Array(VOCABULARY).keys()];
    const scores = await collect(engine.score({ sequences, candidates, topTokens: 1, keepLogits: true }));
    engine.dispose();
    // A readout's logits and the sampler's come from the head by different routes.
    const largest = scores.flatMap(({ index, logits, vocabulary }) =>
      [logits, [...vocabulary.logits]].map((row) =>
        Math.max(...row.map((logit, token) => Math.abs(logit - expected[index * VOCABULARY + token]))),
      ),
    );
    console.log(`${name}: largest difference ${Math.max(...largest).toFixed(6)}`);
    expect(largest).toHaveLength(2 * sequences.length);
    expect(Math.max(...largest)).toBeLessThan(0.002);
  });

  test("the command line, given the repository's name, draws Transformers' 64 greedy tokens", async () => {
    const settings = { n: 1, max_tokens: 64, temperature: 0, top_p: 1, repetition_penalty: 1 };
    const request = scratchFile('request.json', { prefix: SMOLLM2.prefix, ...settings });
    const { continuations, stats } = await jsonOutput([
      'sample',
      request,
      '--model',
      SMOLLM2_NAME,
      '--gpu-memory',
      megabytes,
    ]);
    expect(continuations).toEqual([SMOLLM2.greedy]);
    expect(stats).not.toHaveProperty('self_check');
  });
});

test("prompt ids are those of Transformers' apply_chat_template", async () => {
  const model = await EngineModel.load(nodeFolder(folder), {}, { gpu: undefined, budget: 0 });
  const ids = referenceCase('conversations').map((conversation) =>
    model.codec.encode(model.format.turns(conversation)),
  );
  expect(ids).toEqual(referenceCase('smollm2.prompts'));
});

async function finishLongJob(page) {
  const start = page.getByRole('dialog').locator('.primary');
  await expect
    .poll(async () => (await start.count()) + (await page.getByText(/^(Reading out|Resampling)/).count()))
    .toBe(1);
  if (await start.count()) await start.click();
  await idle(page);
}

test('in Chromium it is downloaded and checked, reads out a DoorKey trace and resamples a deception trace', async () => {
  const hub = await startHub(filesOf(SMOLLM2.repo, folder));
  const page = await open({ webgpu: true, hash: '#/model', stored: { 'hub.1': hub.address } });
  await page.getByLabel('repository on the Hub').fill(SMOLLM2.repo);
  await button(page, 'Look it up').click();
  const row = page.getByRole('listitem', { name: SMOLLM2.repo });
  await shows(row, /271 MB.*It fits on the GPU/);
  await button(row, 'Download').click();
  await button(row, 'Use').click();
  await shows(
    page.getByRole('main'),
    /In use: HuggingFaceTB.*Self-check passed\. This device reproduces the plain forward pass on the CPU\./,
  );
  hub.close();

  // Three sentences, as the software adapter takes a tenth of a second a token.
  const trajectory = readJson(example('doorkey-key-first.json'));
  const [step] = trajectory.steps;
  step.output_text = step.output_text.replace(/^((?:.*?\. ){2}.*?\.).*?(?=<\|end\|>)/s, '$1');
  const file = scratchFile('short.json', { ...trajectory, steps: [step] });
  await openFile(page, file);
  await page.getByRole('heading', { name: /short/ }).waitFor();
  await button(page, 'Measure every boundary').click();
  await finishLongJob(page);
  const inPage = csvParse(readFileSync(await saved(page, button(page, 'Save table')), 'utf8'));
  const stdout = await output(['readout', file, '--step', step.step_id, '--model', SMOLLM2_NAME]);
  expect(inPage).toHaveLength(4);
  for (const [at, { prob_up }] of csvParse(stdout).entries()) expect(+inPage[at].prob_up).toBeCloseTo(+prob_up, 3);

  await goTo(page, 'Resample');
  await sentence(page, 8).click();
  await button(page, 'Settings').click();
  await page.getByLabel('New tokens, at most').fill('12');
  await page.getByRole('spinbutton', { name: 'Continuations' }).fill('4');
  await button(page, 'Resample boundary 8').click();
  await finishLongJob(page);
  await button(page, 'Continuations').click();
  await expect.poll(() => page.getByRole('list', { name: 'Continuations' }).getByRole('listitem').count()).toBe(4);

  await page.reload();
  await shows(page.getByTestId('model'), SMOLLM2.repo);
  await shows(page.getByRole('main'), /(1 probe|Measured on \S+) by HuggingFaceTB.*at most 12 tokens/);
});
