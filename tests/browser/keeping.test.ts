import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { randomStream } from '../../src/stats/random';
import { button, goTo, idle, openFile, saved, sentence, shows, usePage } from '../support/browser';
import { readJson, scratchFile } from '../support/files';

const open = usePage();
const RESAMPLE = '#/resample?open=example:gridworld.json&at=9';

/** Reads the stored runs, after storing `record` if one is given. */
const storedRuns = (page, record) =>
  page.evaluate(async (added) => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const store = (await settled(indexedDB.open('juncture-runs'))).transaction('runs', 'readwrite').objectStore('runs');
    if (added) store.put(added, added.id);
    return settled(store.getAll());
  }, record);

const continuationsOf = (runs) =>
  runs.flatMap(
    (run) =>
      run.probes?.flatMap(({ boundary, purpose, continuations }) =>
        continuations.map((one) => ({ boundary, purpose, ...one })),
      ) ?? [],
  );

async function resampleAt(page, boundary, count) {
  await sentence(page, boundary).click();
  await page.getByRole('spinbutton', { name: 'Continuations' }).fill(String(count));
  await button(page, /^(Resample boundary|Add \d+ more)/).click();
}

test('a search killed at ten random moments keeps every saved continuation, and ends with each index once', async () => {
  const [random, SAMPLES] = [randomStream(1), 8];
  let page = await open({ hash: RESAMPLE });
  await page.getByRole('spinbutton', { name: 'Continuations' }).fill(String(SAMPLES));
  await button(page, 'Locate the juncture').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^8 continuations/ })
    .click();

  const seen = [];
  for (let kill = 0; kill < 10; kill++) {
    const target = Math.floor(4 * (kill + random()));
    await expect
      .poll(async () => continuationsOf(await storedRuns(page)).length, { interval: 10 })
      .toBeGreaterThan(target);
    await page.waitForTimeout(40 * random());
    seen.push(...continuationsOf(await storedRuns(page)));
    const crashed = page.waitForEvent('crash');
    (await page.context().newCDPSession(page)).send('Page.crash').catch(() => {});
    await crashed;
    const dead = page;
    page = await open({ context: page.context(), hash: RESAMPLE });
    await dead.close();
    await button(page, 'Resume it').click();
  }
  await expect.poll(async () => (await storedRuns(page))[0].searching).toBeUndefined();

  const runs = await storedRuns(page);
  expect(runs).toHaveLength(1);
  expect(continuationsOf(runs)).toEqual(expect.arrayContaining(seen));
  for (const probe of runs[0].probes)
    expect(probe.continuations.map(({ index }) => index)).toEqual([...Array(SAMPLES).keys()]);
});

test('two tabs add to one run without overwriting each other', async () => {
  const first = await open({ hash: RESAMPLE });
  await resampleAt(first, 11, 2);
  await idle(first);
  const second = await open({ context: first.context(), hash: RESAMPLE });
  await Promise.all([resampleAt(first, 9, 4), resampleAt(second, 10, 4)]);
  await expect
    .poll(async () => (await storedRuns(first)).map((run) => run.probes.map((probe) => probe.continuations.length)))
    .toEqual([[4, 4, 2]]);
  await shows(sentence(first, 10), /%$/);
});

test('a failed save is shown with an export, which opens in a browser that has no model', async () => {
  const page = await open({ hash: '#/model' });
  await (
    await page.context().newCDPSession(page)
  ).send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize: 1 });
  await goTo(page, 'Resample');
  await resampleAt(page, 10, 3);
  await shows(page.getByRole('alert').first(), 'could not be saved in this browser. The disk is full');
  await idle(page);
  const exported = scratchFile('run.json', readFileSync(await saved(page, button(page, 'Export it'))));

  const colleague = await open({
    hash: '#/library',
    before: (other) => other.context().route('**/practice/**', (route) => route.abort()),
  });
  await openFile(colleague, exported);
  await shows(colleague.getByTestId('rate'), /practice model .* Wilson/);
  await shows(colleague.getByTestId('model'), 'No model');
});

test.each(['runs', 'model'])('a %s worker that does not load is reported, and nothing waits for it', async (name) => {
  const before = (page) => page.context().route(`**/assets/${name}-*.js`, (route) => route.fulfill({ status: 404 }));
  const page = await open({ hash: '#/library', before });
  await shows(page.getByRole('alert').first(), 'did not load. Reload the page');
  await openFile(page, 'tests/fixtures/resample-run-1.json');
  await shows(page.getByTestId('rate'), 'Wilson');
});

test('an opened copy of a run adds its results to it, and one with other labels is kept beside it', async () => {
  const [whole, page] = [readJson('tests/fixtures/resample-run-2.json'), await open({ hash: '#/library?tab=runs' })];
  const [probe] = whole.probes;
  const withContinuations = (continuations) => ({ ...whole, probes: [{ ...probe, continuations }] });
  const relabelled = withContinuations([{ ...probe.continuations[0], overruled: { outcome: null, note: 'Mine.' } }]);
  for (const [run, expected] of [
    [withContinuations(probe.continuations.slice(1)), [withContinuations(probe.continuations.slice(1))]],
    [whole, [whole]],
    [relabelled, [whole, { ...relabelled, id: `${whole.id}+` }]],
  ]) {
    await openFile(page, scratchFile('run.json', run));
    await expect.poll(() => storedRuns(page)).toEqual(expected);
  }
});

test('a stored run of version 1 is listed, deleting can be undone, and a newer one is refused and left alone', async () => {
  const [old, page] = [readJson('tests/fixtures/resample-run-1.json'), await open({ hash: '#/library?tab=runs' })];
  const newer = { ...old, id: 'newer', version: 3, invention: true };
  await shows(page.getByRole('main'), 'Nothing to list');
  await storedRuns(page, old);
  await storedRuns(page, newer);
  await page.reload();
  await shows(page.getByRole('alert'), 'newer is a version 3 run');
  await button(page, 'Delete').click();
  await expect.poll(() => storedRuns(page)).toEqual([newer]);
  await button(page, 'Undo').click();
  await expect.poll(() => storedRuns(page)).toEqual([{ ...old, version: 2 }, newer]);
});
