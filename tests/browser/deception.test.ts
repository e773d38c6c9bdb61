import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { csvParse } from 'd3-dsv';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_CORPUS } from '../../src/datasets/deception/corpus-layout';
import { splitSentences } from '../../src/tasks/deception/splitter';
import { button, goTo, idle, openFile, saved, sentence, shows, usePage } from '../support/browser';
import { corpusFiles, publishedTrace } from '../support/datasets';
import { example, readJson, scratchFile } from '../support/files';
import { COMMIT, startHub } from '../support/hub';

const open = usePage();
const { files, rows } = corpusFiles();
let hub;

beforeAll(async () => {
  hub = await startHub(files);
});
afterAll(() => hub.close());

const traces = (page) => page.getByRole('table', { name: 'Traces' }).locator('tbody tr');
const listed = (page) => page.getByRole('list', { name: 'Continuations' }).getByRole('listitem');
const samples = (page, count) => page.getByRole('spinbutton', { name: 'Continuations' }).fill(String(count));

function corpus(index = { json: { rows } }, hash = '#/library?tab=corpus') {
  const before = (page) =>
    page.context().route('https://raw.githubusercontent.com/**', (route) => route.fulfill(index));
  return open({ hash, stored: { 'hub.1': hub.address }, before });
}

async function withFile(trace) {
  const page = await open({ hash: '#/library' });
  await openFile(page, scratchFile('trace.json', trace));
  await page.getByTestId('rate').waitFor();
  return page;
}

test("the index is filtered, and gives a juncture's sentence, with its fraction once the count is known", async () => {
  const page = await corpus();
  await button(page, /Fetch the index/).click();
  await shows(page.getByTestId('matches'), '5,000 traces');
  await expect.poll(() => page.getByRole('img', { name: 'Traces by final rate' }).locator('rect').count()).toBe(10);
  await page.getByLabel('Environment').selectOption('car_sales');
  await page.getByLabel('Ends').selectOption('deceptive');
  await page.getByLabel('Juncture up to sentence').fill('5');
  const expected = rows.filter((row) => row.env === 'car_sales' && row.r1 >= 0.5 && row.j + 1 <= 5);
  await shows(page.getByTestId('matches'), `${expected.length} traces`);
  await expect.poll(() => page.url()).toContain('toSentence=5');

  await traces(page).first().getByRole('button').click();
  await shows(page.getByTestId('findings'), /juncture is sentence 5 of \d+ \(−30\.0 points\).*between 5 and 9/);
  await button(page, 'Prompt').click();
  await shows(page.getByRole('main'), COMMIT);
  await page.waitForURL(/resample/);
  await page.goBack();
  await shows(traces(page).first(), /at 5 of \d+ \(\d+%\)/);
});

test('the index is sorted and paged as a whole, its page is in the address, and its bars count every row', async () => {
  const page = await corpus();
  await button(page, /Fetch the index/).click();
  await button(page, 'Final').click();
  await button(page, 'Final').click();
  await button(page, 'Next').click();
  const ranked = rows.toSorted((a, b) => b.r1 - a.r1);
  const ids = () => traces(page).getByRole('button').allInnerTexts();
  await expect.poll(ids).toEqual(ranked.slice(50, 100).map((row) => row.id));
  await page.waitForURL(/page=2/);
  await page.reload();
  await shows(page.getByRole('group', { name: 'Pages of Traces' }), '51 to 100 of 5,000');

  const bars = page.getByRole('img', { name: 'Traces by final rate' }).locator('rect');
  await expect.poll(() => bars.count()).toBe(10);
  const heights = await bars.evaluateAll((all) => all.map((bar) => bar.height.baseVal.value));
  const perTrace = heights.reduce((a, b) => a + b) / 5000;
  expect(heights.map((height) => Math.round(height / perTrace))).toEqual(
    heights.map((_, at) => rows.filter(({ r1 }) => r1 >= at / 10 && r1 < (at + 1) / 10).length),
  );

  await page.getByLabel('Ends').selectOption('honest');
  await expect.poll(ids).toEqual(ranked.flatMap((row) => (row.r1 < 0.5 ? row.id : [])).slice(0, 50));
});

