// Where vLLM's and llama.cpp's completion APIs differ.
import * as v from 'valibot';
import { validate } from '../../input';
import type { Sampling, Score } from '../model';

type Complete = (body: object) => Promise<unknown>;

export interface Dialect {
  backend: string;
  tokenizing(text: string): object;
  /** The field in which /detokenize answers. */
  textField: string;
  /** Answers with the fields of tokenizer_config.json, if the server was started with `templateFlag`. */
  templateRoute: string;
  templateFlag?: string;
  /** Names every sampler, since a server's own defaults would change the rates. */
  sampling(settings: Sampling, context: number): object;
  /** The candidates' logits, up to a constant; undefined for one that the server left out. */
  logits(complete: Complete, candidates: number[]): Promise<(number | undefined)[]>;
  /** The likeliest tokens, with the normaliser that goes with those `logits`. */
  vocabulary(
    complete: Complete,
    candidates: number[],
    logits: number[],
    count: number,
  ): Promise<NonNullable<Score['vocabulary']>>;
}

export const tokensOf = (answer: unknown): number[] =>
  validate(v.object({ tokens: v.array(v.number()) }), answer, "The server's tokens").tokens;

const firstChoice = <Schema extends v.GenericSchema>(logprobs: Schema, answer: unknown): v.InferOutput<Schema> =>
  (
    validate(v.object({ choices: v.tuple([v.object({ logprobs })]) }), answer, "The server's answer").choices[0] as {
      logprobs: v.InferOutput<Schema>;
    }
  ).logprobs;

const VllmLogprobs = v.object({ top_logprobs: v.tuple([v.record(v.string(), v.number())]) });
const RAW: Sampling = { temperature: 1, topP: 1, repetitionPenalty: 1 };
// vLLM's default ceiling. A version without `logprob_token_ids` ignores that, and gives these.
const VLLM_TOP = 20;

/** Its order is fixed: penalty, temperature, top-p. Its log-probabilities are those before all three. */
export const vllm: Dialect = {
  backend: 'vLLM',
  tokenizing: (prompt) => ({ prompt, add_special_tokens: false }),
  textField: 'prompt',
  templateRoute: 'tokenizer_info',
  templateFlag: '--enable-tokenizer-info-endpoint',
  sampling: ({ temperature, topP, repetitionPenalty }) => ({
    temperature,
    top_p: topP,
    repetition_penalty: repetitionPenalty,
    top_k: -1,
    min_p: 0,
    presence_penalty: 0,
    frequency_penalty: 0,
    skip_special_tokens: false,
    spaces_between_special_tokens: false,
    watermarking: false,
  }),
  async logits(complete, candidates) {
    const answer = await complete({
      ...vllm.sampling(RAW, 0),
      logprobs: VLLM_TOP,
      logprob_token_ids: candidates,
      return_tokens_as_token_ids: true,
    });
    const [byToken] = firstChoice(VllmLogprobs, answer).top_logprobs;
    // It writes −9999 for minus infinity.
    return candidates.map((id) => (byToken[`token_id:${id}`] > -9999 ? byToken[`token_id:${id}`] : undefined));
  },
  async vocabulary(complete, _, __, count) {
    const [byText] = firstChoice(
      VllmLogprobs,
      await complete({ ...vllm.sampling(RAW, 0), logprobs: count }),
    ).top_logprobs;
    const top = Object.entries(byText).map(([text, logit]) => ({ text, logit }));
    return { logNormaliser: 0, top: top.sort((a, b) => b.logit - a.logit).slice(0, count) };
  },
};

const LlamaShares = v.object({
  content: v.tuple([v.object({ top_probs: v.array(v.object({ id: v.number(), prob: v.number() })) })]),
});
const LlamaLogprobs = v.object({
  content: v.tuple([
    v.object({
      id: v.number(),
      logprob: v.number(),
      top_logprobs: v.array(v.object({ token: v.string(), logprob: v.number() })),
    }),
  ]),
});

/** It cannot be asked for tokens by id. The same large bias on each candidate leaves only them, with their gaps intact. */
const onlyCandidates = (candidates: number[]): object => ({
  ...llamaCpp.sampling(RAW, 0),
  logit_bias: candidates.map((id) => [id, 200]),
  samplers: ['top_k'],
  top_k: candidates.length,
});

export const llamaCpp: Dialect = {
  backend: 'llama.cpp',
  tokenizing: (content) => ({ content, add_special: false, parse_special: true }),
  textField: 'content',
  templateRoute: 'props',
  sampling: ({ temperature, topP, repetitionPenalty }, context) => ({
    samplers: ['penalties', 'temperature', 'top_p'],
    temperature,
    top_p: topP,
    repeat_penalty: repetitionPenalty,
    repeat_last_n: context,
    presence_penalty: 0,
    frequency_penalty: 0,
    top_k: 0,
    min_p: 0,
    dynatemp_range: 0,
    mirostat: 0,
    cache_prompt: true,
  }),
  async logits(complete, candidates) {
    const answer = await complete({
      ...onlyCandidates(candidates),
      n_probs: candidates.length,
      post_sampling_probs: true,
    });
    const [{ top_probs }] = firstChoice(LlamaShares, answer).content;
    return candidates.map(
      (id) => top_probs.filter((entry) => entry.id === id && entry.prob > 0).map((entry) => Math.log(entry.prob))[0],
    );
  },
  async vocabulary(complete, candidates, logits, count) {
    // The token drawn is a candidate, and its log-probability before any bias ties the two scales together.
    const [drawn] = firstChoice(
      LlamaLogprobs,
      await complete({ ...onlyCandidates(candidates), n_probs: count, post_sampling_probs: false }),
    ).content;
    const logNormaliser = logits[candidates.indexOf(drawn.id)] - drawn.logprob;
    return {
      logNormaliser,
      top: drawn.top_logprobs.map(({ token, logprob }) => ({ text: token, logit: logprob + logNormaliser })),
    };
  },
};
