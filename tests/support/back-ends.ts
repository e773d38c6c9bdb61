// Stand-ins for the runtimes that cannot be installed with npm. Each computes the practice model on the plain forward pass.
import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { nodeFolder } from '../../src/cli/node-folder';
import { EngineModel, PRACTICE } from '../../src/models/engine-model';
import { WebLlmModel } from '../../src/models/web-llm/web-llm-model';
import { logSumExp, softmax } from '../../src/stats/distributions';
import { continuationsOf, logitsOf } from './engine';
import { listen } from './hub';

export const practiceModel = (gpu) => EngineModel.load(nodeFolder('public/practice'), PRACTICE, { gpu, budget: 4e9 });

export async function allLogits({ engine }, ids) {
  const candidates = [...Array(engine.checkpoint.config.vocabulary).keys()];
  return Float32Array.from((await logitsOf(engine, { sequences: [ids], candidates }))[0]);
}

/** The adapter on a plain sequence. tests/support/mlc-engine.ts stands in for WebLLM itself. */
export async function webLlmStandIn() {
  const inner = await practiceModel();
  let cached = [];
  const sequence = {
    start(ids, signal) {
      cached = [];
      return sequence.extend(ids, signal);
    },
    async extend(ids, signal) {
      signal?.throwIfAborted();
      cached = [...cached, ...ids];
      return allLogits(inner, cached);
    },
    dispose() {},
  };
  const { stopTokens } = inner.engine.checkpoint;
  return new WebLlmModel(inner.info, inner.format, { sequence, codec: inner.codec, stopTokens });
}

// The fields of vLLM 0.36's CompletionRequest that bear on sampling and scoring.
const VLLM_FIELDS =
  'model prompt max_tokens seed stream stream_options temperature top_p top_k min_p repetition_penalty presence_penalty frequency_penalty skip_special_tokens spaces_between_special_tokens watermarking logprobs logprob_token_ids return_tokens_as_token_ids';

/** `server.fault(path, response)` may answer a request itself, and then returns true. */
export async function serverStandIn(kind) {
  const inner = await practiceModel();
  const spell = (token) => inner.codec.spell({ top: [{ token }] }).vocabulary.top[0].text;
  const template = readFileSync('public/practice/chat_template.jinja', 'utf8');
  const state = { template, fault: undefined, requests: [], open: 0, mostOpen: 0, ignoresIds: false };

  async function scores(body) {
    const logits = await allLogits(inner, body.prompt);
    const logprob = (id) => logits[id] - logSumExp(logits);
    const top = [...logits.keys()].sort((a, b) => logits[b] - logits[a]).slice(0, body.logprobs ?? body.n_probs);
    if (kind === 'vllm') {
      const ids = state.ignoresIds ? top.slice(0, 1) : (body.logprob_token_ids ?? top);
      return {
        top_logprobs: [
          Object.fromEntries(
            ids.map((id) => [body.return_tokens_as_token_ids ? `token_id:${id}` : spell(id), logprob(id)]),
          ),
        ],
      };
    }
    const ids = body.logit_bias.map(([id]) => id);
    const top_probs = softmax(ids.map(logprob)).map((prob, at) => ({ id: ids[at], prob }));
    return {
      content: [
        body.post_sampling_probs
          ? { top_probs }
          : {
              id: ids[0],
              logprob: logprob(ids[0]),
              top_logprobs: top.map((id) => ({ token: spell(id), logprob: logprob(id) })),
            },
      ],
    };
  }

  async function answer(path, body, response) {
    if (path === '/v1/models') return { data: [{ id: 'practice', owned_by: kind, max_model_len: 10_000 }] };
    if (path === (kind === 'vllm' ? '/tokenizer_info' : '/props')) {
      if (state.template) return { chat_template: state.template };
      return void response.writeHead(404).write('{"detail":"Not Found"}');
    }
    if (path === '/detokenize') return { [kind === 'vllm' ? 'prompt' : 'content']: inner.codec.decode(body.tokens) };
    if (path === '/tokenize') return { tokens: inner.codec.encode([{ markup: body.prompt ?? body.content }]) };
    const unknown = kind === 'vllm' && Object.keys(body).find((field) => !VLLM_FIELDS.split(' ').includes(field));
    if (unknown) return void response.writeHead(400).write(`unknown field ${unknown}`);
    if (kind === 'vllm' && body.temperature > 2)
      return void response.writeHead(400).write('temperature must be in [0, 2]');
    if (!body.stream) return { choices: [{ logprobs: await scores(body) }] };
    const [tokens] = await continuationsOf(inner.engine, {
      ...body,
      prefix: body.prompt,
      n: 1,
      repetition_penalty: body.repetition_penalty ?? body.repeat_penalty,
    });
    const finish_reason = tokens.length === body.max_tokens ? 'length' : 'stop';
    const events = [
      ...tokens.map((token) => ({ choices: [{ text: spell(token) }] })),
      { choices: [{ text: '', finish_reason }] },
      { choices: [], usage: { completion_tokens: tokens.length } },
    ];
    response.write(`${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n\n`);
  }

  const server = await listen(async (request, response) => {
    if (request.method === 'OPTIONS')
      return response.writeHead(204, { 'Access-Control-Allow-Headers': 'authorization, content-type' }).end();
    const body = request.method === 'POST' ? await json(request) : undefined;
    state.requests.push({ path: request.url, body, key: request.headers.authorization });
    if (state.fault?.(request.url, response)) return;
    state.mostOpen = Math.max(state.mostOpen, ++state.open);
    const result = await answer(request.url, body, response);
    state.open--;
    response.end(result && JSON.stringify(result));
  });
  return Object.assign(state, server);
}
