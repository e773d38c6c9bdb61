import { InputError } from '../input-error';
import { Branch } from './branch';
import type { Checkpoint } from './checkpoint/checkpoint';
import { DeviceError, type Runner } from './runner';
import { sampleTree, type SampleEvent, type SampleRequest } from './sample';
import { scoreTree, type Score, type ScoreRequest } from './score';
import { Session, type Usage } from './session';

/** Makes the runner that takes over after a fault. */
export type RunnerFactory = (fault: DeviceError) => Promise<Runner>;

const MAX_FAULTS_IN_A_ROW = 4;

/** A model on token ids. Jobs run one at a time, in the order in which they start, and share one cache. */
export class Engine {
  readonly usage: Usage = { tokensComputed: 0, loadingSeconds: 0 };
  private session: Session;
  private lastJob: Promise<void> = Promise.resolve();

  constructor(
    readonly checkpoint: Checkpoint,
    runner: Runner,
    private readonly replaceRunner: RunnerFactory,
  ) {
    this.session = new Session(checkpoint, runner, this.usage);
  }

  get runner(): Runner {
    return this.session.runner;
  }

  /** The candidates' logits after each sequence, in batches as they are ready. */
  async *score(request: ScoreRequest): AsyncGenerator<Score[]> {
    this.checkIds(request.candidates, 'The candidates');
    request.sequences.forEach((sequence, index) => this.checkSequence(sequence, `Sequence ${index}`));
    const unanswered = new Set(request.sequences.keys());
    yield* this.run((session) => scoreTree(session, request, unanswered));
  }

  /** Every continuation's next token, a step at a time. One that reaches the model's context limit ends there. */
  async *sample(request: SampleRequest): AsyncGenerator<SampleEvent[]> {
    const jobs = request.jobs.map((job) => {
      this.checkSequence(job.prefix, 'The prefix');
      return {
        ...job,
        maxTokens: Math.min(job.maxTokens, this.checkpoint.config.maxPositions - job.prefix.length + 1),
      };
    });
    const waiting = jobs.flatMap(({ prefix, indices }, job) =>
      indices.length ? [new Branch(job, prefix, indices)] : [],
    );
    yield* this.run((session) => sampleTree(session, { ...request, jobs }, waiting));
  }

  /** Empties the cache and the counts, and keeps the kernels and weights. No job may be running. */
  reset(): this {
    this.session.tree.makeRoom(Infinity);
    Object.assign(this.usage, { tokensComputed: 0, loadingSeconds: 0 });
    return this;
  }

  dispose(): void {
    this.runner.dispose();
  }

  /** Runs a job, and after a device fault resumes it on a new device. */
  private async *run<Result>(attempt: (session: Session) => AsyncGenerator<Result[]>): AsyncGenerator<Result[]> {
    const previous = this.lastJob;
    let finish!: () => void;
    this.lastJob = new Promise((resolve) => (finish = resolve));
    await previous;
    try {
      let fault: DeviceError | undefined;
      for (let faults = 0; ;) {
        try {
          if (fault) this.session = new Session(this.checkpoint, await this.replaceRunner(fault), this.usage);
          for await (const results of attempt(this.session)) {
            if (results.length === 0) continue;
            faults = 0;
            yield results;
          }
          return;
        } catch (error) {
          if (!(error instanceof DeviceError) || ++faults > MAX_FAULTS_IN_A_ROW) throw error;
          fault = error;
          this.runner.dispose();
        }
      }
    } finally {
      this.session.tree.trim();
      finish();
    }
  }

  private checkIds(ids: number[], what: string): void {
    const { vocabulary } = this.checkpoint.config;
    const stray = ids.find((id) => !Number.isInteger(id) || id < 0 || id >= vocabulary);
    if (stray !== undefined) {
      throw new InputError(`${what}: token id ${stray} is outside the model's vocabulary (0 to ${vocabulary - 1}).`);
    }
  }

  private checkSequence(sequence: number[], what: string): void {
    const { maxPositions } = this.checkpoint.config;
    if (sequence.length === 0) throw new InputError(`${what} is empty.`);
    if (sequence.length > maxPositions) {
      throw new InputError(`${what} has ${sequence.length} tokens; the model's context holds ${maxPositions}.`);
    }
    this.checkIds(sequence, what);
  }
}
