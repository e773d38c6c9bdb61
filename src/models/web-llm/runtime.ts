// WebLLM's engine as a forward pass over token ids, which can be stopped and gives no logits after a GPU error.
import type { LogitProcessor, MLCEngineInterface, ModelRecord } from '@mlc-ai/web-llm';
import { DeviceError, NonFiniteError } from '../../engine/runner';
import { messageOf } from '../../input';
import type { JobWatch } from '../model';
import { DeviceMonitor } from './device-monitor';

/** The corpus's own limit. WebLLM's records stop at 4,096. */
export const CONTEXT = 10_240;

/** The GPU cannot be stopped inside a chunk, and WebLLM's own are of 1,024 tokens. */
export const LONGEST_CHUNK = 256;

/** One sequence, which can be extended or begun again but not rewound. */
export interface Sequence {
  readonly chunkSize: number;
  /** Begins again with these tokens, and gives the logits that follow them. */
  start(ids: number[], signal?: AbortSignal): Promise<Float32Array>;
  /** Adds these tokens, and gives the logits that follow them. */
  extend(ids: number[], signal?: AbortSignal): Promise<Float32Array>;
  dispose(): void;
}

/** Keeps the raw logits of each forward call, which WebLLM shows to nothing else. */
class LogitTap implements LogitProcessor {
  private logits: Float32Array | undefined;

  processLogits(logits: Float32Array): Float32Array {
    this.logits = logits.slice();
    return logits;
  }

  processSampledToken(): void {}

  resetState(): void {}

  /** Each call's logits are given once, so that they cannot stand in for the next call's. */
  take(): Float32Array {
    const { logits } = this;
    this.logits = undefined;
    if (!logits) throw new Error('WebLLM gave no logits.');
    return logits;
  }
}

/** Rejects as soon as the signal is aborted. The work itself goes on. */
function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

export class Runtime implements Sequence {
  private onFault: ((fault: Error) => void) | undefined;
  private readonly monitor = new DeviceMonitor();
  private fault: Error | undefined;
  private isDisposed = false;
  /** Settles when WebLLM is idle. A stopped job leaves its chunk running. */
  private idle: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly engine: MLCEngineInterface,
    private readonly tap: LogitTap,
    readonly chunkSize: number,
  ) {
    const { lost } = this.monitor;
    lost.addEventListener('abort', () => this.fail(lost.reason));
  }

  /** Loads the weights, and fetches those that are not stored. It holds no device if it fails or is stopped. */
  static async open(
    record: ModelRecord,
    chunkSize: number,
    { gpu, signal, onProgress }: JobWatch & { gpu: GPU },
  ): Promise<Runtime> {
    // WebLLM is 6 MB, and is fetched only when the user asks for one of its models.
    const { MLCEngine } = await import('@mlc-ai/web-llm');
    signal?.throwIfAborted();
    const tap = new LogitTap();
    const engine = new MLCEngine({
      appConfig: { model_list: [record] },
      logitProcessorRegistry: new Map([[record.model_id, tap]]),
    });
    const runtime = new Runtime(engine, tap, chunkSize);
    const { monitor } = runtime;
    const settings = { context_window_size: CONTEXT, sliding_window_size: -1, tokenizer_files: ['tokenizer.json'] };
    engine.setInitProgressCallback(({ progress }) => {
      // Unloading stops only the downloads that have begun. WebLLM reports before the first, and after each shard.
      if (runtime.isDisposed) throw new Error('The load has ended.');
      onProgress?.('loading', progress);
    });
    const dispose = (): void => runtime.dispose();
    signal?.addEventListener('abort', dispose);
    try {
      await monitor.capture(gpu, () => untilAborted(engine.reload(record.model_id, settings), monitor.lost));
      await monitor.throwIfFaulty();
      signal?.throwIfAborted();
      return runtime;
    } catch (error) {
      runtime.dispose();
      throw error;
    } finally {
      signal?.removeEventListener('abort', dispose);
    }
  }

  /** `listener` is told once, when a fault ends the runtime. One that has already ended it is thrown. */
  reportFaultTo(listener: (fault: Error) => void): void {
    if (this.fault) throw this.fault;
    this.onFault = listener;
  }

  async start(ids: number[], signal?: AbortSignal): Promise<Float32Array> {
    await this.call(() => this.engine.resetChat(), signal);
    return this.extend(ids, signal);
  }

  async extend(ids: number[], signal?: AbortSignal): Promise<Float32Array> {
    let logits: Float32Array = new Float32Array();
    for (let start = 0; start < ids.length; start += this.chunkSize) {
      const chunk = ids.slice(start, start + this.chunkSize);
      logits = await this.call(() => this.forward(chunk), signal);
    }
    if (!logits.every(Number.isFinite)) throw new NonFiniteError();
    return logits;
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    // Unloading can fail once the device is lost, and destroying the device frees the same memory.
    this.engine.unload().catch(() => {});
    this.monitor.destroy();
  }

  private async forward(chunk: number[]): Promise<Float32Array> {
    await this.engine.forwardTokensAndSample(chunk, chunk.length > 1);
    await this.monitor.throwIfFaulty();
    const logits = this.tap.take();
    // These would be shown as equal probabilities. They are what a buffer holds when no kernel has written to it.
    if (Number.isFinite(logits[0]) && logits.every((logit) => logit === logits[0]))
      throw new Error('Every token has the same logit.');
    return logits;
  }

  /** Runs one call at a time. A call that fails leaves WebLLM's cache in an unknown state, and so ends the runtime. */
  private async call<Result>(action: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    const result = this.idle.then(async () => {
      signal?.throwIfAborted();
      if (this.fault) throw this.fault;
      try {
        return await untilAborted(action(), this.monitor.lost);
      } catch (error) {
        throw this.fail(error);
      }
    });
    this.idle = result.catch(() => {});
    return untilAborted(result, signal);
  }

  private fail(error: unknown): Error {
    if (this.fault) return this.fault;
    this.fault = new DeviceError(messageOf(error));
    if (!this.isDisposed) this.onFault?.(this.fault);
    this.dispose();
    return this.fault;
  }
}
