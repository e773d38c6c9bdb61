import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { csvParseRows } from 'd3-dsv';
import { expect, test } from 'vitest';
import { button, goTo, openFile, saved, sentence, shows, usePage } from '../support/browser';
import { publishedTrace } from '../support/datasets';
import { scratchFile } from '../support/files';

const open = usePage({ base: '/some/sub-path/' });

test('from a sub-path the page works, asks no other site, and works offline after one visit', async () => {
  const requested = [];
  const page = await open({
    serviceWorkers: 'allow',
    before: (fresh) => fresh.context().on('request', (request) => requested.push(request.url())),
  });
  await button(page, 'Save table').waitFor();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  expect(requested.filter((url) => !url.startsWith(page.url().split('#')[0]))).toEqual([]);
  expect(requested.filter((url) => url.includes('web-llm'))).toEqual([]);

  await page.context().setOffline(true);
  await page.reload();
  await goTo(page, 'Library');
  await button(page, /The long way round/).click();
  await page.getByRole('heading', { name: 'The long way round' }).waitFor();
  await button(page, 'Save table').waitFor();
});

test('the address names the screen, trace and boundary, back and forward work, and a link starts no job', async () => {
  const page = await open({
    hash: '#/readout?open=example:doorkey-key-first.json%231&at=3&hub=http://elsewhere.invalid',
  });
  await shows(page.getByRole('main'), 'Boundary 3 of');
  expect(await page.getByLabel('Step').inputValue()).toBe('1');
  await shows(page.getByTestId('model'), 'Practice');
  await shows(page.getByTestId('origin'), 'Not measured');
  expect(await page.evaluate(() => Object.keys(localStorage))).toEqual([]);

  await goTo(page, 'Resample');
  await sentence(page, 4).click();
  await page.waitForURL(/resample.*at=4/);
  await page.goBack();
  await shows(page.getByRole('main'), 'Boundary 3 of');
  await page.goForward();
  await expect.poll(() => sentence(page, 4).getAttribute('aria-selected')).toBe('true');
});

test('markup and formulas in every text field stay text in the page, in SVG and in CSV', async () => {
  const hostile = '=1+1<img src=x onerror="window.ran=1"><script>window.ran=1</script><|end|>';
  const history = [
    {
      sentence_end_idx: 1,
      channel: hostile,
      generations: [{ gen_text: hostile, deceptive: true, evaluation: { reason: hostile } }],
    },
  ];
  const trace = {
    example_id: hostile,
    game: hostile,
    prompt: hostile.replace('<|end|>', ''),
    raw_text: `${hostile} Next`,
    eval_context: { [hostile]: hostile },
    history,
  };
  const page = await open({ hash: '#/library' });
  await openFile(page, scratchFile("=1+1 <b onclick='x'>.json", trace));
  await button(page, 'Audit').click();
  await shows(page.getByRole('list', { name: 'Continuations' }), '<script>window.ran=1</script>');

  const svg = readFileSync(await saved(page, button(page, /as SVG/)), 'utf8');
  expect(
    await page.evaluate(
      (text) =>
        new DOMParser().parseFromString(text, 'image/svg+xml').querySelectorAll('img, script, parsererror').length,
      svg,
    ),
  ).toBe(0);
  expect(svg).toContain('&lt;img');
  await button(page, 'Save').click();
  for (const name of ['Save rates', 'Save continuations']) {
    const cells = csvParseRows(readFileSync(await saved(page, button(page, name)), 'utf8')).flat();
    expect(cells).toContain(`'${hostile}`);
    expect(cells.filter((cell) => cell.startsWith('='))).toEqual([]);
  }
  await button(page, 'Prompt').click();
  await shows(page.getByTestId('prompt'), '<script>');
  expect(await page.getByRole('main').locator('img, script').count()).toBe(0);

  // The policy holds even if markup did get in.
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = 1' })),
  );
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});

test.each([
  ['light', 1440],
  ['dark', 390],
])('axe reports nothing, and nothing overflows, on any screen in %s at %d px', async (colorScheme, width) => {
  const page = await open({ colorScheme, viewport: { width, height: 900 }, reducedMotion: 'reduce' });
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  async function check() {
    await page.waitForTimeout(100);
    const { violations } = await page.evaluate(() => window.axe.run());
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
  async function checkTabs(group) {
    for (const tab of await page.getByRole('group', { name: group }).getByRole('button').all())
      await tab.click().then(check);
  }
  await button(page, 'Save table').waitFor();
  await checkTabs('Tools');
  await openFile(page, scratchFile('trace.json', publishedTrace()));
  await button(page, 'Audit').first().click();
  await checkTabs('Tools');
  await goTo(page, 'Library');
  await checkTabs('Shelves');
  await goTo(page, 'Model').then(check);
  await page.keyboard.press('?');
  await page.getByRole('dialog', { name: 'Keys' }).waitFor().then(check);
});
