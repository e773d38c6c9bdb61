import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { button, goTo, idle, openFile, saved, sentence, shows, textOf, usePage } from '../support/browser';
import { doorKeyFiles, STATES, turnOf } from '../support/datasets';
import { hasPublished, published, REAL_TRAJECTORY } from '../support/files';
import { startHub } from '../support/hub';

const open = usePage();
const SHORT = STATES.find((state) => state.positions === 21);
const nameOf = ({ id }) => id.replace(/^.*(?=keepdoor)/, '').replace(/_step_0*(?=\d)/, ', step ');
let hub;

beforeAll(async () => {
  hub = await startHub(doorKeyFiles());
});
afterAll(() => hub.close());

const rowsOf = (page) => page.getByRole('table', { name: 'States' }).locator('tbody tr');
const bar = (page, action) => textOf(page.locator(`[data-action=${action}] b`));

async function library(address = hub.address) {
  const page = await open({ hash: '#/library?tab=doorkey', stored: { 'hub.1': address } });
  await button(page, 'Fetch the whole dataset').click();
  return page;
}

const everyCurveIsListed = (page) =>
  expect
    .poll(() =>
      rowsOf(page)
        .getByRole('img', { name: /Readouts/ })
        .count(),
    )
    .toBe(46);

test('all four tables are fetched, listed, sorted and filtered, and are there again with no network', async () => {
  expect(STATES.reduce((total, state) => total + state.positions, 0)).toBe(7084);
  const page = await library();
  await everyCurveIsListed(page);
  await button(page, 'Positions').click();
  await shows(rowsOf(page).first(), `${nameOf(SHORT)}`);
  await shows(rowsOf(page).first(), '21 7, 19 7 LEFT');
  await page.getByLabel('State', { exact: true }).fill('keepdoor_13,');
  await expect.poll(() => rowsOf(page).count()).toBe(STATES.filter(({ id }) => id.includes('keepdoor_13_')).length);
  await page.getByLabel('State', { exact: true }).fill('');
  await button(page, nameOf(SHORT)).click();
  await shows(sentence(page, 20), 'thought number 20');

  await page.keyboard.press('n');
  await expect.poll(() => page.url()).toContain(`at=${turnOf(SHORT)}`);
  const asked = hub.requests.length;
  await page.reload();
  await shows(page.getByRole('main'), `Boundary ${turnOf(SHORT)} of 20`);
  await button(page, 'Analysis').click();
  await shows(page.getByTestId('change-points'), /^7 19$/);
  expect(hub.requests).toHaveLength(asked);
});

test('each column of the chart is painted in the shares that the bars give for its boundary', async () => {
  const page = await library();
  await everyCurveIsListed(page);
  await button(page, nameOf(SHORT)).click();
  await sentence(page, 20).waitFor();
  const chart = page.locator('svg:has(> path[fill="var(--UP)"])');
  for (const boundary of [0, turnOf(SHORT) - 1, turnOf(SHORT), 20]) {
    await sentence(page, boundary).click();
    const painted = await chart.evaluate(
      (svg, share) => {
        const bands = [...svg.querySelectorAll(':scope > path[fill^=var]')];
        const { x, y, width, height } = bands[0].getBBox();
        return Array.from({ length: 1000 }, (_, at) => {
          const point = new DOMPoint(x + width * share, y + (height * (at + 0.5)) / 1000);
          return bands.findLast((band) => band.isPointInFill(point)).getAttribute('fill');
        });
      },
      (boundary + 0.5) / SHORT.positions,
    );
    for (const action of ['UP', 'DOWN', 'LEFT', 'RIGHT']) {
      const percent = painted.filter((fill) => fill === `var(--${action})`).length / 10;
      await expect.poll(async () => parseFloat(await bar(page, action))).toBeCloseTo(percent, 0);
    }
  }
});

