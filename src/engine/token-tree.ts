import { SlotPool } from './slots';

export interface TreeNode {
  token: number;
  position: number;
  parent: TreeNode | null;
  children: Map<number, TreeNode>;
  /** Empty until computed. A computed node's ancestors are all computed. */
  slots: number[];
  /** How many unfinished sequences pass through it. */
  wanted: number;
  lastUsed: number;
}

// Enough for several long traces, and a bound on what a long visit accumulates.
const MAX_IDLE_SLOTS = 65536;

export function* lineage(node: TreeNode | null): Generator<TreeNode> {
  for (; node; node = node.parent) yield node;
}

/** The trie of every prompt whose keys and values are cached or about to be. It outlives a call. */
export class TokenTree {
  readonly pool: SlotPool;
  private readonly roots = new Map<number, TreeNode>();
  private readonly computed = new Set<TreeNode>();
  private clock = 0;

  constructor(slotLimit: number, slotsPerToken: number) {
    this.pool = new SlotPool(slotLimit, slotsPerToken);
  }

  /** The slots from the root to a node, with room for `length` positions. */
  pathTo(node: TreeNode | null, length: number): Uint32Array {
    const path = new Uint32Array(length * this.pool.perToken);
    for (; node; node = node.parent) path.set(node.slots, node.position * this.pool.perToken);
    return path;
  }

  /** Adds a sequence and gives its last node, which stays wanted until `release`. */
  want(tokens: number[]): TreeNode {
    let parent: TreeNode | null = null;
    for (const [position, token] of tokens.entries()) {
      const siblings: Map<number, TreeNode> = parent?.children ?? this.roots;
      let node = siblings.get(token);
      if (!node) {
        node = { token, position, parent, children: new Map(), slots: [], wanted: 0, lastUsed: 0 };
        siblings.set(token, node);
      }
      node.wanted++;
      parent = node;
    }
    return parent!;
  }

  release(end: TreeNode): void {
    for (const node of lineage(end)) {
      node.wanted--;
      this.dropIfUnused(node);
    }
  }

  /** Begins a pass. The paths that it `touch`es cannot be evicted until the next begins. */
  beginPass(): void {
    this.clock++;
  }

  touch(end: TreeNode | null): void {
    for (let node = end; node && node.lastUsed < this.clock; node = node.parent) node.lastUsed = this.clock;
  }

  assign(node: TreeNode): void {
    node.slots = Array.from({ length: this.pool.perToken }, () => this.pool.take());
    this.computed.add(node);
  }

  evict(node: TreeNode): void {
    for (const slot of node.slots) this.pool.release(slot);
    node.slots = [];
    this.computed.delete(node);
    this.dropIfUnused(node);
  }

  /** Evicts towards `slots` free ones: the least recently used first, and wanted nodes only if `evenWanted`. */
  makeRoom(slots: number, evenWanted = false): boolean {
    if (this.pool.free >= slots) return true;
    const spare = [...this.computed].filter((node) => (node.wanted ? evenWanted && node.lastUsed < this.clock : true));
    // A parent is wanted and used at least as much as its child, so this order takes leaves first.
    spare.sort(
      (a, b) => Math.sign(a.wanted) - Math.sign(b.wanted) || a.lastUsed - b.lastUsed || b.position - a.position,
    );
    for (const node of spare) {
      if (this.pool.free >= slots) break;
      this.evict(node);
    }
    return this.pool.free >= slots;
  }

  trim(): void {
    this.makeRoom(this.pool.limit - MAX_IDLE_SLOTS);
  }

  private dropIfUnused(node: TreeNode): void {
    if (node.wanted === 0 && node.slots.length === 0) (node.parent?.children ?? this.roots).delete(node.token);
  }
}
