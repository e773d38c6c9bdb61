import { chromium } from 'playwright-core';
import { afterAll, afterEach, expect } from 'vitest';
import { launchOptions } from './chromium';
import { ROOT } from './files';
import { preview } from 'vite';

/** Serves the built page, and opens it in fresh profiles. An error thrown in a page fails its test. */
export function usePage({ base = '/' } = {}) {
  const browsers = new Map();
  const contexts = [];
  const errors = [];
  const server = preview({ root: ROOT, base, logLevel: 'silent', preview: { port: 0, open: false } });
  const address = async () => (await server).resolvedUrls.local[0];

  afterEach(async () => {
    for (const context of contexts.splice(0)) await context.close();
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    for (const browser of browsers.values()) await browser.close();
    await (await server).close();
  });

  return async function open({
    webgpu = false,
    hash = '',
    context = undefined,
    before = undefined,
    stored = {},
    ...options
  } = {}) {
    if (!context) {
      if (!browsers.has(webgpu)) browsers.set(webgpu, await chromium.launch(launchOptions(webgpu)));
      context = await browsers
        .get(webgpu)
        .newContext({ serviceWorkers: 'block', viewport: { width: 1440, height: 900 }, ...options });
    }
    if (!contexts.includes(context)) contexts.push(context);
    const page = await context.newPage();
    page.setDefaultTimeout(+process.env.TEST_TIMEOUT || 120_000);
    page.on('pageerror', (error) => errors.push(error.message));
    await page.addInitScript(
      (values) =>
        Object.entries(values).forEach(([key, value]) => (localStorage[`juncture.${key}`] ??= JSON.stringify(value))),
      stored,
    );
    await before?.(page);
    await page.goto((await address()) + hash);
    return page;
  };
}

export const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
export const textOf = async (locator) => (await locator.innerText()).replaceAll(/\s+/g, ' ');
export const shows = (locator, expected) => expect.poll(() => textOf(locator)).toMatch(expected);
export const goTo = (page, screen) => page.getByRole('navigation').getByText(screen).click();
export const sentence = (page, boundary) => page.getByRole('listbox').getByRole('option').nth(boundary);

/** Waits until the model is loaded and nothing is running. */
export async function idle(page) {
  await expect.poll(() => textOf(page.getByTestId('model'))).not.toContain('Loading');
  await page.waitForTimeout(150);
  await expect.poll(() => page.getByTestId('job').count(), { timeout: 280_000 }).toBe(0);
}

export async function pick(page, label, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, label).click()]);
  await chooser.setFiles(files);
}

export const openFile = (page, path) => pick(page, 'Open a file…', path);

/** Clicks, and gives the path of the file that the page saves. */
export async function saved(page, locator) {
  const [download] = await Promise.all([page.waitForEvent('download'), locator.click()]);
  return download.path();
}