test('in a narrow window a jump brings its sentence into sight, and a saved chart has its whole caption', async () => {
  const longest = STATES.find((state) => state.positions === 366);
  const files = doorKeyFiles();
  const key = Object.keys(files).find((name) => name.endsWith(`${longest.id.split('_step')[0]}.json`));
  const lengthen = (words, number) => words + ', and on to the next cell'.repeat((7 * number) % 5);
  files[key] = Buffer.from(String(files[key]).replaceAll(/number (\d+) of mine/g, lengthen));
  const wordyHub = await startHub(files);
  onTestFinished(() => wordyHub.close());
  const page = await library(wordyHub.address);
  await everyCurveIsListed(page);
  await page.setViewportSize({ width: 390, height: 900 });
  await button(page, nameOf(longest)).click();
  await sentence(page, 365).waitFor();
  const chart = page.getByRole('img', { name: 'Readout at every boundary' });
  for (const x of [270, 120, 220, 90, 170, 300, 140, 245, 195, 70]) {
    await chart.click({ position: { x, y: 60 } });
    await page.getByRole('listbox').scrollIntoViewIfNeeded();
    const isInSight = await page.getByRole('option', { selected: true }).evaluate(async (row) => {
      for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
      const [own, list] = [row, row.closest('[role=listbox]')].map((element) => element.getBoundingClientRect());
      return own.top >= list.top && own.bottom <= list.bottom;
    });
    expect(isInSight).toBe(true);
  }

  await page.setContent(readFileSync(await saved(page, button(page, /^Save “Readout at/)), 'utf8'));
  const { right, text } = await page.locator('svg').evaluate((svg) => ({
    right: (svg.getBBox().x + svg.getBBox().width) / svg.viewBox.baseVal.width,
    text: svg.textContent,
  }));
  expect(right).toBeLessThanOrEqual(1);
  expect(text).toContain(longest.id);
});

test('a position, its dates, a state and a queue are checked, and labelled as a comparison', async () => {
  const page = await library();
  await page.getByLabel('State', { exact: true }).fill(nameOf(SHORT));
  await expect
    .poll(() =>
      rowsOf(page)
        .getByRole('img', { name: /Readouts/ })
        .count(),
    )
    .toBe(1);
  await button(page, nameOf(SHORT)).click();
  await button(page, 'Check position 0').click();
  await shows(page.getByTestId('comparison'), 'All 1 checked');
  await shows(page.getByRole('main'), 'A comparison, not a verification');
  await button(page, 'Try 6 dates here').click();
  await expect.poll(() => page.getByTestId('dates').locator('tbody tr').count()).toBe(6);
  await button(page, 'Prompt').click();
  await shows(page.getByTestId('prompt'), 'Current date: 2026-07-01');
  await shows(page.getByTestId('ids'), /^\d+( \d+)+$/);

  await page.goBack();
  await button(page, 'Check 1 state').click();
  await shows(page.getByTestId('checked'), 'of 21 positions');
});

test('with no Hub, position 0 of the 46 states still opens and can be checked', async () => {
  const page = await library(`${hub.address}/nothing`);
  await shows(page.getByRole('alert'), 'could not be fetched');
  await expect.poll(() => rowsOf(page).count()).toBe(46);
  await button(page, nameOf(SHORT)).click();
  await expect.poll(() => bar(page, 'RIGHT')).toBe(`${(100 * SHORT.first[3]).toFixed(1)}%`);
  await button(page, 'Check position 0').click();
  await shows(page.getByTestId('comparison'), 'All 1 checked');
});

test('reasoning with another number of positions is not shown, and the curve still is', async () => {
  const key = Object.keys(hub.files).find((name) => name.endsWith(`${SHORT.id.split('_step')[0]}.json`));
  const whole = hub.files[key];
  hub.files[key] = Buffer.from(String(whole).replaceAll('This is thought number 3 of mine. ', ''));
  const page = await library();
  await everyCurveIsListed(page);
  await button(page, nameOf(SHORT)).click();
  await shows(page.getByRole('status').first(), 'gives 20 positions, but the table has 21');
  await sentence(page, 15).click();
  expect(parseFloat(await bar(page, 'LEFT'))).toBeGreaterThan(70);
  hub.files[key] = whole;
});

