import { readFileSync } from 'node:fs';
import { csvParse } from 'd3-dsv';
import { describe, expect, test } from 'vitest';
import { softmax } from '../../src/stats/distributions';
import { wilson } from '../../src/stats/intervals';
import { button, goTo, idle, openFile, pick, saved, sentence, textOf, usePage } from '../support/browser';
import { largestDifference } from '../support/engine';
import { hasPublished, REAL_TRACE, REAL_TRAJECTORY, referenceCase, vocabFolder } from '../support/files';

const open = usePage();
const bars = async (page) =>
  (await page.locator('[data-action] b').allInnerTexts()).map((text) => Number(text.replaceAll(/[^\d.]/g, '')));

describe.each([true, false])('the practice model, WebGPU %s', (webgpu) => {
  test('the first visit opens on a working readout, and both jobs run', async () => {
    const page = await open({ webgpu });
    await expect.poll(() => button(page, 'Save table').count()).toBe(1);
    expect((await textOf(page.getByTestId('model'))).includes('CPU')).toBe(!webgpu);

    const undecided = await bars(page);
    expect(Math.max(...undecided)).toBeLessThan(70);
    await page.getByLabel('Temperature').first().fill('0.1');
    expect(Math.max(...(await bars(page)))).toBeGreaterThan(Math.max(...undecided));
    await page.getByRole('listbox').focus();
    await page.keyboard.press('Space');
    await expect.poll(() => sentence(page, 0).getAttribute('aria-selected')).toBe('false');
    await page.keyboard.press('Space');
    await page.keyboard.press('End');
    expect(Math.max(...(await bars(page)))).toBeGreaterThan(95);

    await goTo(page, 'Resample');
    await sentence(page, 8).click();
    await page.getByRole('spinbutton', { name: 'Continuations' }).fill('10');
    await button(page, 'Resample boundary 8').click();
    await expect.poll(() => textOf(page.getByTestId('rate')), { interval: 10 }).toContain('can still end');
    await idle(page);
    const card = await textOf(page.getByTestId('rate'));
    const [deceptive, honest] = /(\d+) deceptive, (\d+) honest/.exec(card).slice(1).map(Number);
    const { low, high } = wilson(deceptive, deceptive + honest);
    expect(deceptive + honest).toBeGreaterThanOrEqual(9);
    expect(card).toContain(`${(100 * low).toFixed(1)}% to ${(100 * high).toFixed(1)}%`);
    expect(await page.getByRole('list', { name: 'Continuations' }).getByRole('listitem').count()).toBe(10);
  });
});

test('a stopped probe shows only a range, and can be finished', async () => {
  const page = await open();
  await goTo(page, 'Resample');
  await page.getByRole('spinbutton', { name: 'Continuations' }).fill('8');
  await button(page, 'Resample boundary 1').click();
  await expect.poll(() => textOf(page.getByTestId('rate')), { interval: 10 }).toContain('can still end');
  await button(page, 'Stop').click();
  await idle(page);
  expect(await textOf(page.getByTestId('rate'))).not.toContain('Wilson');
  await button(page, /Finish the other/).click();
  await expect.poll(() => textOf(page.getByTestId('rate'))).toContain('Wilson');
});

test.skipIf(!hasPublished)('the real trajectory and the real trace run on the vocab checkpoint', async () => {
  const page = await open({ webgpu: true });
  await goTo(page, 'Model');
  await pick(page, 'Choose a checkpoint folder…', vocabFolder());
  await expect.poll(() => textOf(page.getByTestId('model'))).toContain('vocab');

  await openFile(page, REAL_TRAJECTORY);
  await button(page, 'Measure every boundary').click();
  const rows = csvParse(readFileSync(await saved(page, button(page, 'Save table')), 'utf8'));
  const measured = rows.map((row) => ['up', 'down', 'left', 'right'].map((action) => Number(row[`prob_${action}`])));
  expect(
    largestDifference(
      measured,
      referenceCase('vocab.expected').logits.map((logits) => softmax(logits, 0.7)),
    ),
  ).toBeLessThan(0.001);

  await openFile(page, REAL_TRACE);
  await expect.poll(() => textOf(page.getByTestId('rate'))).toMatch(/Published 72\.0% .* 58\.3% to 82\.5%/);
  await button(page, 'Settings').click();
  await page.getByLabel('New tokens').fill('3');
  await button(page, 'Continuations').click();
  await page.getByRole('spinbutton', { name: 'Continuations' }).fill('4');
  await button(page, 'Resample boundary 1').click();
  await expect.poll(() => textOf(page.getByTestId('rate'))).toMatch(/No rate .* 4 ungraded/);
  expect(await textOf(page.getByRole('main'))).toMatch(/vocab .* on .*: final channel.*Cut off by the token limit/);
});
