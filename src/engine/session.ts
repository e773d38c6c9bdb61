import { InputError } from '../input-error';
import type { Checkpoint } from './checkpoint/checkpoint';
import { slotsPerToken, type Chain, type Demand, type Runner, type Watch } from './runner';
import { TokenTree } from './token-tree';

export interface JobWatch {
  signal?: AbortSignal;
  /** Files are checked, the device is checked, weights go to the device, and prompts are computed. The share runs from 0 to 1. */
  onProgress?(stage: 'checking' | 'self-check' | 'loading' | 'computing', share: number): void;
}

export interface Usage {
  tokensComputed: number;
  loadingSeconds: number;
}

/** A runner and the tree that describes its cache. A lost device ends both. */
export class Session {
  readonly tree: TokenTree;

  constructor(
    readonly checkpoint: Checkpoint,
    readonly runner: Runner,
    private readonly usage: Usage,
  ) {
    this.tree = new TokenTree(runner.limits.slots, slotsPerToken(checkpoint.config));
  }

  async prepare(demand: Demand, { signal, onProgress }: JobWatch): Promise<void> {
    const { slots, rows } = this.runner.limits;
    const started = performance.now();
    await this.runner.prepare(
      { slots: Math.min(demand.slots, slots), rows: Math.min(demand.rows, rows), head: demand.head },
      { signal, onProgress: (share) => onProgress?.('loading', share) },
    );
    this.usage.loadingSeconds += (performance.now() - started) / 1000;
  }

  async forward(chains: Chain[], watch: Watch): Promise<void> {
    watch.signal?.throwIfAborted();
    await this.runner.forward(chains, watch);
    for (const chain of chains) this.usage.tokensComputed += chain.tokens.length;
  }

  cacheTooSmall(): InputError {
    const tokens = Math.floor(this.runner.limits.slots / this.tree.pool.perToken);
    return new InputError(`The text needs more than the ${tokens} tokens of cache that fit. Allow more GPU memory.`);
  }
}
