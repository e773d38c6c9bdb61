import { InputError } from '../input-error';
import { loadChoice, type ModelChoice } from '../models/catalogue';
import type { JobWatch, Model, ModelInfo } from '../models/model';
import type { Readout, ReadoutRun, ResampleRun } from '../store/run';
import type { Prompt } from '../tasks/prompt';
import { sampleProbes, type ProbeKey, type ProbeUpdate } from './probe';
import { measureReadouts, type ReadoutOptions } from './readout';

export interface Progress {
  stage: string;
  share: number;
}

/** What has happened since the last report. */
export type Report<Result> = (results: Result[], progress?: Progress) => unknown;

const MILLISECONDS_BETWEEN_REPORTS = 50;

/** The loaded model and the job that it is doing, as the page drives them from across a worker's boundary. */
export class Instrument {
  private model: Model | null = null;
  private controller = new AbortController();
  private focus = 0;

  constructor(private readonly gpu: GPU | undefined) {}

  async load(choice: ModelChoice, budget: number): Promise<ModelInfo> {
    this.model?.dispose();
    this.model = null;
    this.model = await loadChoice(choice, { gpu: this.gpu, budget });
    return this.model.info;
  }

  async tokenize(prompt: Prompt): Promise<number[] | null> {
    return this.model?.tokenize(prompt) ?? null;
  }

  setFocus(boundary: number): void {
    this.focus = boundary;
  }

  stop(): void {
    this.controller.abort();
  }

  readouts(
    run: ReadoutRun,
    options: Pick<ReadoutOptions, 'only' | 'topTokens'>,
    report: Report<Readout>,
  ): Promise<void> {
    return this.stream(
      (model, watch) => measureReadouts(model, run, { ...options, ...watch, focus: () => this.focus }),
      report,
    );
  }

  probes(run: ResampleRun, keys: ProbeKey[], report: Report<ProbeUpdate>): Promise<void> {
    return this.stream((model, watch) => sampleProbes(model, run, keys, watch), report);
  }

  /** Resolves once every result has been reported, also when the job is stopped. */
  private async stream<Result>(
    job: (model: Model, watch: JobWatch) => AsyncIterable<Result[]>,
    report: Report<Result>,
  ): Promise<void> {
    if (!this.model) throw new InputError('No model is loaded. Choose one on the Model screen.');
    const { signal } = (this.controller = new AbortController());
    let unsent: Result[][] = [];
    let sentAt = -Infinity;
    const send = (progress?: Progress): unknown => {
      const results = unsent.flat();
      [unsent, sentAt] = [[], performance.now()];
      return report(results, progress);
    };
    try {
      for await (const results of job(this.model, { signal, onProgress: (stage, share) => send({ stage, share }) })) {
        unsent.push(results);
        if (performance.now() - sentAt > MILLISECONDS_BETWEEN_REPORTS) send();
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await send();
    }
  }
}
