import { nucleus, race } from '../../engine/cpu/draw';
import { summarise } from '../../engine/score';
import { InputError } from '../../input-error';
import { randomKey } from '../../stats/random';
import type { Prompt } from '../../tasks/prompt';
import { candidateTokens } from '../candidates';
import type { ChatFormat } from '../chat-format';
import type { Model, ModelInfo, Piece, SampleRequest, Score, ScoreRequest } from '../model';
import { nearestFirst, pieceMaker, roomAfter } from '../pieces';
import type { SelfCheck } from '../self-check';
import type { TextCodec } from '../text-codec';
import { CONTEXT, type Sequence } from './runtime';

export interface WebLlmParts {
  sequence: Sequence;
  codec: TextCodec;
  stopTokens: number[];
}

/**
 * WebLLM behind the model interface. It only runs the forward pass: its own sampler leaves the prompt out of the
 * penalty and gives neighbouring seeds the same first token, so tokens are drawn here, as the engine draws them.
 * Its cache holds one sequence and cannot be rewound, so every prompt and continuation is prefilled afresh.
 */
export class WebLlmModel implements Model {
  readonly batching = 'none';

  constructor(
    readonly info: ModelInfo,
    readonly format: ChatFormat,
    private readonly parts: WebLlmParts,
    readonly selfCheck?: SelfCheck,
  ) {}

  async tokenize(prompt: Prompt): Promise<number[]> {
    return this.parts.codec.encode(prompt);
  }

  async *score({ prompts, candidates, topTokens, focus, signal, onProgress }: ScoreRequest): AsyncGenerator<Score[]> {
    const { sequence, codec } = this.parts;
    const { shared, tokens, ...scoredAs } = await candidateTokens(this, candidates);
    let done = 0;
    for (const index of nearestFirst(prompts.length, focus)) {
      const ids = codec.encode(prompts[index]).concat(shared);
      if (ids.length > CONTEXT)
        throw new InputError(`The prompt has ${ids.length} tokens; this model is loaded with a context of ${CONTEXT}.`);
      const all = await sequence.start(ids, signal);
      const logits = tokens.map((token) => all[token]);
      onProgress?.('computing', ++done / prompts.length);
      yield [{ index, logits, ...scoredAs, ...codec.spell(topTokens ? summarise(all, topTokens) : undefined) }];
    }
  }

  async *sample({ jobs, settings, signal }: SampleRequest): AsyncGenerator<Piece[]> {
    const { sequence, codec, stopTokens } = this.parts;
    const pieceOf = pieceMaker(codec);
    for (const [job, { prefix, seed, indices }] of jobs.entries()) {
      const ids = codec.encode(prefix);
      const room = roomAfter(ids.length, settings, CONTEXT);
      for (const index of indices) {
        const seen = new Set(ids);
        let logits = await sequence.start(ids, signal);
        for (let step = 0; ; step++) {
          const token = race(nucleus(logits, seen, settings), randomKey(seed, index, step));
          const end = stopTokens.includes(token) ? 'stop' : step + 1 === room ? 'length' : undefined;
          yield [pieceOf({ job, index, token: end === 'stop' ? null : token, end })];
          if (end) break;
          seen.add(token);
          logits = await sequence.extend([token], signal);
        }
      }
    }
  }

  async detokenize(ids: number[]): Promise<string> {
    return this.parts.codec.decode(ids);
  }

  dispose(): void {
    this.parts.sequence.dispose();
  }
}
