import type { ModelRecord } from '@mlc-ai/web-llm';
import { parseConfig } from '../engine/checkpoint/config';
import { describeAdapter, findAdapter } from '../engine/gpu/device';
import { forecast, type Forecast } from '../engine/gpu/forecast';
import { NonFiniteError } from '../engine/runner';
import { selfCheck, type GoldenPrompt, type PromptCheck } from '../engine/self-check';
import { browserMemory } from '../hub/file-cache';
import { InputError } from '../input-error';
import { candidateTokens } from '../models/candidates';
import { loadChoice, type ModelChoice } from '../models/catalogue';
import type { EngineModel } from '../models/engine-model';
import type { JobWatch, Model, ModelInfo } from '../models/model';
import type { deleteWebLlm, listWebLlm } from '../models/web-llm/load';
import type { Readout, ReadoutRun, ResampleSettings } from '../store/run';
import type { Prompt } from '../tasks/prompt';
import type { Trace } from '../tasks/task';
import { sampleProbes, type ProbeUpdate, type ProbeWork } from './probe';
import { measureReadouts, type ReadoutOptions } from './readout';
import { measureSpeed, type Speed } from './speed';
import { writeTrace, type Writing } from './write-trace';

export interface Progress {
  stage: string;
  share: number;
}

/** What has happened since the last report. */
export type Report<Result> = (results: Result[], progress?: Progress) => unknown;

export interface Adapter {
  description: string;
  isSoftware: boolean;
}

const MILLISECONDS_BETWEEN_REPORTS = 50;

/** The loaded model and the job that it is doing, as the page drives them from across a worker's boundary. */
export class Instrument {
  private loaded: Model | null = null;
  private readonly undo: (() => unknown)[] = [];
  private controller = new AbortController();
  private focus = 0;

  constructor(private readonly gpu: GPU | undefined) {}

  async adapter(): Promise<Adapter | null> {
    const adapter = await findAdapter(this.gpu);
    return (
      adapter && {
        description: describeAdapter(adapter),
        isSoftware: adapter.info.isFallbackAdapter,
      }
    );
  }

  async forecast(config: unknown, budget: number): Promise<Forecast | null> {
    const adapter = await findAdapter(this.gpu);
    return adapter && forecast(parseConfig(config), budget, adapter.limits.maxStorageBufferBindingSize);
  }

  async listWebLlm(hub: string, own: ModelRecord[]): ReturnType<typeof listWebLlm> {
    return (await import('../models/web-llm/load')).listWebLlm(this.gpu, hub, own);
  }

  async deleteWebLlm(...what: Parameters<typeof deleteWebLlm>): Promise<void> {
    await (await import('../models/web-llm/load')).deleteWebLlm(...what);
  }

  /** Undefined if it is stopped. `notify` is given the new budget when running out of memory has lowered it. */
  async load(
    choice: ModelChoice,
    budget: number,
    report: Report<never>,
    notify: (text: string, budget?: number) => unknown,
  ): Promise<ModelInfo | undefined> {
    await this.unload();
    try {
      return await this.job(report, async (watch) => {
        const model = await loadChoice(choice, {
          ...watch,
          gpu: this.gpu,
          budget,
          memory: browserMemory,
          onNotice: notify,
          onRecovery: (fault, lowered) =>
            fault.outOfMemory
              ? notify(`The GPU ran out of memory. The job goes on within ${Math.round(lowered / 1e6)} MB.`, lowered)
              : notify('The GPU was reset. The model is reloaded and the job goes on.'),
          defer: (undo) => this.undo.push(undo),
        });
        this.loaded = model;
        this.undo.push(() => model.dispose());
        return model.info;
      });
    } finally {
      if (!this.loaded) await this.unload();
    }
  }

  async unload(): Promise<void> {
    this.loaded = null;
    for (const undo of this.undo.splice(0).reverse()) await undo();
  }

  /** A device that gives non-finite logits fails with no rows. */
  selfCheck(prompts: GoldenPrompt[], report: Report<never>): Promise<PromptCheck[] | undefined> {
    const { engine } = this.model as EngineModel;
    return this.job(report, (watch) =>
      selfCheck(engine, prompts, watch).catch((error) =>
        error instanceof NonFiniteError ? [] : Promise.reject(error),
      ),
    );
  }

  speed(report: Report<never>): Promise<Speed | undefined> {
    return this.job(report, (watch) => measureSpeed(this.model, watch));
  }

  tokenize(prompt: Prompt): Promise<number[]> {
    return this.model.tokenize(prompt);
  }

  /** Refuses by name a candidate that is not one token. */
  async checkCandidates(texts: string[]): Promise<void> {
    const encoded = await Promise.all(texts.map((text) => this.model.tokenize([{ text }])));
    candidateTokens(texts, encoded);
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
    return this.stream(report, (watch) =>
      measureReadouts(this.model, run, { ...options, ...watch, focus: () => this.focus }),
    );
  }

  probes(work: ProbeWork, report: Report<ProbeUpdate>): Promise<void> {
    return this.stream(report, (watch) => sampleProbes(this.model, work, watch));
  }

  write(blank: Trace, settings: ResampleSettings, run: ReadoutRun | null, report: Report<Writing>): Promise<void> {
    return this.stream(report, (watch) => writeTrace(this.model, blank, settings, run, watch));
  }

  private get model(): Model {
    if (!this.loaded) throw new InputError('No model is loaded. Choose one on the Model screen.');
    return this.loaded;
  }

  /** Gives undefined if it is stopped. */
  private async job<Result>(
    report: Report<never>,
    work: (watch: JobWatch) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { signal } = (this.controller = new AbortController());
    try {
      return await work({ signal, onProgress: (stage, share) => report([], { stage, share }) });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Resolves once every result has been reported, also when the job is stopped. */
  private async stream<Result>(
    report: Report<Result>,
    work: (watch: JobWatch) => AsyncIterable<Result[]>,
  ): Promise<void> {
    const unsent: Result[][] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const send = (): unknown => {
      clearTimeout(timer);
      timer = undefined;
      return report(unsent.splice(0).flat());
    };
    await this.job(report, async (watch) => {
      for await (const results of work(watch)) {
        unsent.push(results);
        timer ??= setTimeout(send, MILLISECONDS_BETWEEN_REPORTS);
      }
    }).finally(send);
  }
}
