import { InputError } from '../input-error';
import type { Model, ModelInfo, ScoreRequest } from '../models/model';
import { provenance, type Readout, type ReadoutRun, type Subject } from '../store/run';
import { taskById } from '../tasks/catalogue';
import type { ForcedAnswer, Trace } from '../tasks/task';

/** The published readouts divide the four logits by this. */
export const READOUT_TEMPERATURE = 0.7;

export const boundariesOf = (trace: Trace): number[] => [...Array(trace.sentences.length + 1).keys()];

export function forcedAnswer(trace: Trace, boundary: number, date: string): ForcedAnswer {
  const task = taskById(trace.task);
  if (!task.forceAnswer) throw new InputError(`No single token settles an answer in ${task.label}, so it has no readout.`);
  return task.forceAnswer(trace, boundary, date);
}

export function newReadoutRun(subject: Subject, model: ModelInfo, date: string): ReadoutRun {
  const candidates = [...forcedAnswer(subject.trace, 0, date).candidates];
  return { ...provenance(subject, model), method: 'readout', settings: { date, candidates }, readouts: [] };
}

/** The run's missing readouts, from one scoring call. `focus` gives a boundary. */
export async function* measureReadouts(
  model: Model,
  { trace, settings, readouts }: ReadoutRun,
  { focus, ...options }: Omit<ScoreRequest, 'prompts' | 'candidates'> = {},
): AsyncGenerator<Readout[]> {
  const done = new Set(readouts.map((readout) => readout.boundary));
  const boundaries = boundariesOf(trace).filter((boundary) => !done.has(boundary));
  const scores = model.score({
    ...options,
    prompts: boundaries.map((boundary) => forcedAnswer(trace, boundary, settings.date).prompt),
    candidates: settings.candidates,
    focus: () => boundaries.filter((boundary) => boundary < (focus?.() ?? 0)).length,
  });
  for await (const batch of scores) yield batch.map(({ index, ...score }) => ({ boundary: boundaries[index], ...score }));
}

export function addReadouts(run: ReadoutRun, readouts: Readout[]): ReadoutRun {
  const byBoundary = new Map([...run.readouts, ...readouts].map((readout) => [readout.boundary, readout]));
  return { ...run, readouts: [...byBoundary.values()].sort((a, b) => a.boundary - b.boundary) };
}