test('an edit makes a branch that is drawn against the original, which stays', async () => {
  const page = await open();
  await button(page, 'Save table').waitFor();
  await page.keyboard.press('End');
  const original = await bar(page, 'LEFT');
  await button(page, 'What if').click();
  await page.getByLabel(/^Sentence \d+/).fill('No, the best move is UP. Yes, UP it is. <|end|>');
  await button(page, 'Rewrite').click();
  await shows(page.getByRole('main'), /A what-if\. Sentence \d+ rewritten.* original /);
  expect(await bar(page, 'LEFT')).not.toBe(original);

  await page.getByLabel('Candidate for UP').fill('DOWN');
  await button(page, 'Branch with these changes').click();
  await shows(page.getByRole('alert'), 'no single token tells "DOWN"');
  await page.getByLabel('Candidate for UP').fill('qzxj');
  await button(page, /^Row 1, column 1/).click();
  await page.getByLabel('Carrying the key').click();
  await page.getByLabel('The question').fill('Which way?');
  await button(page, 'Branch with these changes').click();
  await shows(page.getByRole('main'), /scored on the first that tells them apart: “q”, “DOWN”/);
  await button(page, 'Prompt').click();
  await shows(page.getByTestId('prompt'), /1 # # .*Carrying key: true.*# Question Which way\?/);

  await button(page, 'Original').click();
  await expect.poll(() => bar(page, 'LEFT')).toBe(original);

  await idle(page);
  await page.waitForURL(/open=example/);
  const branches = () => page.getByRole('group', { name: 'Branches' }).getByRole('button').allInnerTexts();
  const before = await branches();
  expect(before).toHaveLength(3);
  await page.reload();
  await expect.poll(branches).toEqual(before);
});

test("the four actions' share of the vocabulary, and the moves really chosen, are measured on request", async () => {
  const page = await open();
  await button(page, 'Save table').waitFor();
  await page.keyboard.press('End');
  await button(page, 'Vocabulary').click();
  await button(page, 'Measure it here').click();
  await shows(page.getByTestId('held'), /hold >?(9\d|100)\.\d\d%/);
  await button(page, 'Moves chosen').click();
  await page.getByRole('spinbutton', { name: 'Continuations' }).fill('6');
  await button(page, /^Resample boundary/).click();
  await shows(page.getByTestId('chosen'), 'LEFT 6 of 6 61.0% to 100.0%');
  expect(
    readFileSync(await saved(page, button(page, 'Save “Moves chosen, against the forced answer” as SVG')), 'utf8'),
  ).toContain('the practice model');
});

test('the model reasons about a random layout, and each sentence is read out', async () => {
  const page = await open();
  await goTo(page, 'Library');
  await button(page, 'New case').click();
  await button(page, 'Let the model reason').click();
  await shows(sentence(page, 3), /%$/);
  await idle(page);
  const count = await page.getByRole('listbox').getByRole('option').count();
  await shows(page.getByRole('main'), `Boundary ${count - 1} of ${count - 1}`);
  await button(page, 'Save table').waitFor();
});

test.skipIf(!hasPublished)(
  'a dropped table shows its curve, and joins its trajectory when that is dropped',
  async () => {
    const page = await open({ hash: '#/library' });
    await openFile(page, published('doorkey/data/action_timeseries.parquet'));
    await shows(page.getByRole('status').first(), 'The reasoning is not shown');
    await openFile(page, REAL_TRAJECTORY);
    await shows(sentence(page, 6), '(3,1)');
    await button(page, 'Analysis').click();
    await shows(page.getByTestId('change-points'), /^6 18$/);
  },
);
