// The practice model, with a large file beside it, stands in for gpt-oss-20b on a local Hub.
import { cpSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { PIECE_BYTES } from '../../src/hub/download';
import { button, goTo, idle, pick, shows, textOf, usePage } from '../support/browser';
import { cpuEngine, logitsOf } from '../support/engine';
import { chatFolder, checkpointFolder, readJson, scratchFolder } from '../support/files';
import { COMMIT, filesOf, standIn, startHub } from '../support/hub';

const open = usePage();
const folder = scratchFolder();
const LARGE = 'large.bin';
const OTHER_MODELS = {
  ...filesOf('Qwen/Qwen3-0.6B', chatFolder()),
  ...filesOf('lab/gated', chatFolder({ seed: 2 })),
  'lab/gemma/config.json': Buffer.from('{"model_type": "gemma3"}'),
};
let hub, manifest;

beforeAll(async () => {
  cpSync('public/practice', folder, { recursive: true });
  writeFileSync(
    join(folder, LARGE),
    Buffer.alloc(2.1 * PIECE_BYTES - ((2.1 * PIECE_BYTES) % 1), 'a pattern of no round length'),
  );
  const [ids, candidates] = [[5, 9, 200, 31], [...Array(readJson('public/practice/config.json').vocab_size).keys()]];
  const [logits] = await logitsOf(await cpuEngine(folder), { sequences: [ids], candidates });
  const top = candidates.toSorted((a, b) => logits[b] - logits[a]).slice(0, 8);
  const model = standIn(folder, [
    { name: 'short', ids, rows: [{ position: 3, ids: top, logits: top.map((id) => logits[id]) }] },
  ]);
  [hub, manifest] = [await startHub({ ...model.files, ...OTHER_MODELS }), model.manifest];
  hub.gated = { 'lab/gated': 'hf_secret' };
});
beforeEach(() => void Object.assign(hub, { fault: undefined, limited: 0, served: [], commit: COMMIT }));
afterAll(() => hub.close());

/** The practice model is kept from loading, as compiling its kernels would only slow these tests. */
function modelScreen({ pinned = manifest, before = undefined, ...options } = {}) {
  return open({
    webgpu: true,
    hash: '#/model',
    stored: { 'hub.1': hub.address },
    ...options,
    async before(page) {
      await page.route('**/gpt-oss-20b.json', (route) => route.fulfill({ json: pinned }));
      await page.context().route('**/practice/**', (route) => route.abort());
      await before?.(page);
    },
  });
}

const main = (page) => page.getByRole('main');
const row = (page, name = manifest.repo) => page.getByRole('listitem', { name });
const start = (page, name) => button(row(page, name), /^(Download|Resume)$/).click();
const complete = (page) => shows(main(page), 'Downloaded and checked');
const once =
  (answer, when = ({ name, start }) => name === LARGE && start > 0) =>
  (served, response) =>
    when(served) && !(hub.fault = undefined) && (answer(response), true);
const largePieces = () =>
  hub.served
    .filter(({ name }) => name === LARGE)
    .map(({ start }) => start / PIECE_BYTES)
    .sort();

test('the model is forecast, downloaded, checked and used; a lost device is survived; a second tab is told; it is deleted', async () => {
  const page = await modelScreen({ permissions: ['clipboard-read', 'clipboard-write'] });
  await shows(main(page), /WebGPU adapter: \w/);
  await shows(row(page), /7\d MB.* It streams from disk/);
  await page.getByLabel('Your machine').selectOption('21000');
  await shows(row(page), 'It fits on the GPU');
  await start(page);
  await button(row(page), 'Use').click();
  await shows(main(page), /In use: openai\/gpt-oss-20b.*Self-check passed.*published/);
  await page.getByText('Its figures').click();
  await shows(main(page), /short 1 of 1 0\.000/);

  const second = await modelScreen({ context: page.context() });
  await shows(second.getByRole('complementary'), /Another Juncture tab has this model.*the practice model is in use/);
  await second.close();

  await page
    .workers()
    .find((worker) => worker.url().includes('/model-'))
    .evaluate(() => {
      const { createCommandEncoder } = GPUDevice.prototype;
      GPUDevice.prototype.createCommandEncoder = function () {
        GPUDevice.prototype.createCommandEncoder = createCommandEncoder;
        this.destroy();
        return createCommandEncoder.call(this);
      };
    });
  await button(page, 'Measure speed').click();
  await shows(page.getByRole('complementary'), 'The GPU was reset. The model is reloaded and the job goes on');
  await page.getByTestId('speed').waitFor();
  await button(page, 'Copy a report').click();
  await page.getByText('The report is copied').waitFor();
  expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText()))).toMatchObject({
    selfCheck: { prompts: [{ passed: true }] },
    speed: {},
  });

  page.on('dialog', (dialog) => dialog.accept());
  await button(row(page), 'Delete').click();
  await button(row(page), 'Download').waitFor();
});

