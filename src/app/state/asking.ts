// What a click on a measuring button does: the job itself if it is short, and otherwise its time and the quicker ways.
import { forcedAnswerOf } from '../../measure/readout';
import { typicalRounds } from '../../measure/search';
import { readoutWorkload, resampleWorkload } from '../../measure/workloads';
import { plural } from '../format';
import { longJob, type Offer } from './long-job.svelte';
import { notices } from './notices.svelte';
import type { Workbench } from './workbench.svelte';

const FEW_SAMPLES = [20, 8];

const readoutOffer = (bench: Workbench, label: string): Offer => ({
  label,
  workload: readoutWorkload(bench.trace),
  start: () =>
    bench.readOut().then((done) => done && bench.branch > 0 && bench.readOut({ subject: bench.branches[0] })),
});

export const askReadout = (bench: Workbench): unknown =>
  notices.attempt(() => longJob.ask([readoutOffer(bench, 'Measure every boundary')]));

export function askSampling(
  bench: Workbench,
  rounds: number[][],
  count: number,
  start: (count: number) => unknown,
  always = false,
): unknown {
  const offers = [count, ...FEW_SAMPLES.filter((few) => few < count)].map((samples) => ({
    label: `${plural(samples, 'continuation')} a boundary`,
    workload: resampleWorkload(bench.trace, rounds, samples, bench.settings.maxTokens),
    start: () => start(samples),
  }));
  const forced = forcedAnswerOf(bench.trace) ? [readoutOffer(bench, 'Force the answer at every boundary')] : [];
  return notices.attempt(() => longJob.ask([...offers, ...forced], always));
}

export const askResample = (bench: Workbench, boundaries: number[]): unknown =>
  askSampling(bench, [boundaries], bench.samples, (count) => bench.resample(boundaries, count));

export const askRange = (bench: Workbench, boundaries: number[]): unknown =>
  askSampling(bench, [boundaries], bench.samples, (count) => bench.resample(boundaries, count, { topUp: true }));

export const askSearch = (bench: Workbench): unknown =>
  askSampling(bench, typicalRounds(bench.last), bench.samples, (count) => bench.search(count), true);
