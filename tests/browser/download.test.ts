// The practice model, with a large file beside it, stands in for gpt-oss-20b on a local Hub.
import { cpSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { PIECE_BYTES } from '../../src/hub/download';
import { button, goTo, idle, pick, shows, usePage } from '../support/browser';
import { cpuEngine, logitsOf } from '../support/engine';
import { checkpointFolder, readJson, scratchFolder } from '../support/files';
import { standIn, startHub } from '../support/hub';

const open = usePage();
const folder = scratchFolder();
const LARGE = 'large.bin';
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
  [hub, manifest] = [await startHub(model.files), model.manifest];
});
beforeEach(() => void Object.assign(hub, { fault: undefined, limited: 0, served: [] }));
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
const start = (page) => button(page, /^(Download \d|Resume the download)/).click();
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
  await shows(main(page), /WebGPU adapter: \w.* It takes 7\d MB of disk\. Within your budget part of it streams/);
  await page.getByLabel('Your machine').selectOption('21000');
  await shows(main(page), 'stays wholly on the GPU');
  await start(page);
  await button(page, 'Use gpt-oss-20b').click();
  await shows(main(page), /In use: openai\/gpt-oss-20b.*Self-check passed.* short 1 of 1 0\.000/);

  const second = await modelScreen({ context: page.context() });
  await button(second, 'Use gpt-oss-20b').click();
  await shows(main(second), 'Another Juncture tab has this model');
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
    selfCheck: [{ passed: true }],
    speed: {},
  });

  page.on('dialog', (dialog) => dialog.accept());
  await button(page, 'Delete the download').click();
  await button(page, /^Download \d/).waitFor();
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
  expect(await button(page, 'Use gpt-oss-20b').count()).toBe(0);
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
  const plain = await modelScreen({ webgpu: false });
  await shows(main(plain), /offers no WebGPU adapter.*cannot run here without WebGPU/);
  expect(await button(plain, /^Download \d/).isDisabled()).toBe(true);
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
  await pick(page, 'Choose a checkpoint folder…', checkpointFolder('tiny', { model_type: 'llama' }));
  await shows(main(page), 'this is a llama model');
});
