import type { ModelRecord } from '@mlc-ai/web-llm';
import { describeAdapter, findAdapter } from '../engine/gpu/device';
import { browserMemory } from '../hub/file-cache';
import { InputError } from '../input-error';
import { candidateTokens } from '../models/candidates';
import { loadChoice, type LoadContext, type ModelChoice } from '../models/catalogue';
import { describeFit, type ModelSize } from '../models/fit';
import type { JobWatch, Model, ModelInfo } from '../models/model';
import type { SelfCheck } from '../models/self-check';
import type { deleteWebLlm, listWebLlm } from '../models/web-llm/listing';
import { Stoppable } from '../stoppable';
import type { Readout, ReadoutRun, ResampleSettings } from '../store/run';
import { promptText } from '../tasks/prompt';
import type { Trace } from '../tasks/task';
import {
  prefixOf,
  probeSeed,
  sampleProbes,
  type Conditions,
  type ProbeKey,
  type ProbeUpdate,
  type ProbeWork,
} from './probe';
import { measureReadouts, readoutPromptAt, type ReadoutOptions } from './readout';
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

export interface Loaded {
  info: ModelInfo;
  selfCheck?: SelfCheck;
}

/** The input at a boundary: a readout's, which has a date, or that of a probe with these settings. */
export type PromptRequest = { trace: Trace; boundary: number } & ({ date: string } | { settings: ResampleSettings });

export interface LoadEvents {
  /** Given the new budget when running out of memory has lowered it. */
  notify(text: string, budget?: number): unknown;
  /** The model can no longer be used, and has been unloaded. */
  lost(text: string): unknown;
}

const MILLISECONDS_BETWEEN_REPORTS = 50;

/** The loaded model and the job that it is doing, as the page drives them from across a worker's boundary. */
export class Instrument {
  private loaded: Model | null = null;
  private readonly undo: (() => unknown)[] = [];
  private readonly current = new Stoppable();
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

  /** Says how a model would run here. One that cannot is refused, with the reason. */
  describeFit(model: ModelSize, budget: number): Promise<string> {
    return describeFit(this.gpu, model, budget);
  }

  async listWebLlm(hub: string, own: ModelRecord[]): ReturnType<typeof listWebLlm> {
    return (await import('../models/web-llm/listing')).listWebLlm(this.gpu, hub, own);
  }

  async deleteWebLlm(...what: Parameters<typeof deleteWebLlm>): Promise<void> {
    await (await import('../models/web-llm/listing')).deleteWebLlm(...what);
  }

  /** Undefined if it is stopped. */
  async load(
    choice: ModelChoice,
    options: Pick<LoadContext, 'budget' | 'recheck' | 'storedOnly'>,
    report: Report<never>,
    events: LoadEvents,
  ): Promise<Loaded | undefined> {
    await this.unload();
    try {
      return await this.job(report, async (watch) => {
        const model = await loadChoice(choice, {
          ...watch,
          gpu: this.gpu,
          ...options,
          memory: browserMemory,
          onNotice: (text) => events.notify(text),
          onLost: (text) => void this.unload().then(() => events.lost(text)),
          onRecovery: (fault, lowered) =>
            fault.outOfMemory
              ? events.notify(
                  `The GPU ran out of memory. The job goes on within ${Math.round(lowered / 1e6)} MB.`,
                  lowered,
                )
              : events.notify('The GPU was reset. The model is reloaded and the job goes on.'),
          defer: (undo) => this.undo.push(undo),
        });
        this.loaded = model;
        this.undo.push(() => model.dispose());
        return { info: model.info, selfCheck: model.selfCheck };
      });
    } finally {
      if (!this.loaded) await this.unload();
    }
  }

  async unload(): Promise<void> {
    this.loaded = null;
    for (const undo of this.undo.splice(0).reverse()) await undo();
  }

  speed(report: Report<never>): Promise<Speed | undefined> {
    return this.job(report, (watch) => measureSpeed(this.model, watch));
  }

  async exactPrompt(request: PromptRequest): Promise<{ text: string; ids: number[] }> {
    const { format } = this.model;
    const prompt =
      'date' in request
        ? readoutPromptAt(format, request.trace, request.boundary, request.date)
        : prefixOf(format, request, request.boundary);
    return { text: promptText(prompt), ids: await this.model.tokenize(prompt) };
  }

  probeSeed(run: Conditions, key: ProbeKey): Promise<number> {
    return probeSeed(this.model, run, key);
  }

  /** Refuses by name a candidate that no token tells from the others. */
  async checkCandidates(texts: string[]): Promise<void> {
    await candidateTokens(this.model, texts);
  }

  setFocus(boundary: number): void {
    this.focus = boundary;
  }

  stop(): void {
    this.current.stop();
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
  private job<Result>(report: Report<never>, work: (watch: JobWatch) => Promise<Result>): Promise<Result | undefined> {
    return this.current.run((signal) => work({ signal, onProgress: (stage, share) => report([], { stage, share }) }));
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
