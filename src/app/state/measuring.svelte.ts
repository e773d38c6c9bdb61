// Sends measurements to the model's worker, and adds their results to the runs.
import { proxy } from 'comlink';
import type { Progress } from '../../measure/instrument';
import { addContinuations, type ProbeKey, type ProbeUpdate } from '../../measure/probe';
import { addReadouts, type ReadoutOptions } from '../../measure/readout';
import { expectedCharacters, writtenShare } from '../../measure/workloads';
import type { Readout, ReadoutRun, ResampleRun } from '../../store/run';
import type { Job } from './jobs.svelte';
import { runs } from './runs.svelte';
import { instrument } from './workers';

export async function runReadouts(
  runId: string,
  options: Pick<ReadoutOptions, 'only' | 'topTokens'>,
  job: Job,
): Promise<void> {
  const report = (readouts: Readout[], progress?: Progress): void => {
    if (readouts.length > 0) runs.put(addReadouts(runs.get<ReadoutRun>(runId), readouts));
    if (progress) job.report(progress);
  };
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

export async function runProbes(runId: string, keys: ProbeKey[], job: Job): Promise<void> {
  const { trace, probes } = runs.get<ResampleRun>(runId);
  const lengths: Record<string, { length: number; expected: number; finished: boolean }> = {};
  for (const probe of probes.filter(({ boundary, purpose }) =>
    keys.some((key) => key.boundary === boundary && key.purpose === purpose),
  )) {
    const expected = expectedCharacters(trace, probe.boundary);
    for (let index = 0; index < probe.planned; index++)
      lengths[draftKey(runId, probe, index)] = { length: 0, expected, finished: false };
    for (const { index } of probe.continuations) delete lengths[draftKey(runId, probe, index)];
  }

  const report = (updates: ProbeUpdate[], progress?: Progress): void => {
    const texts = { ...drafts.texts };
    for (const update of updates) {
      const key = draftKey(runId, update, update.index);
      texts[key] = (texts[key] ?? '') + update.text;
      Object.assign(lengths[key], { length: texts[key].length, finished: Boolean(update.finished) });
    }
    drafts.texts = texts;
    runs.put(addContinuations(runs.get<ResampleRun>(runId), updates));
    job.report(progress ?? { stage: 'sampling', share: writtenShare(Object.values(lengths)) });
  };
  try {
    await instrument.probes(runs.get(runId), keys, proxy(report));
  } finally {
    drafts.texts = {};
  }
}