test('several models are stored, one behind a token; the last used loads again without the Hub; each can be deleted', async () => {
  const page = await modelScreen({ webgpu: false });
  async function lookUp(name) {
    await page.getByLabel('repository on the Hub').fill(name);
    await button(page, 'Look it up').click();
  }
  await lookUp('lab/gemma');
  await shows(main(page), /lab\/gemma cannot be used.*gemma3 model/);
  await lookUp(' https://huggingface.co/lab/gated/tree/main ');
  await shows(main(page), 'This repository is gated');
  await page.getByLabel('Access token').fill('hf_secret');
  await button(page, 'Try with this token').click();
  await start(page, 'lab/gated');
  await button(row(page, 'lab/gated'), 'Use').click();
  await shows(main(page), 'In use: lab/gated');

  // Another model arrives while that one is in use.
  await start(page, 'Qwen/Qwen3-0.6B');
  await shows(row(page, 'Qwen/Qwen3-0.6B'), 'Downloaded and checked');
  expect(hub.tokensSeen.filter((path) => !path.includes('lab/gated'))).toEqual([]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('hf_secret');

  Object.assign(hub, { commit: 'b'.repeat(40), requests: [] });
  await page.reload();
  await shows(main(page), `In use: lab/gated Revision ${COMMIT}`);
  await button(row(page, 'Qwen/Qwen3-0.6B'), 'Use').click();
  await shows(main(page), `In use: Qwen/Qwen3-0.6B Revision ${COMMIT}`);
  expect(hub.requests).toEqual([]);

  page.on('dialog', (dialog) => dialog.accept());
  await button(row(page, 'Qwen/Qwen3-0.6B'), 'Delete').click();
  await button(row(page, 'Qwen/Qwen3-0.6B'), 'Download').waitFor();
  await lookUp('Qwen/Qwen3-0.6B');
  await shows(main(page), 'is in the list above');
  hub.commit = 'c'.repeat(40);
  await start(page, 'Qwen/Qwen3-0.6B');
  await button(row(page, 'Qwen/Qwen3-0.6B'), 'Use').click();
  await shows(main(page), `Revision ${hub.commit}`);
  await button(row(page, 'Qwen/Qwen3-0.6B'), 'Delete').click();
  await button(row(page, 'Qwen/Qwen3-0.6B'), 'Download').waitFor();
  await page.reload();
  await button(row(page, 'lab/gated'), 'Delete').click();
  await row(page, 'lab/gated').waitFor({ state: 'detached' });
  expect(await textOf(page.getByRole('complementary'))).not.toContain('last model used');
});

test('a download from before the chat template was fetched with it is whole, and loads', async () => {
  const isTemplate = ({ path }) => path === 'chat_template.jinja';
  const before = await modelScreen({
    webgpu: false,
    pinned: { ...manifest, files: manifest.files.filter((file) => !isTemplate(file)) },
  });
  await start(before);
  await complete(before);
  const files = manifest.files.map((file) => ({ ...file, optional: isTemplate(file) }));
  const page = await modelScreen({ context: before.context(), pinned: { ...manifest, files } });
  await button(row(page), 'Use').click();
  await shows(main(page), /In use: openai\/gpt-oss-20b.*Self-check passed/);
});

test('a pause and a reload in mid-download fetch no finished range again', async () => {
  hub.fault = ({ name, start }) => name === LARGE && start === PIECE_BYTES;
  const page = await modelScreen();
  await start(page);
  await shows(page.getByTestId('download'), /^38 MB of/);
  await button(page, 'Pause').click();
  await start(page);
  await page.getByTestId('download').waitFor();
  await page.reload();
  await shows(page.getByTestId('stored'), /^38 MB of 7\d MB have arrived/);
  hub.fault = undefined;
  await start(page);
  await complete(page);
  expect(largePieces()).toEqual([0, 1, 2]);
});

test.each([
  ['is limiting requests (429). Trying again in 2 s', () => (hub.limited = 4)],
  ['The download link expired', () => (hub.fault = once((response) => response.writeHead(403).end()))],
  [
    'failed or was lost',
    () =>
      (hub.fault = once((response) =>
        response.writeHead(206).write('some', () => setTimeout(() => response.destroy(), 50)),
      )),
  ],
  ['The download was cut short', () => (hub.fault = once((response) => response.writeHead(206).end('some')))],
])('a passing fault is named and waited out: %s', async (message, arrange) => {
  const page = await modelScreen();
  arrange();
  await start(page);
  await shows(main(page), message);
  await complete(page);
});

test.each([
  ['ignores Range requests', (response) => response.writeHead(200).end('the whole file')],
  [
    'has a different or cut large.bin',
    (response) => response.writeHead(206, { 'Content-Range': 'bytes 0-3/4' }).end('tiny'),
  ],
  ['large.bin arrived corrupt', (response) => response.writeHead(206).end(Buffer.alloc(PIECE_BYTES))],
])('a lasting fault stops with its cause, and the download can be resumed: %s', async (message, answer) => {
  const page = await modelScreen();
  hub.fault = once(answer);
  await start(page);
  await shows(main(page), message);
  expect(await button(row(page), 'Use').count()).toBe(0);
  await start(page);
  await complete(page);
});

test('a full disk is named, and the download goes on once there is room', async () => {
  const page = await modelScreen();
  const [session, { origin }] = [await page.context().newCDPSession(page), new URL(page.url())];
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 5e6 });
  await start(page);
  await shows(main(page), 'The disk is full');
  await session.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1e9 });
  await start(page);
  await complete(page);
});

