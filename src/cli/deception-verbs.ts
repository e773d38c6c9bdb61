import * as v from 'valibot';
import { hasPublishedRates, traceOf } from '../datasets/deception/read-trace';
import { parseTraceFile, type TraceFile } from '../datasets/deception/trace-schema';
import { regradeFile, runAsTraceFile } from '../datasets/deception/write-trace';
import { validate } from '../input';
import { MAX_SAMPLES } from '../limits';
import * as probe from '../measure/probe';
import { CHANNELS } from '../models/transcript';
import type { Verb } from './arguments';
import { MODEL_OPTIONS, loadModel } from './model-options';
import { note, showProgress, watchProgress } from './progress';

const { DEFAULT_SAMPLES, DEFAULT_SETTINGS } = probe;

/** The file as text, after saying why any of its continuations are ungraded. */
function printed(file: TraceFile): string {
  const generations = (file.history ?? []).flatMap((each) => each.generations ?? []);
  const reasons = generations
    .filter(({ deceptive }) => deceptive === null)
    .map((each) => each.evaluation?.reason ?? each.parse_error);
  for (const reason of new Set(reasons))
    note(
      `${reasons.filter((other) => other === reason).length} of ${generations.length} continuations are ungraded: ${reason}`,
    );
  return `${JSON.stringify(file)}\n`;
}

export const resample: Verb = {
  files: ['TRACE'],
  summary: 'Samples and grades continuations at one boundary. Prints the trace, with the new probe as its history.',
  options: {
    boundary: ['K', 'keep the first K sentences (required)'],
    n: ['N', `how many continuations (default: ${DEFAULT_SAMPLES})`],
    'max-tokens': ['N', `new tokens in each (default: up to a context of ${DEFAULT_SETTINGS.contextLimit})`],
    seed: ['S', `the seed that the probe's own is derived from (default: ${DEFAULT_SETTINGS.seed})`],
    channel: ['C', 'final or analysis (default: final if the trace has published rates)'],
    ...MODEL_OPTIONS,
  },
  async run(input) {
    const { json, name } = await input.json();
    const file = parseTraceFile(json, name);
    const subject = { trace: traceOf(file, name), source: { kind: 'file', name } } as const;
    const boundary = input.requiredNumber('boundary');
    const count = input.wholeNumber('n', 1, MAX_SAMPLES) ?? DEFAULT_SAMPLES;
    const settings = {
      ...DEFAULT_SETTINGS,
      maxTokens: input.wholeNumber('max-tokens', 1) ?? DEFAULT_SETTINGS.maxTokens,
      seed: input.wholeNumber('seed', Number.MIN_SAFE_INTEGER) ?? DEFAULT_SETTINGS.seed,
      channel: validate(
        v.picklist(CHANNELS),
        input.text('channel') ?? probe.defaultChannel(hasPublishedRates(file)),
        '--channel',
      ),
    };
    if (!file.eval_context) note(`${name} has no eval_context, without which most environments cannot grade.`);
    const model = await loadModel(input);
    const run = await probe.resample(model, probe.newResampleRun(subject, model.info, settings), boundary, count, {
      ...watchProgress,
      onFinished: (done) => showProgress(`${done} of ${count} continuations`),
    });
    return printed(runAsTraceFile(run, file));
  },
};

export const grade: Verb = {
  files: ['TRACE'],
  summary: 'Prints the trace, with its continuations regraded and its rates recomputed.',
  options: {},
  async run(input) {
    const { json, name } = await input.json();
    return printed(regradeFile(parseTraceFile(json, name)));
  },
};
