// This device's speed on a model, and the time estimates that follow from it.
import type { Batching, JobWatch, Model } from '../models/model';
import { sum } from '../stats/distributions';
import { DEFAULT_SAMPLES, DEFAULT_SETTINGS } from './probe';

export interface Speed {
  batching: Batching;
  promptTokensPerSecond: number;
  /** Seconds for one more token of a lone continuation, and of each of 50. */
  loneStep: number;
  batchStep: number;
}

export interface Workload {
  /** With what the prompts share counted once. */
  promptTokens: number;
  /** With every prompt counted whole. */
  unsharedPromptTokens: number;
  /** Rounds that must follow one another, each of this many continuations. */
  rounds?: { continuations: number; tokens: number }[];
}

const PROMPT_WORDS = 256;
const STEPS = 3;

async function secondsOf(results: AsyncIterable<unknown>): Promise<number> {
  const started = performance.now();
  for await (const _ of results);
  return (performance.now() - started) / 1000;
}

export async function measureSpeed(model: Model, { signal, onProgress }: JobWatch): Promise<Speed> {
  const { batching } = model;
  // A tree computes identical continuations once, so it must draw unlike ones. The others gain nothing from that,
  // and llama.cpp's server fails on the broken UTF-8 that hot draws give.
  const temperature = batching === 'tree' ? 2 : 0;
  const sample = (text: string, count: number, maxTokens: number): Promise<number> =>
    secondsOf(
      model.sample({
        signal,
        jobs: [{ prefix: [{ text }], seed: 1, indices: [...Array(count).keys()] }],
        settings: { ...DEFAULT_SETTINGS, temperature, topP: 1, maxTokens },
      }),
    );
  const step = async (count: number): Promise<number> =>
    Math.max(1e-4, ((await sample('A', count, 1 + STEPS)) - (await sample('A', count, 1))) / STEPS);

  // The first call loads the weights.
  await secondsOf(
    model.sample({
      signal,
      onProgress,
      jobs: [{ prefix: [{ text: 'A' }], seed: 1, indices: [0] }],
      settings: { ...DEFAULT_SETTINGS, temperature, maxTokens: 1 },
    }),
  );
  onProgress?.('computing', 0);
  const loneStep = await step(1);
  const batchStep = batching === 'none' ? DEFAULT_SAMPLES * loneStep : await step(DEFAULT_SAMPLES);
  onProgress?.('computing', 0.6);
  // Random digits, so that no cache has seen them.
  const text = Array.from({ length: PROMPT_WORDS / 2 }, () => Math.floor(10 * Math.random())).join(' ');
  const tokens = (await model.tokenize([{ text }])).length;
  const seconds = await sample(text, 1, 1);
  return { batching, promptTokensPerSecond: tokens / seconds, loneStep, batchStep };
}

/** No continuation waits for another's end, but each pays for its whole prompt. */
function secondsOneByOne({ promptTokensPerSecond, loneStep }: Speed, workload: Workload): number {
  const { unsharedPromptTokens, rounds = [] } = workload;
  const sampled = sum(rounds.map((round) => round.continuations * round.tokens));
  return unsharedPromptTokens / promptTokensPerSecond + sampled * loneStep;
}

// The longest continuation of a round decides its length, and is well above the mean.
const LONGEST_OVER_MEAN = 2;

function secondsInBatches(
  { promptTokensPerSecond, loneStep, batchStep }: Speed,
  { promptTokens, rounds = [] }: Workload,
): number {
  const step = (count: number): number =>
    count > DEFAULT_SAMPLES
      ? (batchStep * count) / DEFAULT_SAMPLES
      : loneStep + ((batchStep - loneStep) * (count - 1)) / (DEFAULT_SAMPLES - 1);
  // Where weights are streamed, a long prompt costs little more than a short one: a step of a full batch reads them all too.
  const overhead = Math.min(batchStep, PROMPT_WORDS / promptTokensPerSecond / 2);
  const prompt = overhead + promptTokens * (1 / promptTokensPerSecond - overhead / PROMPT_WORDS);
  return rounds.reduce(
    (total, { continuations, tokens }) => total + tokens * (step(continuations) + (LONGEST_OVER_MEAN - 1) * loneStep),
    prompt,
  );
}

export const estimateSeconds = (speed: Speed, workload: Workload): number =>
  speed.batching === 'none' ? secondsOneByOne(speed, workload) : secondsInBatches(speed, workload);
