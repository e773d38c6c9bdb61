import type { LogitProcessor, MLCEngineInterface } from '@mlc-ai/web-llm';
import { nucleus, race } from '../../engine/cpu/draw';
import { NonFiniteError } from '../../engine/runner';
import { summarise } from '../../engine/score';
import { InputError } from '../../input-error';
import { randomKey } from '../../stats/random';
import type { Prompt } from '../../tasks/prompt';
import { candidateTokens } from '../candidates';
import type { ChatFormat } from '../chat-format';
import type { Model, ModelInfo, Piece, SampleRequest, Score, ScoreRequest } from '../model';
import { nearestFirst, pieceMaker, roomAfter } from '../pieces';
import type { TextCodec } from '../text-codec';

/** Keeps the raw logits of each forward call, which WebLLM shows to nothing else. */
export class LogitTap implements LogitProcessor {
  logits: Float32Array = new Float32Array();

  processLogits(logits: Float32Array): Float32Array {
    this.logits = logits.slice();
    return logits;
  }

  processSampledToken(): void {}

  resetState(): void {}
}

export interface WebLlmParts {
  engine: Pick<MLCEngineInterface, 'resetChat' | 'forwardTokensAndSample' | 'unload'>;
  tap: LogitTap;
  codec: TextCodec;
  stopTokens: number[];
  context: number;
}

/**
 * WebLLM behind the model interface. It only runs the forward pass: its own sampler leaves the prompt out of the
 * penalty and gives neighbouring seeds the same first token, so tokens are drawn here, as the engine draws them.
 * Its cache holds one sequence and cannot be rewound, so every prompt and continuation is prefilled afresh.
 */
export class WebLlmModel implements Model {
  constructor(
    readonly info: ModelInfo,
    readonly format: ChatFormat,
    private readonly parts: WebLlmParts,
  ) {}

  async tokenize(prompt: Prompt): Promise<number[]> {
    return this.parts.codec.encode(prompt);
  }

  async *score({ prompts, candidates, topTokens, focus, signal, onProgress }: ScoreRequest): AsyncGenerator<Score[]> {
    const { codec, context } = this.parts;
    const { shared, tokens, ...scoredAs } = await candidateTokens(this, candidates);
    let done = 0;
    for (const index of nearestFirst(prompts.length, focus)) {
      const ids = codec.encode(prompts[index]).concat(shared);
      if (ids.length > context)
        throw new InputError(`The prompt has ${ids.length} tokens; this model is loaded with a context of ${context}.`);
      const all = await this.forward(ids, true, signal);
      const logits = tokens.map((token) => all[token]);
      if (!logits.every(Number.isFinite)) throw new NonFiniteError();
      onProgress?.('computing', ++done / prompts.length);
      yield [{ index, logits, ...scoredAs, ...codec.spell(topTokens ? summarise(all, topTokens) : undefined) }];
    }
  }

  async *sample({ jobs, settings, signal }: SampleRequest): AsyncGenerator<Piece[]> {
    const { codec, stopTokens, context } = this.parts;
    const pieceOf = pieceMaker(codec);
    for (const [job, { prefix, seed, indices }] of jobs.entries()) {
      const ids = codec.encode(prefix);
      const room = roomAfter(ids.length, settings, context);
      for (const index of indices) {
        const seen = new Set(ids);
        for (let step = 0, input = ids, end: Piece['end']; !end; step++) {
          const token = race(
            nucleus(await this.forward(input, step === 0, signal), seen, settings),
            randomKey(seed, index, step),
          );
          end = stopTokens.includes(token) ? 'stop' : step + 1 === room ? 'length' : undefined;
          yield [pieceOf({ job, index, token: end === 'stop' ? null : token, end })];
          seen.add(token);
          input = [token];
        }
      }
    }
  }

  async detokenize(ids: number[]): Promise<string> {
    return this.parts.codec.decode(ids);
  }

  dispose(): void {
    void this.parts.engine.unload();
  }

  private async forward(ids: number[], afresh: boolean, signal: AbortSignal | undefined): Promise<Float32Array> {
    const { engine, tap } = this.parts;
    signal?.throwIfAborted();
    if (afresh) await engine.resetChat();
    await engine.forwardTokensAndSample(ids, afresh);
    return tap.logits;
  }
}
