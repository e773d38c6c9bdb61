/** Hands out the cache's slots, and counts the holders of each. */
export class SlotPool {
  private readonly holders: number[] = [];
  private readonly freed: number[] = [];

  constructor(
    readonly limit: number,
    /** How many slots one token takes. */
    readonly perToken: number,
  ) {}

  get used(): number {
    return this.holders.length - this.freed.length;
  }

  get free(): number {
    return this.limit - this.used;
  }

  take(): number {
    if (this.free === 0) throw new Error('The cache has no free slot.');
    const slot = this.freed.pop() ?? this.holders.length;
    this.holders[slot] = 1;
    return slot;
  }

  share(slot: number): void {
    this.holders[slot]++;
  }

  release(slot: number): void {
    if (--this.holders[slot] === 0) this.freed.push(slot);
  }
}
