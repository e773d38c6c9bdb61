import type { Checkpoint } from '../checkpoint/checkpoint';
import type { Config } from '../checkpoint/config';
import { KeyValueCache } from './cache';
import type { Gpu } from './device';
import type { Kernels } from './kernels';
import type { MemoryPlan } from './memory-plan';
import type { Scratch } from './scratch';
import { denseTile, expertTile, expertTiles, rowGroups, type Tiling } from './product';
import { outputStrides } from './shapes';
import { PANEL_ROWS, type Slab } from './slabs';
import { Uploader } from './uploader';
import { Weights } from './weights';

/** Everything that a model holds on one device, and the matrix product that all its parts use. */
export class Workspace {
  readonly config: Config;
  readonly scratch: Scratch;
  readonly cache: KeyValueCache;
  readonly uploader: Uploader;
  readonly weights: Weights;
  private readonly uniforms = new Map<string, GPUBuffer>();

  constructor(
    readonly gpu: Gpu,
    readonly checkpoint: Checkpoint,
    readonly plan: MemoryPlan,
    readonly kernels: Kernels,
    readonly tiling: Tiling,
  ) {
    this.config = checkpoint.config;
    const buffers = Object.entries(plan.scratchSizes).map(([name, bytes]) => [
      name,
      gpu.allocate(name, bytes, name === 'readback'),
    ]);
    this.scratch = Object.fromEntries(buffers);
    this.cache = new KeyValueCache(gpu, this.config);
    this.uploader = new Uploader(gpu, kernels.interleave, this.scratch.staging);
    this.weights = new Weights(gpu, plan, this.uploader);
    for (const slab of [...Object.values(plan.slabs.layers[0]).flat(), ...plan.slabs.head]) this.describe(slab);
  }

  /** A buffer that holds these numbers for good. */
  uniform(...values: number[]): GPUBuffer {
    const key = values.join();
    if (!this.uniforms.has(key)) {
      this.uniforms.set(key, this.gpu.allocate('uniform', 4 * values.length));
      this.gpu.write(this.uniforms.get(key)!, Uint32Array.from(values));
    }
    return this.uniforms.get(key)!;
  }

  read(source: GPUBuffer, words: number): Promise<ArrayBuffer> {
    return this.gpu.read(source, 0, 4 * words, this.scratch.readback);
  }

  /** Reads [count, stride] floats, and gives the first `length` of each row. */
  async readRows(source: GPUBuffer, count: number, length: number, stride = length): Promise<Float32Array[]> {
    const values = new Float32Array(await this.read(source, count * stride));
    return Array.from({ length: count }, (_, row) => values.subarray(row * stride, row * stride + length));
  }

  /** `tokens` must be the count that `scratch.queries` begins with. Streams only the `chosen` experts, if given. */
  async multiply(
    slabs: Slab[],
    input: GPUBuffer,
    output: GPUBuffer,
    tokens: number,
    chosen?: Set<number>,
  ): Promise<void> {
    const { config, scratch, tiling } = this;
    for (const slab of slabs) {
      const [{ routed, columns }] = slab.matrices;
      const tile = routed ? expertTile(tiling, config, tokens) : denseTile(tiling, tokens);
      const tiles = routed ? expertTiles(config, tokens, tile) : Math.ceil(tokens / tile);
      const uses = routed ? (tokens * config.expertsPerToken * slab.experts) / config.experts : tokens;
      const weights = await this.weights.bufferOf(slab, chosen);
      this.gpu.dispatch(
        this.kernels[slab.product][tile],
        [this.describe(slab), weights, input, output, routed ? scratch.work : scratch.queries],
        [tiles, rowGroups(slab.rows, tiling.threads)],
        2 * uses * slab.rows * columns,
      );
    }
  }

  private describe({ product, firstExpert, experts, firstRow, rows }: Slab): GPUBuffer {
    return this.uniform(
      firstExpert,
      experts,
      Math.ceil(rows / PANEL_ROWS),
      firstRow,
      outputStrides(this.config)[product],
    );
  }
}
