import { openCheckpoint, type Checkpoint } from '../engine/checkpoint/checkpoint';
import { readBytes, type Folder } from '../engine/checkpoint/files';
import type { Engine } from '../engine/engine';
import { openEngine, type EngineOptions } from '../engine/open';
import { sha256 } from '../hash';
import type { Manifest } from '../hub/manifest';
import type { Prompt } from '../tasks/prompt';
import { candidateTokens } from './candidates';
import type { Model, ModelInfo, Piece, SampleRequest, Score, ScoreRequest } from './model';
import { pieceMaker, roomAfter } from './pieces';
import { TextCodec } from './text-codec';

export type Identity = Pick<ModelInfo, 'name' | 'revision' | 'practice'>;

export const PRACTICE: Identity = { name: 'Practice model', revision: null, practice: true };

export const pinnedIdentity = ({ repo, revision }: Manifest): Identity => ({ name: repo, revision, practice: false });
export const folderIdentity = (name: string): Identity => ({
  name: `${name} (local folder)`,
  revision: null,
  practice: false,
});

const FINGERPRINT_BYTES_PER_TENSOR = 1024;

/** A hash of the configuration and the start of every tensor: quick, and different for any retrained model. */
async function fingerprintOf({ config, tensors }: Checkpoint): Promise<string> {
  const parts = tensors.map(async ({ source, offset, bytes }) =>
    sha256(await readBytes(source, offset, Math.min(bytes, FINGERPRINT_BYTES_PER_TENSOR))),
  );
  return (await sha256(JSON.stringify([config, await Promise.all(parts)]))).slice(0, 16);
}

/** The engine behind the model interface. */
export class EngineModel implements Model {
  private constructor(
    readonly engine: Engine,
    readonly codec: TextCodec,
    readonly info: ModelInfo,
  ) {}

  static async load(folder: Folder, identity: Identity, options: EngineOptions): Promise<EngineModel> {
    const checkpoint = await openCheckpoint(folder);
    const [codec, fingerprint] = await Promise.all([TextCodec.load(folder), fingerprintOf(checkpoint)]);
    const engine = await openEngine(checkpoint, options);
    const { device } = engine.runner;
    return new EngineModel(engine, codec, {
      ...identity,
      fingerprint,
      backend: 'engine',
      device,
      family: 'harmony',
      quantised: false,
    });
  }

  async *score({ prompts, candidates, openings, ...rest }: ScoreRequest): AsyncGenerator<Score[]> {
    const { shared, tokens } = candidateTokens(
      candidates,
      candidates.map((text) => this.codec.encodeText(text)),
      openings,
    );
    const request = {
      ...rest,
      candidates: tokens,
      sequences: prompts.map((prompt) => this.codec.encode(prompt).concat(shared)),
    };
    for await (const scores of this.engine.score(request)) {
      yield scores.map(({ index, logits, vocabulary }) => ({ index, logits, ...this.codec.spell(vocabulary) }));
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

  dispose(): void {
    this.engine.dispose();
  }
}