test('a window that cannot store files, and a browser without WebGPU, are told so before any download', async () => {
  const refuse = "navigator.storage.getDirectory = () => Promise.reject(new DOMException('', 'SecurityError'));";
  const before = (page) =>
    page
      .context()
      .route('**/assets/download-*.js', async (route) =>
        route.fulfill({ contentType: 'text/javascript', body: refuse + (await (await route.fetch()).text()) }),
      );
  await shows(main(await modelScreen({ before })), 'usual for a private window');
  const plain = await modelScreen({ webgpu: false, pinned: readJson('public/gpt-oss-20b.json') });
  await shows(main(plain), /offers no WebGPU adapter.*cannot run here without WebGPU/);
  expect(await button(row(plain), 'Download').isDisabled()).toBe(true);
});

test('a Hugging Face cache is identified by its blobs, a device that fails the self-check is marked, and a wrong folder is refused', async () => {
  const cache = join(scratchFolder(), 'models--openai--gpt-oss-20b');
  mkdirSync(join(cache, 'blobs'), { recursive: true });
  const blobOf = ({ size, sha256 }) => join(cache, 'blobs', size > 1e6 ? sha256 : sha256.slice(24));
  for (const file of manifest.files) cpSync(join(folder, file.path), blobOf(file));
  const pinned = structuredClone(manifest);
  pinned.selfCheck.prompts[0].rows[0].logits = pinned.selfCheck.prompts[0].rows[0].logits.map((logit) => logit + 0.3);

  const page = await modelScreen({ pinned, webgpu: false });
  await pick(page, 'Choose a checkpoint folder…', cache);
  await shows(main(page), /In use: openai\/gpt-oss-20b.*Self-check failed/);
  await goTo(page, 'Readout');
  await button(page, 'Measure every boundary').click();
  await shows(page.getByTestId('origin'), 'FAILED ITS SELF-CHECK');
  await idle(page);

  await goTo(page, 'Model');
  truncateSync(blobOf(manifest.files.find(({ path }) => path === LARGE)), 100);
  await pick(page, 'Choose a checkpoint folder…', cache);
  await shows(main(page), 'lacks large.bin');
  await pick(page, 'Choose a checkpoint folder…', checkpointFolder('tiny', { model_type: 'gemma3' }));
  await shows(main(page), 'this is a gemma3 model');
});
