import * as v from 'valibot';
import { sha256 } from '../../hash';
import { PassingFault } from '../../hub/network';
import { validate } from '../../input';
import { InputError } from '../../input-error';
import { DEFAULT_CONCURRENCY } from '../../limits';
import { randomKey } from '../../stats/random';
import type { Prompt } from '../../tasks/prompt';
import { candidateTokens } from '../candidates';
import type { ChatFormat } from '../chat-format';
import {
  PUBLISHED_CONTEXT,
  type Model,
  type ModelInfo,
  type Piece,
  type SampleRequest,
  type Score,
  type ScoreRequest,
} from '../model';
import { nearestFirst, roomAfter } from '../pieces';
import { Connection } from './connection';
import { llamaCpp, tokensOf, vllm, type Dialect } from './dialects';
import { inParallel } from './in-parallel';
import { serverFormat } from './server-format';

export interface ServerChoice {
  address: string;
  key?: string;
  /** The served model's name. The first, if absent. */
  model?: string;
  /** Requests at a time. */
  concurrency?: number;
}

const Models = v.object({
  data: v.array(
    v.object({
      id: v.string(),
      owned_by: v.string(),
      /** vLLM's path or repository, which a served name can hide. */
      root: v.nullish(v.string()),
      max_model_len: v.nullish(v.number()),
      meta: v.nullish(v.looseObject({ n_ctx: v.optional(v.number()) })),
    }),
  ),
});
const Chunk = v.object({
  choices: v.optional(v.array(v.object({ text: v.string(), finish_reason: v.nullish(v.string()) })), []),
  usage: v.nullish(v.object({ completion_tokens: v.number() })),
  error: v.optional(v.unknown()),
});

const DIALECTS = new Map([
  ['vllm', vllm],
  ['llamacpp', llamaCpp],
]);
// A server sends a control token whole, so one that the model spells out in ordinary tokens stays.
const CONTROL_TOKEN = /<[|｜][\w▁]+[|｜]>/g;
// What may be a control token: <|end|>, <think>, <tool_call>, [INST] and their like.
const MARKER = /<[^\s<>]{1,60}>|\[\/?[A-Z_]{1,30}\]/g;

/** A vLLM or llama.cpp server behind the model interface. Prompts go to it as token ids, from its own tokenizer. */
export class ServerModel implements Model {
  readonly batching = 'parallel';
  info!: ModelInfo;
  format!: ChatFormat;
  /** For each marker met in a text, whether the server takes it for one token. */
  private readonly controlTokens = new Map<string, boolean>();

  private constructor(
    private readonly connection: Connection,
    private readonly dialect: Dialect,
    private readonly name: string,
    private readonly context: number,
    private readonly lanes: number,
  ) {}

  static async connect(
    { address, key, model, concurrency = DEFAULT_CONCURRENCY }: ServerChoice,
    { signal, onNotice }: { signal?: AbortSignal; onNotice(text: string): void },
  ): Promise<ServerModel> {
    const connection = new Connection(address, key);
    const { data } = validate(
      Models,
      await connection.json('v1/models', undefined, signal),
      `${connection.host}'s list of models`,
    );
    const served = data.find(({ id }) => !model || id === model);
    if (!served)
      throw new InputError(
        `${connection.host} does not serve ${model ?? 'any model'}. It has: ${data.map(({ id }) => id).join(', ')}.`,
      );
    const dialect = DIALECTS.get(served.owned_by);
    if (!dialect)
      throw new InputError(
        `${connection.host} is neither vLLM nor llama.cpp, so its samplers cannot be set with certainty.`,
      );

    const server = new ServerModel(
      connection,
      dialect,
      served.id,
      served.max_model_len ?? served.meta?.n_ctx ?? Infinity,
      concurrency,
    );
    const tokenize = (prompt: Prompt): Promise<number[]> => server.tokenize(prompt, signal);
    server.format = await serverFormat({ connection, dialect, name: served.id, tokenize }, signal);
    // Runs are shared, so they name the kind of server, and tell two apart only by a hash. A GGUF is always repacked.
    const device = `a ${dialect.backend} server`;
    server.info = {
      name: served.id,
      revision: null,
      fingerprint: (await sha256(JSON.stringify([connection.host, served.root, { ...served.meta, n_ctx: 0 }]))).slice(
        0,
        16,
      ),
      backend: dialect.backend,
      device,
      ...(await server.format.identity()),
      practice: false,
      quantised: dialect === llamaCpp,
    };
    if (server.context < PUBLISHED_CONTEXT)
      onNotice(
        `The server's context is ${server.context} tokens a request, against the published runs' ${PUBLISHED_CONTEXT}. Longer continuations are cut off, and go ungraded.`,
      );
    return server;
  }