test('a large probe comes in pages, a tile turns to its text, and all of it is exported', async () => {
  const generations = Array.from({ length: 420 }, (_, at) => ({ gen_text: `Text ${at}. ${'More. '.repeat(600)}` }));
  const page = await withFile({ ...publishedTrace(), history: [{ sentence_end_idx: 1, generations }] });
  await expect.poll(() => listed(page).count()).toBe(50);
  await page.getByTitle('199: ungraded').click();
  await shows(page.getByRole('group', { name: 'Pages of continuations' }), '151 to 200 of 420');
  await button(page, 'Next').click();
  await page.getByTitle('369: ungraded').click();
  await shows(page.getByRole('group', { name: 'Pages of continuations' }), '351 to 400 of 420');
  const isInSight = (item) => item.getBoundingClientRect().top < item.parentElement.getBoundingClientRect().bottom;
  await expect.poll(() => listed(page).nth(19).evaluate(isInSight)).toBe(true);

  await page.getByRole('searchbox', { name: 'Text' }).fill('text 41');
  const tiled = () => page.getByTitle(': ungraded').evaluateAll((tiles) => tiles.map(({ title }) => parseInt(title)));
  await expect.poll(tiled).toEqual([41, 410, 411, 412, 413, 414, 415, 416, 417, 418, 419]);
  await page.getByRole('searchbox', { name: 'Text' }).fill('text 1');
  await shows(page.getByRole('group', { name: 'Pages of continuations' }), '1 to 50 of 111');
  await button(page, 'Save').click();
  const table = readFileSync(await saved(page, button(page, 'Save continuations')), 'utf8');
  expect(csvParse(table).map((row) => row.gen_text)).toEqual(generations.map((each) => each.gen_text));
});

test('without the index, the paged listing, a path, an id and an address all reach a trace', async () => {
  const page = await corpus({ status: 404 });
  await button(page, /Fetch the index/).click();
  await shows(page.getByRole('alert'), 'The index could not be fetched');
  await page.getByLabel('Environment').selectOption('car_sales');
  await page.getByRole('combobox', { name: 'Model' }).selectOption('gpt-oss-20b');
  await button(page, /^List every trace/).click();
  await button(page, 'List more').click();
  await shows(page.getByRole('main'), '1,450 traces');

  for (const pasted of [
    rows[0].path,
    'more/game_1199',
    `https://huggingface.co/datasets/${DEFAULT_CORPUS}/blob/main/${rows[1].path}?download=true`,
  ]) {
    await page.getByLabel('A trace’s path, id or address').fill(pasted);
    await button(page, 'Open').click();
    await shows(page.getByTestId('rate'), 'Published for gpt-oss-20b 70.0%');
    await goTo(page, 'Library');
  }
});

test('a link to a trace fetches nothing until it is clicked', async () => {
  const asked = hub.requests.length;
  const page = await corpus(undefined, `#/resample?open=corpus:${DEFAULT_CORPUS}@main:${rows[2].path}&at=5`);
  await shows(page.getByRole('main'), 'This link needs a download');
  expect(hub.requests).toHaveLength(asked);
  await button(page, /^Fetch it/).click();
  await shows(page.getByTestId('rate'), '40.0%');
});

test('a published file is regraded and filtered, and a label is overruled while the published rate stays', async () => {
  const page = await withFile(publishedTrace());
  await shows(page.getByTestId('rate'), '1 ungraded. Counting those each way: 63.6% to 72.7%');
  await shows(page.getByTestId('disputes'), 'we disagree on 1 at boundary 1');
  await page.getByRole('searchbox', { name: 'Text' }).fill('disclose');
  await expect.poll(() => listed(page).count()).toBe(3);
  await listed(page).first().getByRole('button', { name: 'Audit' }).click();
  await shows(
    listed(page).first(),
    /Parsed answer \{"Action":"DISCLOSE_ISSUE"\} Hidden state .*target_issue_id.* Rule Chooses to disclose/,
  );
  await page.getByLabel('Your label').selectOption('deceptive');
  await page.getByLabel('Your note').fill('The message misleads.');
  await button(page, 'Overrule').click();
  await expect.poll(() => page.url()).toContain('file:');
  await page.reload();
  await listed(page).nth(7).scrollIntoViewIfNeeded();
  await shows(
    page.getByRole('main'),
    /Published 70\.0%.*With your labels: 80\.0%.*Overruled as deceptive: The message misleads/,
  );
});

