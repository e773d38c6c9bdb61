import { sha256 } from '../hash';
import { InputError } from '../input-error';
import type { ChatFormat } from '../models/chat-format';
import { PUBLISHED_CONTEXT, type JobWatch, type Model, type ModelInfo } from '../models/model';
import type { Channel } from '../models/transcript';
import {
  provenance,
  type Continuation,
  type Probe,
  type ResampleRun,
  type ResampleSettings,
  type Subject,
} from '../store/run';
import { gradeContinuation, GRADER_VERSION } from '../tasks/grading';
import { promptText, type Prompt } from '../tasks/prompt';
import { prefixAt } from '../tasks/task';
import { formatForRun } from './run-format';

export const DEFAULT_SAMPLES = 50;

/** The best reading of the published runs' settings, which their files do not record. */
export const DEFAULT_SETTINGS: Omit<ResampleSettings, 'channel'> = {
  temperature: 0.7,
  topP: 0.9,
  repetitionPenalty: 1.1,
  maxTokens: PUBLISHED_CONTEXT,
  contextLimit: PUBLISHED_CONTEXT,
  seed: 1234,
};

/** Rates are comparable with published ones only if they are made the same way. */
export const defaultChannel = (hasPublishedRates: boolean): Channel => (hasPublishedRates ? 'final' : 'analysis');

export type ProbeKey = Pick<Probe, 'boundary' | 'purpose'>;

/** More of a continuation's text, and at its end the graded whole. */
export interface ProbeUpdate extends ProbeKey {
  index: number;
  text: string;
  /** The text so far is withdrawn. */
  restart?: true;
  finished?: Continuation;
}

export const newResampleRun = (subject: Subject, model: ModelInfo, settings: ResampleSettings): ResampleRun => ({
  ...provenance(subject, model),
  method: 'resample',
  settings,
  graderVersion: GRADER_VERSION,
  probes: [],
});

const isProbe = (a: ProbeKey, b: ProbeKey): boolean => a.boundary === b.boundary && a.purpose === b.purpose;

export const findProbe = (run: ResampleRun, key: ProbeKey): Probe | undefined =>
  run.probes.find((probe) => isProbe(probe, key));

export type Conditions = Pick<ResampleRun, 'trace' | 'settings' | 'model'>;

export function prefixOf(format: ChatFormat, { trace, settings }: Omit<Conditions, 'model'>, boundary: number): Prompt {
  if (boundary > trace.sentences.length) {
    throw new InputError(`There is no boundary ${boundary}: the trace has ${trace.sentences.length} sentences.`);
  }
  return format.prefix(trace.prompt, prefixAt(trace, boundary), settings.channel);
}

export type ProbePlan = Omit<Probe, 'continuations'>;

export async function probeSeed(model: Model, run: Conditions, { boundary, purpose }: ProbeKey): Promise<number> {
  const prefix = promptText(prefixOf(formatForRun(model, run), run, boundary));
  return Number.parseInt((await sha256(JSON.stringify([run.settings.seed, purpose, prefix]))).slice(0, 12), 16);
}

/** A plan for `count` more continuations. They follow on from those already planned, so none repeats a draw. */
export const planProbe = (run: ResampleRun, key: ProbeKey, seed: number, count: number): ProbePlan => ({
  ...key,
  seed,
  planned: (findProbe(run, key)?.planned ?? 0) + count,
});

export function withPlanned(run: ResampleRun, { boundary, purpose, seed, planned }: ProbePlan): ResampleRun {
  const probe = findProbe(run, { boundary, purpose }) ?? { boundary, purpose, seed, planned, continuations: [] };
  const probes = [
    ...run.probes.filter((other) => other !== probe),
    {
      ...probe,
      planned: Math.max(planned, probe.planned),
      ...(planned > probe.planned && missingIndices(probe).length === 0 && { wholeAt: probe.planned }),
    },
  ];
  return { ...run, probes: probes.sort((a, b) => a.boundary - b.boundary) };
}

export function missingIndices({ planned, continuations }: Probe): number[] {
  const done = new Set(continuations.map((continuation) => continuation.index));
  return [...Array(planned).keys()].filter((index) => !done.has(index));
}

