import type { RandomKey } from '../stats/random';
import { hasSlidingLayers, type Config } from './checkpoint/config';

/** A position holds a cache slot for the full layers, and then one for the sliding layers if there are any. */
export const slotsPerToken = (config: Config): number => (hasSlidingLayers(config) ? 2 : 1);

/** Consecutive nodes of one path through the tree. */
export interface Chain {
  tokens: number[];
  /** The position of the first token. */
  start: number;
  /** [position, slotsPerToken], for the chain and all its ancestors. */
  path: Uint32Array;
  /** Which tokens need a result, as ascending indices into `tokens`. */
  outputs: number[];
}

export interface Sampling {
  /** 0 is greedy. */
  temperature: number;
  topP: number;
  repetitionPenalty: number;
}

/** The draws to make from one output. */
export interface Drawing {
  /** The distinct tokens so far, prompt included. */
  seen: ReadonlySet<number>;
  keys: RandomKey[];
}

export interface Demand {
  slots: number;
  rows: number;
  /** Whether the whole head is needed. */
  head: boolean;
}

export interface Watch {
  signal?: AbortSignal;
  /** Called with the share that is done, from 0 to 1. */
  onProgress?(share: number): void;
}

export interface RunnerLimits {
  slots: number;
  /** Tokens, and outputs among them, in one forward pass. */
  rows: number;
  outputs: number;
  /** Outputs that one call of `logits` or `draw` can take. */
  lanes: number;
}

/** The arithmetic of a model on one device. It holds the keys and values; the caller decides what each slot is for. */
export interface Runner {
  readonly device: string;
  readonly limits: RunnerLimits;
  readonly peakGpuBytes: number;
  /** Loads what a job of this size will use, so that the job itself only computes. */
  prepare(demand: Demand, watch: Watch): Promise<void>;
  /** Computes the chains, parents before children. The three calls below refer to its outputs, in order. */
  forward(chains: Chain[], watch: Watch): Promise<void>;
  /** Each output after the final norm: [hidden]. */
  states(): Promise<Float32Array[]>;
  /** [vocabulary] for each of a range of outputs. */
  logits(first: number, count: number): Promise<Float32Array[]>;
  /** A token for each key of each output. */
  draw(drawings: Drawing[], sampling: Sampling): Promise<number[][]>;
  dispose(): void;
}

export class NonFiniteError extends Error {
  override name = 'NonFiniteError';
  override message =
    'The model produced a non-finite logit (NaN or infinity). Its weights may be damaged, or this GPU may compute them wrongly.';
}

/** The device is unusable, but a new one may work. */
export class DeviceError extends Error {
  override name = 'DeviceError';

  constructor(
    message: string,
    readonly outOfMemory = false,
  ) {
    super(message);
  }
}