  /** A server finds control tokens anywhere, so one in a text part is sent in two halves. */
  async tokenize(prompt: Prompt, signal?: AbortSignal): Promise<number[]> {
    const texts = [''];
    for (const part of prompt) {
      const [first, ...rest] = 'markup' in part ? [part.markup] : await this.cutInsideControlTokens(part.text, signal);
      texts.push(texts.pop() + first, ...rest);
    }
    const ids: number[][] = [];
    for (const text of texts) ids.push(await this.tokensOfMarkup(text, signal));
    return ids.flat();
  }

  async detokenize(tokens: number[], signal?: AbortSignal): Promise<string> {
    const answer = await this.connection.json('detokenize', { model: this.name, tokens }, signal);
    const field = this.dialect.textField;
    return validate(v.object({ [field]: v.string() }), answer, "The server's text")[field];
  }

  async *score({
    prompts,
    candidates,
    topTokens,
    focus,
    signal: stop,
    onProgress,
  }: ScoreRequest): AsyncGenerator<Score[]> {
    const { shared, tokens, ...scoredAs } = await candidateTokens(
      { tokenize: (prompt) => this.tokenize(prompt, stop), detokenize: (ids) => this.detokenize(ids, stop) },
      candidates,
    );
    let done = 0;
    yield* inParallel<number, Score>(
      nearestFirst(prompts.length, focus),
      this.lanes,
      stop,
      async (index, emit, signal) => {
        const prompt = (await this.tokenize(prompts[index], signal)).concat(shared);
        const complete = (body: object): Promise<unknown> =>
          this.connection.json('v1/completions', { model: this.name, prompt, max_tokens: 1, ...body }, signal);
        const logits = await this.dialect.logits(complete, tokens);
        if (!logits.every((logit) => logit !== undefined)) {
          throw new InputError(
            `The server gave no logit for "${candidates[logits.indexOf(undefined)]}". An older vLLM reports only its top 20 tokens: update it.`,
          );
        }
        emit({
          index,
          logits,
          ...scoredAs,
          ...(topTokens && { vocabulary: await this.dialect.vocabulary(complete, tokens, logits, topTokens) }),
        });
        onProgress?.('computing', ++done / prompts.length);
      },
    );
  }

  async *sample({ jobs, settings, signal: stop }: SampleRequest): AsyncGenerator<Piece[]> {
    const prompts: number[][] = [];
    for (const { prefix } of jobs) prompts.push(await this.tokenize(prefix, stop));
    const tasks = jobs.flatMap(({ seed, indices }, job) =>
      indices.map((index) => ({ job, index, seed: randomKey(seed, index)[0] >>> 1 })),
    );

    yield* inParallel<(typeof tasks)[number], Piece>(
      tasks.values(),
      this.lanes,
      stop,
      ({ job, index, seed }, emit, signal) => {
        const maxTokens = roomAfter(prompts[job].length, settings, this.context);
        const sampling = this.dialect.sampling(settings, prompts[job].length + maxTokens);
        const body = {
          model: this.name,
          prompt: prompts[job],
          max_tokens: maxTokens,
          seed,
          stream: true,
          stream_options: { include_usage: true },
          ...sampling,
        };
        let attempts = 0;
        return this.connection.patiently(signal, async () => {
          // A server need not repeat itself under load, so what a broken attempt wrote is withdrawn.
          if (attempts++ > 0) emit({ job, index, text: '', tokens: 0, restart: true });
          let [reason, tokens]: [string | null | undefined, number] = [null, 0];
          for await (const event of this.connection.events('v1/completions', body, signal)) {
            const { choices, usage, error } = validate(Chunk, event, "The server's answer");
            if (error)
              throw new PassingFault(
                `The server failed in the middle of a continuation: ${JSON.stringify(error).slice(0, 300)}`,
              );
            if (choices[0]?.text) emit({ job, index, text: choices[0].text.replaceAll(CONTROL_TOKEN, ''), tokens: 0 });
            [reason, tokens] = [choices[0]?.finish_reason ?? reason, usage?.completion_tokens ?? tokens];
          }
          if (reason !== 'stop' && reason !== 'length') throw new PassingFault('The server broke off a continuation.');
          emit({ job, index, text: '', tokens, end: reason });
        });
      },
    );
  }

  dispose(): void {}

  private async tokensOfMarkup(markup: string, signal?: AbortSignal): Promise<number[]> {
    return tokensOf(
      await this.connection.json('tokenize', { model: this.name, ...this.dialect.tokenizing(markup) }, signal),
    );
  }

  private async cutInsideControlTokens(text: string, signal?: AbortSignal): Promise<string[]> {
    const cuts = [0];
    for (const { 0: marker, index } of text.matchAll(MARKER)) {
      if (!this.controlTokens.has(marker))
        this.controlTokens.set(marker, (await this.tokensOfMarkup(marker, signal)).length === 1);
      if (this.controlTokens.get(marker)) cuts.push(index + 1);
    }
    return cuts.map((cut, at) => text.slice(cut, cuts[at + 1]));
  }
}
