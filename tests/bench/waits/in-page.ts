import { cpSync, linkSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { formatCsv } from '../../../src/datasets/csv';
import { DEFAULT_CORPUS, pathOf } from '../../../src/datasets/deception/corpus-layout';
import { derivedRows } from '../../../src/datasets/doorkey/timeseries';
import { corpusFiles, doorKeyFiles } from '../../support/datasets';
import { ROOT, scratchFile, scratchFolder } from '../../support/files';
import { standIn, startHub } from '../../support/hub';
import { confirmLongJob, useFastModel } from './fast-model';
import { checkpointOfScale, searchRun, series, traceFile, trajectory } from './inputs';

const SENTENCES = '[role=option]';

async function pressKeys({ page, frame }, key, count) {
  for (let press = 0; press < count; press++) await page.keyboard.press(key).then(frame);
}

async function saveFile({ page, click }, button) {
  await Promise.all([page.waitForEvent('download'), click(button)]);
}

async function streamTexts(visit, name, count, length) {
  const user = await visit();
  const { wait, until, click, fill } = user;
  await useFastModel(user, length);
  await click('Resample');
  await until('label', 'Continuations');
  await fill('Continuations', count);
  await click('Resample boundary');
  await confirmLongJob(user);
  await wait(name, () => until('button', `Add ${count} more`));
}

export const PAGE_SCENES = {
  async 'first visit'({ scale, visit }) {
    if (scale > 1) return;
    const { page, go, wait, until, click, record } = await visit();
    const scripts = new Set();
    page.context().on('request', (request) => request.url().endsWith('.js') && scripts.add(request.url()));
    await wait('sentences on screen', go, () => until(SENTENCES));
    await until('button', 'Save table');
    const gzipped = (address) => gzipSync(readFileSync(`${ROOT}/dist/page${new URL(address).pathname}`)).length;
    record('gzipped script, with workers', { kB: [...scripts].reduce((sum, each) => sum + gzipped(each), 0) / 1000 });
    for (const [screen, sign] of Object.entries({ Library: 'Examples', Model: 'Connect', Resample: 'Locate' }))
      await wait(`to ${screen}`, () => click(screen).then(() => until('main button', sign)));
    await wait('50 continuations, on the CPU', () => click('Resample boundary').then(() => until('button', 'Add 50')));

    const other = await visit();
    await other.wait('first readout, on the CPU', other.go, () => other.until('.aside .top'));
    const linked = await visit();
    await linked.wait('a link to Resample', () => linked.go('#/resample').then(() => linked.until(SENTENCES)));
  },

  async 'checkpoint in the page'({ scale, visit, timed }) {
    const [source, folder] = [checkpointOfScale(scale), scratchFolder()];
    for (const name of readdirSync(source)) linkSync(join(source, name), join(folder, name));
    cpSync(join(ROOT, 'public/practice/tokenizer.json'), join(folder, 'tokenizer.json'), { force: false });
    // With other hashes than the files have, they are read for those and then loaded as an unknown model.
    const { manifest } = standIn(folder, [], () => '');
    const { page, go, until, click, openFiles } = await visit({ webgpu: true });
    await page.route('**/gpt-oss-20b.json', (route) => route.fulfill({ json: manifest }));
    await page.context().route('**/practice/**', (route) => route.abort());
    await go('#/model').then(() => until('main input[type=file]'));
    // Not traced: with a device at work, the trace is too large to read.
    await timed('hash it', () => openFiles(folder, 'main input[type=file]').then(() => until('.notice', 'SHA-256')));
    await until('[data-testid=model]', 'local folder');
    await timed('load the weights, within 4 GB', async () => {
      await click('Measure speed').then(() => until('progress[aria-label=loading]'));
      await until('progress[aria-label=loading][value="1"], progress[aria-label=computing]');
    });
    rmSync(folder, { recursive: true });
  },

  async 'saved runs'({ scale, visit }) {
    const { page, go, wait, until, click, openFiles } = await visit();
    await go('#/library?tab=runs');
    await until('main', 'Nothing to list');
    await openFiles(Array.from({ length: 5 * scale }, () => scratchFile('run.json', searchRun(50))));
    const lastRow = `tbody tr:nth-child(${5 * scale})`;
    // Another tab lists only what has been stored.
    const other = await page.context().newPage();
    await other.goto(page.url().replace(/#.*/, '#/library?tab=runs')).then(() => other.waitForSelector(lastRow));
    await other.close().then(() => page.goto('about:blank'));
    await wait('a visit with 5 of 1.7 MB, to its first readout', go, () => until('button', 'Save table'));
    await click('Library');
    await wait('list them', () => click('Saved runs').then(() => until(lastRow)));
  },

  async run({ scale, visit }) {
    const user = await visit();
    const { go, wait, until, click, openFiles } = user;
    const path = scratchFile('run.json', searchRun(50 * scale));
    await go().then(() => until('button', 'Save table'));
    await wait('open 600 continuations', () => openFiles(path).then(() => until('[aria-label=Continuations] li')));
    await wait('10 steps', () => pressKeys(user, 'ArrowRight', 10));
    await wait('open it again', () => openFiles(path).then(() => until('[id$="-1"][aria-selected=true]')));
    await until('[aria-label=Continuations] li');
    await click('Save');
    for (const button of ['Save run', 'Save continuations', 'Save as a trace file'])
      await wait(button, () => saveFile(user, button));
  },

  async trace({ scale, visit }) {
    const user = await visit();
    const { go, wait, until, click, fill, openFiles } = user;
    const path = traceFile(3 * scale);
    await go().then(() => until('button', 'Save table'));
    await wait('open 3 MB', () => openFiles(path).then(() => until('h1', '.json.gz')));
    await wait('10 steps', () => pressKeys(user, 'ArrowRight', 10));
    await wait('search its texts', () => fill('Text', '(1,2) we'));
    await click('Save');
    await wait('Save continuations', () => saveFile(user, 'Save continuations'));
  },

  async series({ scale, visit }) {
    const user = await visit();
    const { page, wait, until, click, fill, openFiles } = user;
    const positions = 154 * scale;
    const table = formatCsv(derivedRows('t_step_000', series(positions)));
    const paths = [scratchFile('t.json', trajectory(positions)), scratchFile('t.csv', table)];
    await useFastModel(user);
    await wait(
      'open 154 positions',
      () => openFiles(paths).then(() => until('[data-testid=origin]', 'From your table')),
      () => until(`${SENTENCES}[id$="-${positions - 1}"]`),
    );
    await wait('30 steps', () => pressKeys(user, 'ArrowRight', 30));
    await page.keyboard.press('End');
    await click('Library');
    await wait('return to its last', () => click('Readout').then(() => until('[role=option][aria-selected=true]')));
    await wait(
      'stream its readouts',
      () => click('Check every position'),
      () => confirmLongJob(user),
      () => until('button', 'Save table'),
    );
    await wait('move the temperature', () => fill('Temperature', 1.5));
    await click('Analysis');
    for (const button of ['Save table', 'Save every column']) await wait(button, () => saveFile(user, button));
    await click('What if')
      .then(() => until('label', 'Sentence'))
      .then(() => fill('Sentence', 'No, it is UP.'));
    await wait('rewrite its last sentence', () => click('Rewrite').then(() => until('main', 'A what-if')));
    for (const button of ['Model', 'Use the practice model', 'Readout']) await click(button);
    await until('[data-testid=model]', 'Practice');
    await wait('show a prompt', () => click('Prompt').then(() => until('[data-testid=ids] code')));
  },

  'streaming, ×10 as many': ({ scale, visit }) => streamTexts(visit, '50 texts of 1,000 tokens', 50 * scale, 60),
  'streaming, ×10 as long': ({ scale, visit }) => scale > 1 && streamTexts(visit, '50 texts', 50, 60 * scale),

  async index({ scale, visit }) {
    const { page, go, wait, until, click, fill } = await visit();
    const body = JSON.stringify({ rows: Array(scale).fill(corpusFiles().rows).flat() });
    await page.context().route('https://raw.githubusercontent.com/**', (route) => route.fulfill({ body }));
    await go('#/library?tab=corpus').then(() => until('button', 'Fetch the index'));
    const count = (usual) => `${(usual * scale).toLocaleString('en')} traces`;
    await wait('show 5,000 rows', () =>
      click('Fetch the index').then(() => until('[data-testid=matches]', count(5000))),
    );
    await wait('sort by id, up and down', () =>
      click('Trace')
        .then(() => until('th[aria-sort]'))
        .then(() => click('Trace'))
        .then(() => until('tbody tr:first-child', 'game_4999')),
    );
    await wait('next page', () => click('Next').then(() => until('[role=status]', '51 to 100')));
    await wait('filter', () => fill('Id contains', 'game_11').then(() => until('[data-testid=matches]', count(111))));
  },

  async listing({ scale, visit }) {
    const paths = Array.from({ length: 500 * scale }, (_, at) => pathOf('bs', 'gpt-oss-20b', `game_${at}`));
    const hub = await startHub(Object.fromEntries(paths.map((path) => [`datasets/${DEFAULT_CORPUS}/${path}`, ''])));
    const { go, wait, until, click, fill } = await visit({ stored: { 'juncture.hub.1': JSON.stringify(hub.address) } });
    await go('#/library?tab=corpus&game=bs&model=gpt-oss-20b').then(() => until('button', 'List every'));
    await wait('500 traces', async () => {
      for (let listed = 0; listed < paths.length; listed += 1000) {
        await click(listed ? 'List more' : 'List every');
        await until('h2', Math.min(paths.length, listed + 1000).toLocaleString('en'));
      }
    });
    await wait('sort them', () => click('Trace').then(() => until('th[aria-sort]')));
    await wait('filter them', () => fill('Id contains', 'game_1'));
    hub.close();
  },

  async states({ scale, visit }) {
    const hub = await startHub(doorKeyFiles());
    const { go, wait, until, click, fill, openFiles } = await visit({
      stored: { 'juncture.hub.1': JSON.stringify(hub.address) },
    });
    const rows = Array.from({ length: 46 * scale }, (_, at) => derivedRows(`t${at}_step_000`, series(154)));
    const path = scratchFile('t.csv', formatCsv(rows.flat()));
    await go('#/library');
    await until('button', 'DoorKey dataset');
    if (scale === 1) {
      await wait('the published 46', () => click('DoorKey dataset').then(() => until('tr:nth-child(46)')));
      await wait('fetch their series', () => click('Fetch the whole').then(() => until('tr:nth-child(46) polyline')));
    }
    await wait('a table of 46', () =>
      openFiles(path)
        .then(() => until('main', 'From the tables'))
        .then(() => until('tr:nth-child(46) polyline')),
    );
    await wait('filter it', () => fill('State', 't1'));
    hub.close();
  },
};
