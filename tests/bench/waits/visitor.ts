// Drives the built page, and reads the length of its thread's tasks from Chromium's own trace.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { launchOptions } from '../../support/chromium';
import { ROOT } from '../../support/files';

const TASKS = ['disabled-by-default-devtools.timeline'];
const PROFILE = [...TASKS, 'devtools.timeline', 'v8.execute', 'disabled-by-default-v8.cpu_profiler'];
// Charts and long lists are finished after a wait is over, and their tasks count too.
const AFTERMATH_MILLISECONDS = 600;
const patience = Number(process.env.TEST_TIMEOUT) || 300_000;

function longestTask({ traceEvents }) {
  const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
  const pageThreads = new Set(traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf));
  const tasks = traceEvents.filter((event) => event.name === 'RunTask' && pageThreads.has(threadOf(event)));
  if (!tasks.some((task) => task.tdur > 0)) throw new Error('Chromium’s trace has no tasks of the page’s thread.');
  // By the clock, and by the processor time that the thread was given in it.
  const longest = (key) => tasks.reduce((most, task) => Math.max(most, (task[key] ?? 0) / 1000), 0);
  return { task: longest('dur'), busy: longest('tdur') };
}

/** The most that a page and its workers have held. They share a process, and each visit has a new one. */
async function peakMegabytes(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const peakOf = ({ id }) => /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))[1] * 1024;
  return Math.max(...processInfo.filter(({ type }) => type === 'renderer').map(peakOf)) / 1e6;
}

/** Runs in the page. Waits for an element that holds the text, and presses it if asked to. */
async function find({ selector, text = '', press, patience }) {
  const holdsText = ({ textContent }) => textContent.replaceAll(/\s+/g, ' ').includes(text);
  for (const deadline = Date.now() + patience; Date.now() < deadline;) {
    const found = [...document.querySelectorAll(selector)].find(holdsText);
    if (found) return void (press && setTimeout(() => found.click()));
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  throw new Error(`No ${selector} says "${text}".`);
}

/** Playwright's own locators run on the page's thread, where they would be the longest tasks. */
const plainActions = (page) => ({
  until: (selector, text) => page.evaluate(find, { selector, text, patience }),
  click: (text) => page.evaluate(find, { selector: 'button:enabled', text, press: true, patience }),
  async openFiles(paths, selector = 'header input[type=file]') {
    const session = await page.context().newCDPSession(page);
    const { result } = await session.send('Runtime.evaluate', { expression: `document.querySelector('${selector}')` });
    await session.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [paths].flat() });
  },
  fill: (text, value) =>
    page.evaluate(
      ([text, value]) => {
        const { control } = [...document.querySelectorAll('label')].find((each) => each.textContent.includes(text));
        control.value = value;
        for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
      },
      [text, value],
    ),
  frame: () => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))),
});

/** With `profiles`, each wait's trace is kept there, for the Performance panel of Chromium's developer tools. */
export async function startBrowser(profiles) {
  const server = await preview({ root: ROOT, logLevel: 'silent', preview: { port: 0 } });
  const browsers = await Promise.all([false, true].map((webgpu) => chromium.launch(launchOptions(webgpu))));

  async function visit(scene, record, { stored = {}, webgpu = false } = {}) {
    const browser = browsers[Number(webgpu)];
    const context = await browser.newContext({ serviceWorkers: 'block', viewport: { width: 1440, height: 900 } });
    const page = await context.newPage();
    page.on('pageerror', (error) => console.error(error));
    await page.addInitScript((values) => location.host && Object.assign(localStorage, values), stored);
    const actions = plainActions(page);

    async function wait(name, ...steps) {
      await page.waitForTimeout(AFTERMATH_MILLISECONDS);
      await browser.startTracing(page, { categories: profiles ? PROFILE : TASKS });
      const started = performance.now();
      for (const step of [...steps, actions.frame]) await step();
      const ms = performance.now() - started;
      await page.waitForTimeout(AFTERMATH_MILLISECONDS);
      const trace = await browser.stopTracing();
      record(name, { ms, ...longestTask(JSON.parse(trace)) });
      if (!profiles) return;
      mkdirSync(profiles, { recursive: true });
      writeFileSync(join(profiles, `${`${scene} ${name}`.replaceAll(/\W+/g, '-')}.json`), trace);
    }

    return {
      ...actions,
      page,
      wait,
      record,
      go: (hash = '') => page.goto(server.resolvedUrls.local[0] + hash, { waitUntil: 'commit' }),
    };
  }

  async function leave(record) {
    for (const browser of browsers.filter((each) => each.contexts().length > 0)) {
      if (process.platform === 'linux') record('peak memory', { MB: await peakMegabytes(browser) });
      await Promise.all(browser.contexts().map((context) => context.close()));
    }
  }

  return {
    visit,
    leave,
    close: () => Promise.all(browsers.map((browser) => browser.close())),
  };
}
