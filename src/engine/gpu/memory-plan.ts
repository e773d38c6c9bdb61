// Divides a budget of GPU memory. No result depends on the division, only the speed.
import { InputError } from '../../input-error';
import { sum } from '../../stats/distributions';
import type { ModelTensors } from '../checkpoint/architecture';
import { slotsPerToken, type Demand, type RunnerLimits } from '../runner';
import { scratchSizes } from './scratch';
import { cachePairs, slotBytes } from './shapes';
import { bytesOfSlabs, cutModel, type ModelSlabs, type Slab } from './slabs';

export const MAX_BATCH_ROWS = 512;
const MAX_LANES = 64;
// Weights stay wholly on the GPU if that leaves the cache at least this much: one continuation at the default limit.
const LEAST_RESIDENT_CACHE_TOKENS = 10_000;

export class MemoryPlan {
  readonly slabs: ModelSlabs;
  readonly batchRows: number;
  readonly scratchSizes: ReturnType<typeof scratchSizes>;
  readonly limits: RunnerLimits;
  /** Whether all the weights fit beside the largest cache that the plan allows. */
  readonly resident: boolean;
  /** The size of each buffer that streamed slabs pass through, by `streamOf`. */
  readonly streams = new Map<string, number>();
  private readonly holdsLayer: boolean;
  /** What the cache, the residuals and the weights share. */
  private readonly spare: number;

  constructor(
    private readonly checkpoint: ModelTensors,
    readonly budget: number,
    bindingLimit: number,
    mostRows = MAX_BATCH_ROWS,
  ) {
    const { config } = checkpoint;
    const perToken = slotsPerToken(config);
    const fits = (sizes: number[]): boolean => sum(sizes) <= budget / 8 && Math.max(...sizes) <= bindingLimit;
    const lanesFor = (rows: number): number => Math.min(MAX_LANES, rows / 4);
    let rows = mostRows;
    while (rows > 8 && !fits(Object.values(scratchSizes(config, rows, lanesFor(rows))))) rows /= 2;
    this.batchRows = rows;
    this.scratchSizes = scratchSizes(config, rows, lanesFor(rows));
    this.slabs = cutModel(checkpoint, Math.min(bindingLimit, budget / 4));

    const { layers, head } = this.slabs;
    const all = [...layers.flatMap((layer) => Object.values(layer).flat()), ...head];
    const vectorFloats = (2 * layers.length + 1) * (config.hidden + config.heads + config.headSize + 8);
    const smallBuffers = 4 * vectorFloats + (all.length + 80) * 48;
    this.spare = budget - sum(Object.values(this.scratchSizes)) - smallBuffers;
    this.holdsLayer = bytesOfSlabs([...Object.values(layers[0]).flat(), head[0]]) <= 0.75 * this.spare;
    for (const slab of all)
      this.streams.set(this.streamOf(slab), Math.max(slab.bytes, this.streams.get(this.streamOf(slab)) ?? 0));

    const slotsBeside = (weights: number, perSlot = 0): number =>
      Math.floor((this.spare - weights - this.residualBytes(1)) / (this.cacheBytes(1) + perSlot));
    const residentSlots = slotsBeside(bytesOfSlabs(all));
    const streamedSlots = slotsBeside(sum([...this.streams.values()]), (config.hidden * 4) / perToken);
    const slotLimit = Math.floor(bindingLimit / slotBytes(config));
    this.resident = residentSlots >= Math.min(LEAST_RESIDENT_CACHE_TOKENS * perToken, streamedSlots, slotLimit);
    const slots = Math.min(this.resident ? residentSlots : streamedSlots, slotLimit);
    if (slots < rows * perToken) {
      throw new InputError(`${budget / 1e6} MB of GPU memory is too little for this model. Allow more.`);
    }
    // A streamed pass takes the whole tree through each layer, so that it reads each weight once.
    const passRows = this.resident ? rows : Math.floor(slots / perToken);
    this.limits = { slots, rows: passRows, outputs: 2 * rows, lanes: lanesFor(rows) };
  }

  /** A layer's slabs each have a buffer, and so stay put for all batches of a pass, if the budget can hold a layer. */
  streamOf({ product, place }: Slab): string {
    if (!this.holdsLayer) return 'weights';
    return product === 'head' ? product : `${product} ${place}`;
  }

  /** With few tokens, waiting to learn their experts costs less than streaming all of them. */
  asksForExperts(tokens: number): boolean {
    const { experts, expertsPerToken } = this.checkpoint.config;
    return tokens * expertsPerToken <= 2 * experts;
  }

  /** The slabs to keep on the GPU beside this demand: attention and routers, the head if needed, then the rest. */
  residents({ slots, rows, head: needsHead }: Demand): { slabs: Slab[]; streaming: boolean } {
    const { layers, head } = this.slabs;
    const ranked = [
      ...layers.flatMap((layer) => [...layer.projections, ...layer.output, ...layer.router]),
      ...(needsHead ? head : []),
      ...layers.flatMap((layer) => [...layer.gateUp, ...layer.down]),
    ];
    let room = this.spare - this.cacheBytes(slots) - this.residualBytes(rows);
    if (bytesOfSlabs(ranked) <= room) return { slabs: ranked, streaming: false };
    room -= sum([...this.streams.values()]);
    return { slabs: ranked.filter((slab) => (room -= slab.bytes) >= 0), streaming: true };
  }

  /** Counts one buffer extra, since each is copied into its successor as the cache grows. */
  private cacheBytes(slots: number): number {
    const { config } = this.checkpoint;
    return slots * slotBytes(config) * (2 * cachePairs(config) + 1);
  }

  private residualBytes(rows: number): number {
    return Math.max(1, Math.ceil(rows / this.batchRows)) * this.batchRows * this.checkpoint.config.hidden * 4;
  }
}
