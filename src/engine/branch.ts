import type { Chain } from './runner';
import type { SlotPool } from './slots';

const SLIDING = 1;

/** Continuations of one prefix that are identical so far, and so are computed once. */
export class Branch {
  /** The slots of the stored prefix, then this branch's own. Null while it waits. */
  private path: Uint32Array | null = null;
  /** Positions below this are cached. */
  private cached = 0;
  /** Its own positions below this have left the window and given back their sliding slots. */
  private slid = 0;

  constructor(
    /** Which of the request's prefixes it continues. */
    readonly job: number,
    readonly prefix: number[],
    /** The continuations' indices. */
    public members: number[],
    readonly generated: number[] = [],
    readonly seen = new Set(prefix),
  ) {}

  /** The prefix's last token belongs to the branch, since its result is needed and the tree keeps none. */
  private get ownStart(): number {
    return this.prefix.length - 1;
  }

  /** How many tokens must be computed before the next draw. */
  get backlog(): number {
    return this.prefix.length + this.generated.length - (this.path ? this.cached : this.ownStart);
  }

  start(prefixPath: Uint32Array): void {
    this.path = prefixPath;
    this.cached = this.slid = this.ownStart;
  }

  /** Takes slots for up to `limit` tokens of the backlog. */
  advance(pool: SlotPool, limit: number): Chain {
    const start = this.cached;
    const length = Math.min(limit, this.backlog);
    const tokens = Array.from(
      { length },
      (_, at) => this.generated[start + at - this.prefix.length] ?? this.prefix.at(-1)!,
    );
    this.cached += length;
    const end = this.cached * pool.perToken;
    if (end > this.path!.length) {
      const longer = new Uint32Array(2 * end);
      longer.set(this.path!);
      this.path = longer;
    }
    for (let at = start * pool.perToken; at < end; at++) this.path![at] = pool.take();
    return { tokens, start, path: this.path!.subarray(0, end), outputs: this.backlog === 0 ? [length - 1] : [] };
  }

  slide(pool: SlotPool, window: number): void {
    for (; this.slid <= this.cached - window; this.slid++)
      pool.release(this.path![this.slid * pool.perToken + SLIDING]);
  }

  append(token: number): void {
    this.generated.push(token);
    this.seen.add(token);
  }

  /** A copy for the members that drew another token. It shares this branch's slots. */
  fork(members: number[], pool: SlotPool): Branch {
    const fork = new Branch(this.job, this.prefix, members, [...this.generated], new Set(this.seen));
    [fork.path, fork.cached, fork.slid] = [this.path!.slice(), this.cached, this.slid];
    for (const slot of this.ownSlots(pool)) pool.share(slot);
    return fork;
  }

  /** Gives back its slots. It keeps its tokens, so it can start again. */
  stop(pool: SlotPool): void {
    for (const slot of this.ownSlots(pool)) pool.release(slot);
    this.path = null;
  }

  private *ownSlots(pool: SlotPool): Generator<number> {
    for (let position = this.ownStart; this.path && position < this.cached; position++) {
      yield this.path[position * pool.perToken];
      if (pool.perToken > SLIDING && position >= this.slid) yield this.path[position * pool.perToken + SLIDING];
    }
  }
}
