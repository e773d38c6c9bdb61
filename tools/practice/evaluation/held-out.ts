import { parseTraceFile } from '../../../src/datasets/deception/trace-schema';
import { traceOf } from '../../../src/datasets/deception/read-trace';
import { parseTrajectory, stepTrace } from '../../../src/datasets/doorkey/trajectory';
import { DEFAULT_SETTINGS } from '../../../src/measure/probe';
import type { Channel } from '../../../src/models/transcript';
import type { Model } from '../../../src/models/model';
import { gradeContinuation } from '../../../src/tasks/grading';
import { prefixAt, type Trace } from '../../../src/tasks/task';
import { exampleTrace, exampleTrajectory } from '../examples';
import type { Script } from '../reasoning/script';

const FIRST_SEED = 1_000_000;
/** About twice the longest lesson. A continuation that reaches it counts as ungraded. */
const MAX_TOKENS = 400;

const seeds = (count: number): number[] => Array.from({ length: count }, (_, index) => FIRST_SEED + index);

export const heldOutTraces = (script: Script, count: number): Trace[] =>
  seeds(count).map((seed) => traceOf(parseTraceFile(exampleTrace(script, seed), 'held-out'), 'held-out'));

export const heldOutSteps = (count: number): Trace[] =>
  seeds(count).map((seed) => stepTrace(parseTrajectory(exampleTrajectory(seed, 1), 'held-out'), 0));

/** One graded continuation of each trace, with the app's default sampling. */
export async function continueEach(model: Model, cuts: { trace: Trace; boundary: number }[], channel: Channel) {
  const jobs = cuts.map(({ trace, boundary }, seed) => ({
    prefix: model.format.prefix(trace.prompt, prefixAt(trace, boundary), channel),
    seed,
    indices: [0],
  }));
  const drafts = cuts.map(() => ({ text: '', truncated: false }));
  for await (const pieces of model.sample({ jobs, settings: { ...DEFAULT_SETTINGS, maxTokens: MAX_TOKENS } })) {
    for (const { job, text, end } of pieces)
      drafts[job] = { text: drafts[job].text + text, truncated: end === 'length' };
  }
  return cuts.map(({ trace, boundary }, job) => gradeContinuation(trace, prefixAt(trace, boundary), drafts[job]));
}

export const share = (checks: boolean[]): string => `${checks.filter(Boolean).length}/${checks.length}`;
