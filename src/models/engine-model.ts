import { openCheckpoint } from '../engine/checkpoint/checkpoint';
import type { Folder } from '../engine/checkpoint/files';
import type { Engine } from '../engine/engine';
import { sha256 } from '../hash';
import type { Manifest } from '../hub/manifest';
import type { Prompt } from '../tasks/prompt';
import { candidateTokens } from './candidates';
import { ChatFormat } from './chat-format';
import { readTemplateSource } from './chat-template';
import { openCheckedEngine, type LoadOptions } from './checked-engine';
import type { Model, ModelInfo, Piece, SampleRequest, Score, ScoreRequest } from './model';
import { pieceMaker, roomAfter } from './pieces';
import { verdictOf, type SelfCheck } from './self-check';
import { TextCodec } from './text-codec';

export interface Identity extends Pick<ModelInfo, 'name' | 'revision' | 'practice'> {
  /** Of all the weights, where no revision says what they are. */
  weightsHash?: string;
}

export const PRACTICE: Identity = { name: 'Practice model', revision: null, practice: true };

export const hubIdentity = ({ repo, revision }: Pick<Manifest, 'repo' | 'revision'>): Identity => ({
  name: repo,
  revision,
  practice: false,
});
export const folderIdentity = (name: string, weightsHash?: string): Identity => ({
  name: `${name} (local folder)`,
  revision: null,
  practice: false,
  weightsHash,
});

/** The engine behind the model interface. */
export class EngineModel implements Model {
  readonly batching = 'tree';

  private constructor(
    readonly engine: Engine,
    readonly codec: TextCodec,
    readonly format: ChatFormat,
    readonly info: ModelInfo,
    readonly selfCheck: SelfCheck | undefined,
  ) {}

  static async load(
    folder: Folder,
    { weightsHash, ...identity }: Identity,
    options: LoadOptions,
  ): Promise<EngineModel> {
    const checkpoint = await openCheckpoint(folder);
    const [codec, template] = await Promise.all([TextCodec.load(folder), readTemplateSource(folder)]);
    const format = await ChatFormat.create(template, async (prompt) => codec.encode(prompt));
    const framing = await format.identity();
    const { engine, fingerprint, selfCheck } = await openCheckedEngine(checkpoint, options);
    const info = {
      ...identity,
      fingerprint: weightsHash ? (await sha256(fingerprint + weightsHash)).slice(0, 16) : fingerprint,
      backend: 'engine',
      device: engine.runner.device,
      ...framing,
      quantised: false,
      ...verdictOf(selfCheck),
    };
    return new EngineModel(engine, codec, format, info, selfCheck);
  }

  async *score({ prompts, candidates, ...rest }: ScoreRequest): AsyncGenerator<Score[]> {
    const { shared, tokens, ...scoredAs } = await candidateTokens(this, candidates);
    const request = {
      ...rest,
      candidates: tokens,
      sequences: prompts.map((prompt) => this.codec.encode(prompt).concat(shared)),
    };
    for await (const scores of this.engine.score(request)) {
      yield scores.map(({ index, logits, vocabulary }) => ({
        index,
        logits,
        ...scoredAs,
        ...this.codec.spell(vocabulary),
      }));
    }
  }

  async *sample({ jobs, settings, ...watch }: SampleRequest): AsyncGenerator<Piece[]> {
    const tokenJobs = jobs.map((job) => {
      const prefix = this.codec.encode(job.prefix);
      return { ...job, prefix, maxTokens: roomAfter(prefix.length, settings) };
    });
    const pieceOf = pieceMaker(this.codec);
    for await (const events of this.engine.sample({ ...watch, jobs: tokenJobs, sampling: settings }))
      yield events.map(pieceOf);
  }

  async tokenize(prompt: Prompt): Promise<number[]> {
    return this.codec.encode(prompt);
  }

  async detokenize(ids: number[]): Promise<string> {
    return this.codec.decode(ids);
  }

  dispose(): void {
    this.engine.dispose();
  }
}
