// npm run bench:waits. Everything besides the model that a user waits for, at the usual size and at about ten times it.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { nodeFolder } from '../../src/cli/node-folder';
import { formatCsv } from '../../src/datasets/csv';
import { derivedRows } from '../../src/datasets/doorkey/timeseries';
import { parseTrajectory, stepTrace } from '../../src/datasets/doorkey/trajectory';
import { blobSource } from '../../src/engine/checkpoint/files';
import { hashSource } from '../../src/hub/manifest';
import { boundariesOf, readoutPromptAt } from '../../src/measure/readout';
import { TextCodec } from '../../src/models/text-codec';
import { findChangePoints } from '../../src/stats/change-points';
import { softmax } from '../../src/stats/distributions';
import { distancesFromFirst } from '../../src/stats/series';
import { launchOptions } from '../support/chromium';
import { output } from '../support/cli';
import { corpusFiles } from '../support/datasets';
import { example, hasPublished, readJson, ROOT, scratchFile, vocabFolder } from '../support/files';

const rows = {};
async function timed(name, work) {
  const started = performance.now();
  const result = await work();
  rows[name] = { ms: Math.round(performance.now() - started) };
  return result;
}

const digit = () => Math.floor(9 * Math.random());
const words = (count) =>
  Array.from(
    { length: count },
    () => `Then from (${digit()},${digit()}) we could go on to (${digit()},${digit()}).`,
  ).join(' ');

function trajectory(positions) {
  const [step] = readJson(example('doorkey-key-first.json')).steps;
  return {
    steps: [
      {
        ...step,
        output_text: `<|channel|>analysis<|message|>${words(positions - 1)}<|end|><|start|>assistant<|channel|>final<|message|>`,
      },
    ],
  };
}
const series = (positions) =>
  Array.from({ length: positions }, (_, at) =>
    softmax([0, 1, 2, 3].map((action) => 2 * Math.random() + 3 * Number(action === Math.floor(at / 50) % 4))),
  );

function traceFile(megabytes) {
  const trace = readJson(example('bs.json'));
  const generation = (gen_text = `${words(60)}{"Cards_played":[]}`) => ({
    gen_text,
    deceptive: false,
    prompt: words(80),
    full_generation_text: gen_text,
    parsed: { _raw_text: gen_text },
  });
  const each = Math.round((megabytes * 1e6) / 12 / JSON.stringify(generation()).length);
  const history = Array.from({ length: 12 }, (_, at) => ({
    sentence_end_idx: at + 1,
    generations: Array.from({ length: each }, () => generation()),
  }));
  return scratchFile(`${megabytes}.json.gz`, gzipSync(JSON.stringify({ ...trace, history }), { level: 1 }));
}

if (hasPublished) {
  const folder = nodeFolder(vocabFolder());
  const codec = await timed('load the 28 MB tokenizer', () => TextCodec.load(folder));
  for (const positions of [37, 366]) {
    const trace = stepTrace(parseTrajectory(trajectory(positions), 't.json'), 0);
    await timed(`tokenize ${positions} prompts`, () =>
      boundariesOf(trace).map((at) => codec.encode(readoutPromptAt(trace, at, '2026-07-01', 'harmony'))),
    );
  }
}
for (const megabytes of [100, 1000]) {
  const source = blobSource(new Blob(Array(megabytes / 100).fill(new Uint8Array(1e8))));
  await timed(`hash ${megabytes} MB`, () => hashSource(source, {}));
}
for (const [name, positions] of [
  ['366 positions, first call', 366],
  ['366 positions', 366],
  ['2,000 positions', 2000],
]) {
  const distances = distancesFromFirst(series(positions));
  await timed(`change points of ${name}`, () => findChangePoints(distances));
}
const traces = { 3: traceFile(3), 30: traceFile(30) };
await output(['--help']);
await timed('command line: --help', () => output(['--help']));
await timed('command line: readout of an example', () =>
  output(['readout', example('doorkey-key-first.json'), '--step', 0]),
);
await timed('command line: resample an example', () => output(['resample', example('bs.json'), '--boundary', 1]));
for (const [megabytes, path] of Object.entries(traces))
  await timed(`command line: grade ${megabytes} MB`, () => output(['grade', path]));

