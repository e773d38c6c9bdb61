import type { JobWatch } from '../engine/session';
import type { Sampling } from '../engine/runner';
import type { Prompt } from '../tasks/prompt';
import type { ChatFormat } from './chat-format';
import type { SelfCheck } from './self-check';
import type { Family } from './transcript';

export type { JobWatch, Sampling };

/** Which model made a number, and where. Stored with every run. */
export interface ModelInfo {
  name: string;
  /** The Hub's commit, if the files are known to be that revision's. */
  revision: string | null;
  /** Tells two checkpoints of the same name apart. Null when the back end does not show its weights. */
  fingerprint: string | null;
  backend: string;
  /** The adapter's description, or `cpu`. */
  device: string;
  /** How the model marks its turns. */
  family: Family;
  /** A hash of how its prompts are framed. Absent from a run that was framed without the model's own template. */
  chatFormat?: string;
  /** The practice model's numbers say nothing about any real model. */
  practice: boolean;
  /** Whether the weights were changed from the published ones. */
  quantised: boolean;
  /** How this device did in the model's self-check. Absent if it has not been checked. */
  selfCheck?: 'passed' | 'failed';
}

export interface ScoreRequest extends JobWatch {
  prompts: Prompt[];
  /** The tokens that they share join the prompt, and their next tokens must all differ. */
  candidates: readonly string[];
  /** Also give the whole vocabulary's normaliser, and this many top tokens. */
  topTokens?: number;
  /** The prompt that the user is looking at. Its neighbours are scored first. */
  focus?(): number;
}

export interface Score {
  /** Which prompt. */
  index: number;
  /** Raw, in the candidates' order. */
  logits: number[];
  /** If any candidate is several tokens: the one token of each that was scored. */
  scoredAs?: string[];
  vocabulary?: { logNormaliser: number; top: { text: string; logit: number }[] };
}

export interface SampleJob {
  prefix: Prompt;
  seed: number;
  /** Which continuations. Continuation i depends only on the prefix, the settings, the seed and i. */
  indices: number[];
}

/** The corpus's limit on a prefix and its continuation together. */
export const PUBLISHED_CONTEXT = 10_000;

export interface SampleSettings extends Sampling {
  /** New tokens in one continuation. */
  maxTokens: number;
  /** Prefix and continuation together. */
  contextLimit: number;
}

export interface SampleRequest extends JobWatch {
  /** A back end may batch them, and share what their prefixes have in common. */
  jobs: SampleJob[];
  settings: SampleSettings;
}

/** More of one continuation. Control tokens are dropped from its text. */
export interface Piece {
  job: number;
  index: number;
  text: string;
  tokens: number;
  /** Its earlier pieces are withdrawn, and it begins again. */
  restart?: true;
  /** Set on its last piece: the model ended it, or a limit cut it off. */
  end?: 'stop' | 'length';
}

/**
 * How a back end computes many sequences: as one `tree` in which what they share is computed once, in `parallel` but
 * each by itself, or with `none` of that, one after another and each from its first token.
 */
export type Batching = 'tree' | 'parallel' | 'none';

/** Every back end. Results stream in batches; a request's `signal` stops it, and the iteration then throws. */
export interface Model {
  readonly info: ModelInfo;
  readonly format: ChatFormat;
  readonly batching: Batching;
  /** The figures behind `info.selfCheck`. */
  readonly selfCheck?: SelfCheck;
  score(request: ScoreRequest): AsyncIterable<Score[]>;
  sample(request: SampleRequest): AsyncIterable<Piece[]>;
  /** The ids that the model is given for a prompt. */
  tokenize(prompt: Prompt): Promise<number[]>;
  detokenize(ids: number[]): Promise<string>;
  dispose(): void;
}
