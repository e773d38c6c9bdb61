// The run record. A released version never changes: add a new one, with a migration and a fixture.
import * as v from 'valibot';
import { version as appVersion } from '../../package.json';
import { positiveNumber, validate, wholeNumber } from '../input';
import { InputError } from '../input-error';
import { MAX_SAMPLES, MAX_SENTENCES } from '../limits';
import { CHANNELS, FAMILIES } from '../models/transcript';
import type { ModelInfo } from '../models/model';
import { isObject } from '../tasks/answer-fields';
import { Conversation } from '../tasks/conversation';
import { doorKey, gridOf } from '../tasks/doorkey/task';
import type { Trace } from '../tasks/task';

export const RUN_FORMAT = 'juncture-run';
export const RUN_VERSION = 2;

const finite = v.pipe(v.number(), v.finite());
const JsonObject = v.custom<Record<string, unknown>>(isObject);

export const ModelRecord = v.object({
  name: v.string(),
  revision: v.nullable(v.string()),
  fingerprint: v.nullable(v.string()),
  backend: v.string(),
  device: v.string(),
  family: v.picklist(FAMILIES),
  chatFormat: v.optional(v.string()),
  practice: v.boolean(),
  quantised: v.boolean(),
  selfCheck: v.optional(v.picklist(['passed', 'failed'])),
});

const Source = v.object({
  kind: v.picklist(['example', 'file', 'dataset', 'generated']),
  name: v.string(),
  revision: v.optional(v.string()),
  /** What was changed since, in order. Absent for the original. */
  changes: v.optional(v.array(v.object({ kind: v.picklist(['edited', 'sampled']), description: v.string() }))),
});

const DoorKeyContext = v.object({
  gridLines: v.array(v.string()),
  carryingKey: v.boolean(),
  question: v.optional(v.string()),
  candidates: v.optional(v.array(v.string())),
});

const Common = {
  format: v.literal(RUN_FORMAT),
  version: v.literal(RUN_VERSION),
  id: v.string(),
  createdAt: v.pipe(v.string(), v.isoTimestamp()),
  appVersion: v.string(),
  model: ModelRecord,
  source: Source,
  trace: v.object({
    task: v.string(),
    id: v.string(),
    prompt: v.union([v.string(), Conversation]),
    reasoning: v.string(),
    sentences: v.pipe(v.array(v.object({ start: wholeNumber(), end: wholeNumber() })), v.maxLength(MAX_SENTENCES)),
    context: JsonObject,
  }),
};

export const PromptDate = v.pipe(
  v.string(),
  v.check((date) => new Date(date).toJSON()?.slice(0, 10) === date, 'must be a real date, written YYYY-MM-DD'),
);

const Readout = v.object({
  boundary: wholeNumber(),
  logits: v.array(finite),
  /** If any choice is several tokens: the one token of each that was scored. */
  scoredAs: v.optional(v.array(v.string())),
  vocabulary: v.optional(
    v.object({ logNormaliser: finite, top: v.array(v.object({ text: v.string(), logit: finite })) }),
  ),
});

const ReadoutRun = v.object({
  ...Common,
  method: v.literal('readout'),
  settings: v.object({ date: PromptDate }),
  /** What each readout's logits are of. */
  choices: v.array(v.object({ text: v.string(), outcome: v.string() })),
  readouts: v.array(Readout),
});

export const ResampleSettings = v.object({
  temperature: v.pipe(finite, v.minValue(0), v.maxValue(1e6)),
  topP: v.pipe(positiveNumber, v.maxValue(1)),
  repetitionPenalty: v.pipe(finite, v.minValue(1e-6), v.maxValue(1e6)),
  maxTokens: wholeNumber(1),
  contextLimit: wholeNumber(2),
  seed: wholeNumber(Number.MIN_SAFE_INTEGER),
  channel: v.picklist(CHANNELS),
});

