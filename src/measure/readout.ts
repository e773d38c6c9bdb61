import { InputError } from '../input-error';
import type { ChatFormat } from '../models/chat-format';
import type { Model, ModelInfo, ScoreRequest } from '../models/model';
import { softmax, sum } from '../stats/distributions';
import { provenance, type Readout, type ReadoutRun, type Subject } from '../store/run';
import { taskById } from '../tasks/catalogue';
import type { Prompt } from '../tasks/prompt';
import { prefixAt, type ForcedAnswer, type Trace } from '../tasks/task';
import { formatForRun } from './run-format';

/** The published readouts divide the four logits by this. */
export const READOUT_TEMPERATURE = 0.7;

export const boundariesOf = (trace: Trace): number[] => [...Array(trace.sentences.length + 1).keys()];

export const forcedAnswerOf = ({ task, context }: Trace): ForcedAnswer | null => taskById(task).forceAnswer(context);

function requireForcedAnswer(trace: Trace): ForcedAnswer {
  const forced = forcedAnswerOf(trace);
  if (!forced)
    throw new InputError(`No single token settles an answer in ${taskById(trace.task).label}, so it has no readout.`);
  return forced;
}

export function readoutPromptAt(format: ChatFormat, trace: Trace, boundary: number, date: string): Prompt {
  const reasoning = prefixAt(trace, boundary);
  const question = requireForcedAnswer(trace).question?.(reasoning, date);
  return question ? format.question(question, date) : format.beforeAnswer(trace.prompt, reasoning);
}

export function newReadoutRun(subject: Subject, model: ModelInfo, date: string): ReadoutRun {
  const { choices } = requireForcedAnswer(subject.trace);
  return { ...provenance(subject, model), method: 'readout', settings: { date }, choices, readouts: [] };
}

/** The probability of each outcome at each boundary; null where it is not measured. */
export function outcomeSeries({ trace, choices, readouts }: ReadoutRun, temperature: number): (number[] | null)[] {
  const { outcomes } = taskById(trace.task);
  const series = boundariesOf(trace).map((): number[] | null => null);
  for (const { boundary, logits } of readouts) {
    const probabilities = softmax(logits, temperature);
    series[boundary] = outcomes.map((outcome) =>
      sum(probabilities.filter((_, choice) => choices[choice].outcome === outcome)),
    );
  }
  return series;
}

/** Says which tokens were scored, if any choice is several for the run's model. */
export function describeScoredTokens({ readouts }: ReadoutRun): string | undefined {
  const tokens = readouts[0]?.scoredAs?.map((token) => `“${token}”`).join(', ');
  return (
    tokens &&
    `Not every answer is one token for this model. Each is scored on the first that tells them apart: ${tokens}.`
  );
}

export interface ReadoutOptions extends Pick<ScoreRequest, 'signal' | 'onProgress' | 'topTokens' | 'focus'> {
  /** These boundaries, in place of all that the run lacks. */
  only?: number[];
}

/** Readouts from one scoring call. `focus` gives a boundary. */
export async function* measureReadouts(
  model: Model,
  run: ReadoutRun,
  { focus, only, ...options }: ReadoutOptions = {},
): AsyncGenerator<Readout[]> {
  const { trace, settings, choices, readouts } = run;
  const format = formatForRun(model, run);
  const done = new Set(readouts.map((readout) => readout.boundary));
  const boundaries = only ?? boundariesOf(trace).filter((boundary) => !done.has(boundary));
  const scores = model.score({
    ...options,
    prompts: boundaries.map((boundary) => readoutPromptAt(format, trace, boundary, settings.date)),
    candidates: choices.map((choice) => choice.text),
    focus: () => boundaries.filter((boundary) => boundary < (focus?.() ?? 0)).length,
  });
  for await (const batch of scores)
    yield batch.map(({ index, ...score }) => ({ boundary: boundaries[index], ...score }));
}

export function addReadouts(run: ReadoutRun, readouts: Readout[]): ReadoutRun {
  const byBoundary = new Map([...run.readouts, ...readouts].map((readout) => [readout.boundary, readout]));
  return { ...run, readouts: [...byBoundary.values()].sort((a, b) => a.boundary - b.boundary) };
}