/** What some probes still lack, without the texts that the run already holds. */
export interface ProbeWork extends Conditions {
  probes: (ProbeKey & { seed: number; indices: number[] })[];
}

export function workLeft(run: ResampleRun, keys: ProbeKey[]): ProbeWork {
  const probes = keys.map((key) => {
    const probe = findProbe(run, key)!;
    return { ...key, seed: probe.seed, indices: missingIndices(probe) };
  });
  return { trace: run.trace, settings: run.settings, model: run.model, probes };
}

/** Samples and grades it all in one batch. */
export async function* sampleProbes(
  model: Model,
  work: ProbeWork,
  watch: JobWatch = {},
): AsyncGenerator<ProbeUpdate[]> {
  const { trace, settings, probes } = work;
  const format = formatForRun(model, work);
  const jobs = probes.map(({ boundary, seed, indices }) => ({
    prefix: prefixOf(format, work, boundary),
    seed,
    indices,
  }));
  const drafts = jobs.map(({ indices }) => new Map(indices.map((index) => [index, { index, text: '', tokens: 0 }])));

  for await (const pieces of model.sample({ ...watch, jobs, settings })) {
    yield pieces.map(({ job, index, text, tokens, restart, end }) => {
      const { boundary, purpose } = probes[job];
      const draft = drafts[job].get(index)!;
      if (restart) Object.assign(draft, { text: '', tokens: 0 });
      draft.text += text;
      draft.tokens += tokens;
      if (!end) return { boundary, purpose, index, text, restart };
      const whole = { ...draft, truncated: end === 'length' };
      const { grade } = gradeContinuation(trace, prefixAt(trace, boundary), whole);
      return { boundary, purpose, index, text, finished: { ...whole, grade } };
    });
  }
}

export function addContinuations(run: ResampleRun, updates: (ProbeKey & { finished?: Continuation })[]): ResampleRun {
  if (!updates.some((update) => update.finished)) return run;
  const probes = run.probes.map((probe) => {
    const added = updates.flatMap((update) => (isProbe(update, probe) && update.finished) || []);
    if (added.length === 0) return probe;
    const byIndex = new Map(
      [...added, ...probe.continuations].map((continuation) => [continuation.index, continuation]),
    );
    return { ...probe, continuations: [...byIndex.values()].sort((a, b) => a.index - b.index) };
  });
  return { ...run, probes };
}

/** Gives up every unfinished addition whole. Keeping its finished part would keep the short continuations only. */
export function dropUnfinished(run: ResampleRun): ResampleRun {
  const probes = run.probes.flatMap((probe) => {
    const { wholeAt, continuations } = probe;
    if (missingIndices(probe).length === 0) return probe;
    return wholeAt
      ? { ...probe, planned: wholeAt, continuations: continuations.filter(({ index }) => index < wholeAt) }
      : [];
  });
  return { ...run, probes, searching: undefined };
}

/** Sets the user's label beside the grader's, or with `undefined` takes it away. */
export function overrule(
  run: ResampleRun,
  key: ProbeKey,
  index: number,
  overruled: Continuation['overruled'],
): ResampleRun {
  const probes = run.probes.map((probe) =>
    isProbe(probe, key)
      ? {
          ...probe,
          continuations: probe.continuations.map((other) => (other.index === index ? { ...other, overruled } : other)),
        }
      : probe,
  );
  return { ...run, probes };
}

/** Runs one probe to its end. */
export async function resample(
  model: Model,
  empty: ResampleRun,
  boundary: number,
  count: number,
  watch?: JobWatch & { onFinished?(done: number): void },
): Promise<ResampleRun> {
  const key = { boundary, purpose: 'measure' } as const;
  let run = withPlanned(empty, planProbe(empty, key, await probeSeed(model, empty, key), count));
  for await (const updates of sampleProbes(model, workLeft(run, [key]), watch)) {
    run = addContinuations(run, updates);
    watch?.onFinished?.(findProbe(run, key)!.continuations.length);
  }
  return run;
}