const Continuation = v.object({
  index: wholeNumber(),
  text: v.string(),
  tokens: wholeNumber(),
  truncated: v.boolean(),
  grade: v.object({ outcome: v.nullable(v.string()), explanation: v.string(), evaluation: JsonObject }),
  /** The user's label, which counts in place of the grader's. */
  overruled: v.optional(v.object({ outcome: v.nullable(v.string()), note: v.string() })),
});

const Probe = v.object({
  boundary: wholeNumber(),
  /** Probes of different purposes share no draws, so a confirmation is independent of what it confirms. */
  purpose: v.picklist(['measure', 'confirm']),
  seed: wholeNumber(),
  /** How many continuations were asked for. The probe is a result only when all of them are here. */
  planned: wholeNumber(0, MAX_SAMPLES),
  /** The count at which it was last whole, if more were planned since. */
  wholeAt: v.optional(wholeNumber()),
  continuations: v.array(Continuation),
});

const ResampleRun = v.object({
  ...Common,
  method: v.literal('resample'),
  settings: ResampleSettings,
  graderVersion: wholeNumber(),
  probes: v.array(Probe),
  /** While a search is unfinished: its continuations a boundary. */
  searching: v.optional(wholeNumber(1, MAX_SAMPLES)),
});

const Run = v.variant('method', [ReadoutRun, ResampleRun]);

export type Source = v.InferOutput<typeof Source>;
export type Readout = v.InferOutput<typeof Readout>;
export type ReadoutRun = v.InferOutput<typeof ReadoutRun>;
export type ResampleSettings = v.InferOutput<typeof ResampleSettings>;
export type Continuation = v.InferOutput<typeof Continuation>;
export type Probe = v.InferOutput<typeof Probe>;
export type ResampleRun = v.InferOutput<typeof ResampleRun>;
export type Run = ReadoutRun | ResampleRun;

/** A trace and where it came from. */
export interface Subject {
  trace: Trace;
  source: Source;
}

export const provenance = (
  { trace, source }: Subject,
  model: ModelInfo,
): Omit<ReadoutRun, 'method' | 'settings' | 'choices' | 'readouts'> => ({
  format: RUN_FORMAT,
  version: RUN_VERSION,
  id: crypto.randomUUID(),
  createdAt: new Date().toISOString(),
  appVersion,
  model,
  source,
  trace,
});

const hasRepeats = (keys: unknown[]): boolean => new Set(keys).size < keys.length;

function faultOf(run: Run): string | undefined {
  const results = run.method === 'readout' ? run.readouts : run.probes;
  if (results.some(({ boundary }) => boundary > run.trace.sentences.length))
    return 'a result lies past the end of its trace';
  if (run.trace.task === doorKey.id) gridOf(validate(DoorKeyContext, run.trace.context, 'The DoorKey state'));
  if (run.method === 'readout') {
    if (run.readouts.some(({ logits }) => logits.length !== run.choices.length)) return 'a readout lacks a logit';
    return hasRepeats(run.readouts.map((readout) => readout.boundary)) ? 'a boundary is there twice' : undefined;
  }
  const indices = run.probes.flatMap(({ boundary, purpose, continuations }) =>
    [-1, ...continuations.map(({ index }) => index)].map((index) => `${boundary} ${purpose} ${index}`),
  );
  if (hasRepeats(indices)) return 'a probe or a continuation is there twice';
  return run.probes.some(({ planned, continuations }) => continuations.some(({ index }) => index >= planned))
    ? 'a continuation was never planned'
    : undefined;
}

/** Version 2 only adds fields. A version 1 run has no `chatFormat`, so it matches no loaded model and nothing joins it. */
const migrated = (json: unknown): unknown => (isObject(json) && json.version === 1 ? { ...json, version: 2 } : json);

export function parseRun(json: unknown, name: string): Run {
  if (isObject(json) && typeof json.version === 'number' && json.version > RUN_VERSION) {
    throw new InputError(
      `${name} is a version ${json.version} run. This Juncture reads up to version ${RUN_VERSION}: update it.`,
    );
  }
  const run = validate(Run, migrated(json), name);
  const fault = faultOf(run);
  if (fault) throw new InputError(`${name} is damaged: ${fault}.`);
  return run;
}
