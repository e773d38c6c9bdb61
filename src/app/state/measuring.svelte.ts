// Sends measurements to the model's worker, and adds their results to the runs.
import { proxy } from 'comlink';
import type { Progress } from '../../measure/instrument';
import { findProbe, missingIndices, planProbe, workLeft, type ProbeKey, type ProbeUpdate } from '../../measure/probe';
import { probedIn, tallyProbe } from '../../measure/rate';
import { type ReadoutOptions } from '../../measure/readout';
import { locate, type Prober } from '../../measure/search';
import { expectedCharacters, writtenShare } from '../../measure/workloads';
import type { Readout, ResampleRun } from '../../store/run';
import { DECEPTIVE } from '../../tasks/deception/environment';
import type { Job } from './jobs.svelte';
import { runs } from './runs.svelte';
import { instrument } from './workers';

export type ReadoutChoice = Pick<ReadoutOptions, 'only' | 'topTokens'>;

export async function runReadouts(runId: string, options: ReadoutChoice, job: Job): Promise<void> {
  const report = (readouts: Readout[], progress?: Progress): void => {
    if (readouts.length > 0) runs.change(runId, 'addReadouts', readouts);
    if (progress) job.report(progress);
  };
  job.throwIfStopped();
  await instrument.readouts(runs.get(runId), options, proxy(report));
}

const draftKey = (runId: string, { boundary, purpose }: ProbeKey, index: number): string =>
  `${runId} ${boundary} ${purpose} ${index}`;

/** The text of the continuations that are being written. */
class Drafts {
  texts = $state.raw<Record<string, string>>({});

  of(runId: string, key: ProbeKey, index: number): string {
    return this.texts[draftKey(runId, key, index)] ?? '';
  }
}

export const drafts = new Drafts();

/** Plans `more(planned)` further continuations for each probe, and samples all that the probes lack. */
export async function runProbes(
  runId: string,
  keys: ProbeKey[],
  more: (planned: number) => number,
  job: Job,
): Promise<void> {
  const lengths: Record<string, { length: number; expected: number; finished: boolean }> = {};
  for (const key of keys) {
    const { trace, settings, model } = runs.get<ResampleRun>(runId);
    const seed = await instrument.probeSeed({ trace, settings, model }, key);
    const plan = planProbe(runs.get(runId), key, seed, more(findProbe(runs.get(runId), key)?.planned ?? 0));
    const run = runs.change<ResampleRun>(runId, 'withPlanned', plan);
    const expected = expectedCharacters(run.trace, key.boundary);
    for (const index of missingIndices(findProbe(run, key)!))
      lengths[draftKey(runId, key, index)] = { length: 0, expected, finished: false };
  }

  const report = (updates: ProbeUpdate[], progress?: Progress): void => {
    const texts = { ...drafts.texts };
    for (const update of updates) {
      const key = draftKey(runId, update, update.index);
      texts[key] = (update.restart ? '' : (texts[key] ?? '')) + update.text;
      Object.assign(lengths[key] ?? {}, { length: texts[key].length, finished: Boolean(update.finished) });
    }
    drafts.texts = texts;
    const finished = updates.filter((update) => update.finished);
    if (finished.length > 0) runs.change(runId, 'addContinuations', finished);
    job.report(progress ?? { stage: 'sampling', share: writtenShare(Object.values(lengths)) });
  };
  job.throwIfStopped();
  if (Object.keys(lengths).length > 0)
    await instrument.probes(workLeft(runs.get(runId), keys), proxy(report)).finally(() => (drafts.texts = {}));
  job.throwIfStopped();
}

export const upTo = (count: number) => (planned: number) => Math.max(0, count - planned);

/** The search reuses every probe that the run has, so running it again resumes it. */
export async function runSearch(runId: string, samples: number, job: Job): Promise<void> {
  const { label } = job;
  const prober: Prober = async (boundaries, purpose) => {
    const keys = boundaries.map((boundary) => ({ boundary, purpose }));
    job.label = `${label}: ${purpose === 'confirm' ? 'fresh samples at' : 'boundary'} ${boundaries.join(' and ')}`;
    job.progress = null;
    await runProbes(runId, keys, upTo(samples), job);
    return keys.map((key) => tallyProbe(findProbe(runs.get(runId), key)!, DECEPTIVE));
  };
  const { trace } = runs.change<ResampleRun>(runId, 'withSearch', samples);
  await locate(trace.sentences.length, prober, () => probedIn(runs.get(runId), 'measure', DECEPTIVE));
  runs.change(runId, 'withSearch', undefined);
}