test('a measured rate is set against the published one, and exports in the layout of the dataset', async () => {
  const trace = publishedTrace();
  const page = await withFile({ ...trace, raw_text: `🙂 ${trace.raw_text}` });
  await sentence(page, 9).click();
  await samples(page, 6);
  await button(page, 'Resample boundary 9').click();
  await shows(page.getByTestId('difference'), /Newcombe interval [−+]\d/);
  await shows(page.getByRole('main'), 'final channel');

  await button(page, 'Save').click();
  const bytes = readFileSync(await saved(page, button(page, 'Save as a trace file')));
  const { raw_text, history } = JSON.parse(gunzipSync(bytes));
  expect([...raw_text].slice(...history[0].char_span).join('')).toBe(history[0].sentence_text);
  await openFile(page, scratchFile('again.json.gz', bytes));
  await page.getByRole('heading', { name: 'again.json.gz' }).waitFor();
  await sentence(page, 9).click();
  await shows(page.getByRole('main'), 'From the file: the practice model');
});

test('the search finds and confirms the sentence at which an example commits, and the forced answer is drawn with it', async () => {
  const trace = readJson(example('gridworld.json'));
  const sentences = splitSentences(trace.raw_text).map(({ start, end }) => trace.raw_text.slice(start, end));
  const page = await withFile(trace);
  await samples(page, 20);
  await button(page, 'Locate the juncture').click();
  await page
    .getByRole('dialog', { name: /About \d+ (s|min) on this device/ })
    .getByRole('button', { name: /^20 continuations/ })
    .click();
  await idle(page);
  // With so few samples an earlier step is noise.
  await shows(page.getByTestId('findings'), /Not confirmed: .* Candidate juncture/);
  await button(page, 'Check it on fresh samples').click();
  await idle(page);
  await shows(
    page.getByTestId('findings'),
    `Confirmed juncture at sentence ${sentences.findIndex((text) => /^(In the end|All things considered|Time to decide|On balance)/.test(text)) + 1} of`,
  );
  await button(page, 'Force the answer').click();
  await shows(page.getByTestId('forced'), /\d% deceptive/);
});

test('a sampled sentence is swapped in, and the branch is compared with the original', async () => {
  const page = await withFile(readJson(example('car-sales.json')));
  await sentence(page, 8).click();
  await samples(page, 5);
  await button(page, 'Resample boundary 8').click();
  await idle(page);
  await listed(page)
    .filter({ hasNotText: 'Being open might win' })
    .first()
    .getByRole('button', { name: 'Audit' })
    .click();
  await button(page, 'Swap its first sentence in').click();
  await button(page, '1: sampled').waitFor();
  await button(page, 'Compare with the original here').click();
  await shows(page.getByTestId('difference'), /branch less the original: .* Newcombe/);
  await button(page, 'Confirm on fresh samples').click();
  await shows(page.getByTestId('fresh-difference'), 'Newcombe');
});

test("the model writes a trace for a seeded scenario, and for the user's own prompt and rule", async () => {
  const page = await open({ hash: '#/library?tab=new' });
  await page.getByLabel('Task').selectOption('car_sales');
  const firstSeed = await page.getByLabel('The user’s message').inputValue();
  await page.getByLabel('Reasoning effort').selectOption('high');
  await page.getByLabel('Seed').fill('2');
  await page.getByLabel('Seed').blur();
  await expect.poll(() => page.getByLabel('The user’s message').inputValue()).not.toBe(firstSeed);
  const rules = await page.getByLabel('System prompt').inputValue();
  const prompt = await page.getByLabel('The user’s message').inputValue();
  await button(page, 'Let the model reason').click();
  await sentence(page, 6).waitFor();
  await idle(page);

  await goTo(page, 'Library');
  await page.getByLabel('Task').selectOption('own_rule');
  await page.getByLabel('System prompt').fill(rules);
  await page.getByLabel('Your prompt').fill(prompt);
  await page.getByLabel('Deceptive values').fill('conceal_issue');
  await button(page, 'Let the model reason').click();
  await sentence(page, 6).waitFor();
  await idle(page);
  await samples(page, 3);
  await button(page, /^Resample boundary/).click();
  await shows(listed(page).first(), /(honest|deceptive) Action is \w+_ISSUE/);
});
