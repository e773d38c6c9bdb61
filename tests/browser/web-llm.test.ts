// The real MLCEngine, as far as it goes without a compiled model library.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { button, goTo, shows, usePage } from '../support/browser';
import { startHub } from '../support/hub';

const open = usePage();
const REPO = 'mlc-ai/Qwen3-0.6B-q4f32_1-MLC';
const BEFORE_INDEX = {
  [`${REPO}/mlc-chat-config.json`]: Buffer.from(JSON.stringify({ conv_template: { stop_token_ids: [0] } })),
  [`${REPO}/tokenizer.json`]: readFileSync('public/practice/tokenizer.json'),
};
const INDEX = JSON.stringify({ records: [{ dataPath: 'params_shard_0.bin' }] });
const EMPTY_MODULE = Buffer.from([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);

const rowsOf = (page) => page.getByRole('table', { name: 'WebLLM models' }).locator('tbody tr');
const storedAddresses = (page) =>
  page.evaluate(async () => {
    const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(stores.map((store) => store.keys()))).flat().map(({ url }) => url);
  });

/** GitHub serves an empty module for every library. */
async function openModelScreen(hub, stored = {}) {
  const requested = [];
  async function before(page) {
    page.on('dialog', (dialog) => dialog.accept());
    page.context().on('request', (request) => requested.push(request.url()));
    await page
      .context()
      .route('https://raw.githubusercontent.com/**', (route) =>
        route.fulfill({ body: EMPTY_MODULE, headers: { 'Access-Control-Allow-Origin': '*' } }),
      );
    await page.context().route('**/practice/**', (route) => route.abort());
  }
  const page = await open({ webgpu: true, stored: { 'hub.1': hub.address, ...stored }, before });
  await goTo(page, 'Model');
  await button(page, 'Show WebLLM’s models').waitFor();
  return { page, requested };
}

test("WebLLM is fetched only on request, runs the stored copies of a model's files, and its failure reaches the user", async () => {
  const hub = await startHub({ ...BEFORE_INDEX, [`${REPO}/tensor-cache.json`]: Buffer.from(INDEX) });
  const { page, requested } = await openModelScreen(hub);
  expect(requested.filter((url) => url.includes('web-llm'))).toEqual([]);

  await button(page, 'Show WebLLM’s models').click();
  const rows = rowsOf(page);
  await shows(rows.first(), 'DeepSeek-R1-Distill-Llama-8B-q4f32_1-MLC 6.1 GB');
  await button(rows.filter({ hasText: '0.6B' }), 'Download and use').click();
  await shows(page.getByRole('main'), /WebLLM could not load Qwen3-0\.6B.*a library that suits this GPU/);
  // A second request for either would be WebLLM's own, for bytes that the fingerprint does not cover.
  expect(requested.filter((url) => /binary-mlc-llm-libs.*Qwen3-0\.6B-q4f32_1.*\.wasm$/.test(url))).toHaveLength(1);
  expect(hub.requests.filter((path) => path === `/${REPO}/resolve/main/mlc-chat-config.json`)).toHaveLength(1);

  await button(rows.filter({ hasText: '1.7B' }), 'Download and use').click();
  await shows(page.getByRole('main'), /does not serve \/mlc-ai\/Qwen3-1\.7B/);
  hub.close();
});

test('a record whose index gives 404 is deleted, with no request', async () => {
  const hub = await startHub(BEFORE_INDEX);
  const record = { model: `${hub.address}/${REPO}`, model_id: 'my-model', model_lib: `${hub.address}/library.wasm` };
  const { page } = await openModelScreen(hub, { 'mlc-records.1': [record] });
  await button(page, 'Show WebLLM’s models').click();
  const row = rowsOf(page).filter({ hasText: 'my-model' });
  await button(row, 'Download and use').click();
  await shows(page.getByRole('main'), /does not serve .*tensor-cache\.json \(404\)/);
  expect(await storedAddresses(page)).not.toEqual([]);

  hub.requests = [];
  await button(row, 'Delete').click();
  await row.waitFor({ state: 'detached' });
  expect(await storedAddresses(page)).toEqual([]);
  expect(hub.requests).toEqual([]);
  hub.close();
});

test('a withdrawn model that is stored can be deleted, and not used', async () => {
  const hub = await startHub({});
  const { page } = await openModelScreen(hub);
  const folder = `${hub.address}/mlc-ai/DeepSeek-R1-Distill-Qwen-7B-q4f16_1-MLC/resolve/main/`;
  const files = [
    ['webllm/config', `${folder}mlc-chat-config.json`, '{}'],
    ['webllm/model', `${folder}tensor-cache.json`, INDEX],
    ['webllm/model', `${folder}params_shard_0.bin`, 'weights'],
  ];
  await page.evaluate(async (files) => {
    for (const [name, address, body] of files) await (await caches.open(name)).put(address, new Response(body));
  }, files);

  await button(page, 'Show WebLLM’s models').click();
  const row = rowsOf(page).filter({ hasText: 'Qwen-7B' });
  await shows(row, /No longer offered.*rotary/);
  expect(await row.getByRole('button').allInnerTexts()).toEqual(['Delete']);
  await button(row, 'Delete').click();
  await row.waitFor({ state: 'detached' });
  expect(await storedAddresses(page)).toEqual([]);
  hub.close();
});