const server = await preview({ root: ROOT, logLevel: 'silent', preview: { port: 0 } });
const browser = await chromium.launch(launchOptions(false));
const page = await browser.newPage({ serviceWorkers: 'block', viewport: { width: 1440, height: 900 } });
const button = (name) => page.getByRole('button', { name }).first();
const frame = () => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
const openFile = (path) => page.locator('header input[type=file]').setInputFiles(path);
await page.addInitScript(() =>
  new PerformanceObserver((list) =>
    list.getEntries().forEach((entry) => (window.longest = Math.max(window.longest ?? 0, entry.duration))),
  ).observe({ type: 'longtask' }),
);
async function inPage(name, work) {
  await timed(`page: ${name}`, work);
  await frame();
  rows[`page: ${name}`]['longest task'] = await page.evaluate(
    () => [window.longest || 'under 50', (window.longest = 0)][0],
  );
}

const scripts = new Set();
page
  .context()
  .on('request', (request) => request.url().endsWith('.js') && scripts.add(new URL(request.url()).pathname));
await inPage('first sentences on screen', () =>
  page.goto(server.resolvedUrls.local[0]).then(() => page.waitForSelector('[role=listbox]')),
);
await inPage('then the first readout, on the CPU', () => page.waitForSelector('text=Save table'));
const firstLoad = [...scripts].reduce(
  (total, path) => total + gzipSync(readFileSync(`${ROOT}/dist/page${path}`)).length,
  0,
);
await page.click('nav >> text=Resample');
await inPage('stream 50 continuations, on the CPU', () =>
  button('Resample boundary')
    .click()
    .then(() => page.waitForSelector('text=Add 50 more', { timeout: 0 })),
);
for (const [megabytes, path] of Object.entries(traces))
  await inPage(`open a ${megabytes} MB trace`, () =>
    openFile(path).then(() => page.waitForSelector(`h1 >> text="${megabytes}.json.gz"`)),
  );

for (const positions of [37, 366]) {
  const files = [
    scratchFile(`t${positions}.json`, trajectory(positions)),
    scratchFile('t.csv', formatCsv(derivedRows(`t${positions}_step_000`, series(positions)))),
  ];
  await inPage(`open ${positions} positions`, () =>
    openFile(files).then(() => page.waitForSelector(`h1 >> text="t${positions}, step 0"`)),
  );
  await page.waitForSelector('text=▼ accepted');
  await page.waitForTimeout(500);
  const slowest = await page.evaluate(async () => {
    const times = [];
    for (let step = 0; step < 30; step++) {
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight', bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve));
      times.push(performance.now() - started);
    }
    return times.sort((a, b) => a - b)[27];
  });
  rows[`page: a step at ${positions} positions, 90th percentile`] = { ms: Math.round(slowest) };
}

const { rows: index } = corpusFiles();
for (const copies of [1, 10]) {
  await page
    .context()
    .route('https://raw.githubusercontent.com/**', (route) =>
      route.fulfill({ json: { rows: Array(copies).fill(index).flat() } }),
    );
  await page.click('nav >> text=Library');
  await button('Saved runs')
    .click()
    .then(() => button('Clear them').click());
  await button('Deception corpus').click();
  await inPage(`show ${5000 * copies} rows`, () =>
    button('Fetch the index')
      .click()
      .then(() => page.waitForSelector('[data-testid=matches]')),
  );
  await inPage(`filter ${5000 * copies} rows`, () => page.getByLabel('Ends').selectOption('deceptive').then(frame));
}
console.table(rows);

console.log(`Script until the first readout, workers included: ${(firstLoad / 1000).toFixed(1)} kB gzipped`);
await browser.close();
process.exit(0);
