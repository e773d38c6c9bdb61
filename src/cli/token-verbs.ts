// The verbs that work on token ids, and so need no tokenizer.
import * as v from 'valibot';
import { validate, wholeNumber } from '../input';
import { DEFAULT_SETTINGS } from '../measure/probe';
import type { CheckedEngine } from '../models/checked-engine';
import { verdictOf } from '../models/self-check';
import { ResampleSettings } from '../store/run';
import type { Verb } from './arguments';
import { ENGINE_OPTIONS, loadEngine } from './model-options';
import { showProgress, watchProgress } from './progress';

const Ids = v.array(v.number());
const { temperature, topP, repetitionPenalty, maxTokens, seed } = ResampleSettings.entries;

const LogitsRequest = v.object({ candidates: v.pipe(Ids, v.nonEmpty()), sequences: v.array(Ids) });
const SampleRequest = v.object({
  prefix: Ids,
  n: wholeNumber(1, 1e6),
  max_tokens: maxTokens,
  temperature,
  top_p: topP,
  repetition_penalty: repetitionPenalty,
  seed: v.optional(seed, DEFAULT_SETTINGS.seed),
});

async function withStats({ engine, selfCheck }: CheckedEngine, work: () => Promise<object>): Promise<string> {
  const started = performance.now();
  const result = await work();
  const stats = {
    device: engine.runner.device,
    tokens_computed: engine.usage.tokensComputed,
    peak_gpu_bytes: engine.runner.peakGpuBytes,
    seconds: (performance.now() - started) / 1000 - engine.usage.loadingSeconds,
    ...(verdictOf(selfCheck).selfCheck === 'failed' && { self_check: 'failed' }),
  };
  return `${JSON.stringify({ ...result, stats })}\n`;
}

export const logits: Verb = {
  files: ['REQUEST.json'],
  summary: 'Reads {candidates, sequences} as token ids. Prints {logits, stats}, with a row for each sequence.',
  options: ENGINE_OPTIONS,
  async run(input) {
    const { json, name } = await input.json();
    const request = validate(LogitsRequest, json, name);
    const loaded = await loadEngine(input);
    return withStats(loaded, async () => {
      const rows: number[][] = [];
      for await (const scores of loaded.engine.score({ ...request, ...watchProgress })) {
        for (const score of scores) rows[score.index] = score.logits;
      }
      return { logits: rows };
    });
  },
};

export const sample: Verb = {
  files: ['REQUEST.json'],
  summary:
    'Reads {prefix, n, max_tokens, temperature, top_p, repetition_penalty, seed}. Prints {continuations, stats}, as token ids.',
  options: ENGINE_OPTIONS,
  async run(input) {
    const { json, name } = await input.json();
    const { prefix, n, ...request } = validate(SampleRequest, json, name);
    const jobs = [{ prefix, seed: request.seed, indices: [...Array(n).keys()], maxTokens: request.max_tokens }];
    const sampling = {
      temperature: request.temperature,
      topP: request.top_p,
      repetitionPenalty: request.repetition_penalty,
    };
    const loaded = await loadEngine(input);
    return withStats(loaded, async () => {
      const continuations = Array.from({ length: n }, (): number[] => []);
      let finished = 0;
      for await (const events of loaded.engine.sample({ jobs, sampling, ...watchProgress })) {
        for (const { index, token } of events) if (token !== null) continuations[index].push(token);
        finished += events.filter((event) => event.end).length;
        showProgress(`${finished} of ${n} continuations`);
      }
      return { continuations };
    });
  },
};
