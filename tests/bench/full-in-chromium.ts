// npm run bench:chromium. Takes the `full` synthetic checkpoint through the page: download, hash check, streaming within
// 2,000 MB, and the self-check against the reference logits. Needs Linux, for the memory figures, and 28 GB of disk.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { launchOptions } from '../support/chromium';
import { checkpointFolder, referenceCase, ROOT, scratchFolder } from '../support/files';
import { standIn, startHub } from '../support/hub';

const folder = checkpointFolder('full');
// The page wants a tokenizer, which the self-check does not use.
cpSync(join(ROOT, 'public/practice/tokenizer.json'), join(folder, 'tokenizer.json'), { force: false });
const [{ candidates, sequences }, { logits }] = [referenceCase('full.request'), referenceCase('full.expected')];
const prompts = sequences.map((ids, at) => ({
  name: `${ids.length} tokens`,
  ids,
  rows: [{ position: ids.length - 1, ids: candidates, logits: logits[at] }],
}));
const { manifest, files } = standIn(folder, prompts, (path) =>
  execFileSync('openssl', ['sha256', '-r', path], { encoding: 'utf8' }).slice(0, 64),
);
const [hub, server, profile] = [
  await startHub(files),
  await preview({ root: ROOT, logLevel: 'silent', preview: { port: 0 } }),
  scratchFolder(),
];

const options = launchOptions();
const context = await chromium.launchPersistentContext(profile, {
  ...options,
  args: [...options.args, ...process.argv.slice(2)],
  serviceWorkers: 'block',
});
const page = await context.newPage();
page.setDefaultTimeout(0);
await page.route('**/gpt-oss-20b.json', (route) => route.fulfill({ json: manifest }));
await page.addInitScript(
  (address) => Object.assign(localStorage, { 'juncture.hub.1': JSON.stringify(address), 'juncture.budget.1': 2000 }),
  hub.address,
);
await page.goto(`${server.resolvedUrls.local[0]}#/model`);

const session = await context.browser().newBrowserCDPSession();
let peakKilobytes = 0;
const watching = setInterval(async () => {
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const proportionalSize = ({ id }) => Number(/Pss:\s+(\d+)/.exec(readFileSync(`/proc/${id}/smaps_rollup`, 'utf8'))[1]);
  peakKilobytes = Math.max(
    peakKilobytes,
    processInfo.map(proportionalSize).reduce((a, b) => a + b),
  );
}, 2000);

async function stage(name, work) {
  const started = performance.now();
  await work();
  console.log(
    `${name}: ${Math.round((performance.now() - started) / 1000)} s; all of Chromium so far at most ${Math.round((peakKilobytes * 1024) / 1e6)} MB`,
  );
}
const row = page.getByRole('listitem', { name: manifest.repo });
await stage('download and hash', () =>
  row
    .getByRole('button', { name: 'Download' })
    .click()
    .then(() => row.getByRole('button', { name: 'Use', exact: true }).waitFor()),
);

const worker = page.workers().find((candidate) => candidate.url().includes('/model-'));
await worker.evaluate(() => {
  const [{ createBuffer }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype];
  let bytes = 0;
  GPUDevice.prototype.createBuffer = function (wanted) {
    self.peak = Math.max(self.peak ?? 0, (bytes += wanted.size));
    return createBuffer.call(this, wanted);
  };
  GPUBuffer.prototype.destroy = function () {
    bytes -= this.size;
    destroy.call(this);
  };
});
await stage('load and self-check', () =>
  row
    .getByRole('button', { name: 'Use', exact: true })
    .click()
    .then(() => page.getByRole('heading', { name: `In use: ${manifest.repo}` }).waitFor()),
);
console.log(
  await page.getByTestId('model').innerText(),
  `\nGPU buffers at most ${Math.round((await worker.evaluate(() => self.peak)) / 1e6)} MB`,
);
// The reference has no top tokens, so only the differences mean anything.
console.log(await page.getByRole('main').locator('section').first().textContent());

clearInterval(watching);
await context.close();
rmSync(profile, { recursive: true });
process.exit(0);
