import type { Config } from '../checkpoint/config';
import type { Gpu } from './device';
import { cachePairOf, cachePairs, slotBytes } from './shapes';

/** Keys and values by slot, in float32: [slot, kvHeads, headSize] for each pair of layers. */
export class KeyValueCache {
  capacity = 0;
  private readonly buffers: GPUBuffer[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly config: Config,
  ) {}

  /** A layer's keys and its values. */
  of(layer: number): GPUBuffer[] {
    const pair = cachePairOf(this.config, layer);
    return this.buffers.slice(2 * pair, 2 * pair + 2);
  }

  /** One buffer at a time, so that growing needs little more memory than the result. */
  async grow(capacity: number): Promise<void> {
    if (capacity <= this.capacity) return;
    for (let index = 0; index < 2 * cachePairs(this.config); index++) {
      const old = this.buffers.at(index);
      this.buffers[index] = this.gpu.allocate('cache', capacity * slotBytes(this.config));
      if (!old) continue;
      this.gpu.copy(old, 0, this.buffers[index], 0, old.size);
      await this.gpu.free([old]);
    }
    this.capacity = capacity;
  }
}
