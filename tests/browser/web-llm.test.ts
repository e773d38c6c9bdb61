// The real MLCEngine, as far as it goes without a compiled model library.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { button, goTo, shows, usePage } from '../support/browser';
import { startHub } from '../support/hub';

const open = usePage();
const REPO = 'mlc-ai/Qwen3-0.6B-q4f32_1-MLC';

test("WebLLM is fetched only on request, asks for the model's files, and its failure reaches the user", async () => {
  const hub = await startHub({
    [`${REPO}/mlc-chat-config.json`]: Buffer.from(
      JSON.stringify({ conv_template: { stop_token_ids: [0] }, tokenizer_files: ['tokenizer.json'] }),
    ),
    [`${REPO}/tokenizer.json`]: readFileSync('public/practice/tokenizer.json'),
  });
  const requested = [];
  async function before(page) {
    page.context().on('request', (request) => requested.push(request.url()));
    await page
      .context()
      .route('https://raw.githubusercontent.com/**', (route) =>
        route.fulfill({ status: 404, headers: { 'Access-Control-Allow-Origin': '*' } }),
      );
    await page.context().route('**/practice/**', (route) => route.abort());
  }
  const page = await open({ webgpu: true, stored: { 'hub.1': hub.address }, before });
  await goTo(page, 'Model');
  await button(page, 'Show WebLLM’s models').waitFor();
  expect(requested.filter((url) => url.includes('web-llm'))).toEqual([]);

  await button(page, 'Show WebLLM’s models').click();
  const rows = page.getByRole('table', { name: 'WebLLM models' }).locator('tbody tr');
  await shows(rows.first(), 'DeepSeek-R1-Distill-Qwen-7B-q4f32_1-MLC 5.9 GB');
  await rows.filter({ hasText: '0.6B' }).getByRole('button', { name: 'Download and use' }).click();
  await shows(page.getByRole('main'), /WebLLM could not load Qwen3-0\.6B.*raw\.githubusercontent\.com/);
  expect(requested.some((url) => /binary-mlc-llm-libs.*Qwen3-0\.6B-q4f32_1.*\.wasm$/.test(url))).toBe(true);
  expect(hub.requests.filter((path) => path === `/${REPO}/resolve/main/mlc-chat-config.json`)).toHaveLength(2);

  await rows.filter({ hasText: '1.7B' }).getByRole('button', { name: 'Download and use' }).click();
  await shows(page.getByRole('main'), /does not serve \/mlc-ai\/Qwen3-1\.7B/);
  hub.close();
});
