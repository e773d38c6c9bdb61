import { sum } from '../../stats/distributions';
import type { Checkpoint } from '../checkpoint/checkpoint';
import {
  slotsPerToken,
  type Chain,
  type Demand,
  type Drawing,
  type Runner,
  type RunnerLimits,
  type Sampling,
  type Watch,
} from '../runner';
import { cutBatches } from './batches';
import type { Gpu } from './device';
import { ForwardPass } from './forward';
import { computeLogits, drawTokens } from './head';
import { compileKernels } from './kernels';
import { MemoryPlan } from './memory-plan';
import { DEFAULT_TILING } from './product';
import { outputStrides } from './shapes';
import { chooseTiling, type Memory } from './tuning';
import { Workspace } from './workspace';

const CACHE_GROWTH = 1.5;
// Tuning holds a matrix of its own, which a very small budget has no room for.
const TUNING_BYTES = 200e6;

export class GpuRunner implements Runner {
  readonly device: string;
  readonly limits: RunnerLimits;
  private readonly pass: ForwardPass;
  /** One for each batch of a pass: [batchRows, hidden]. */
  private readonly residuals: GPUBuffer[] = [];
  private demand: Demand = { slots: 0, rows: 0, head: false };
  private outputs = 0;

  private constructor(readonly workspace: Workspace) {
    this.device = workspace.gpu.description;
    this.limits = workspace.plan.limits;
    this.pass = new ForwardPass(workspace);
  }

  /** Takes over the device. `budget` caps the GPU buffers, in bytes. */
  static async create(
    gpu: Gpu,
    checkpoint: Checkpoint,
    { budget, memory, mostRows }: { budget: number; memory?: Memory; mostRows: number },
  ): Promise<GpuRunner> {
    try {
      const plan = new MemoryPlan(checkpoint, budget, gpu.bindingLimit, mostRows);
      const tiling = memory && budget >= TUNING_BYTES ? await chooseTiling(gpu, checkpoint, memory) : DEFAULT_TILING;
      const kernels = await compileKernels(gpu, checkpoint, plan.batchRows, tiling);
      const runner = new GpuRunner(new Workspace(gpu, checkpoint, plan, kernels, tiling));
      await runner.pass.loadVectors();
      return runner;
    } catch (error) {
      gpu.destroy();
      throw error;
    }
  }

  get peakGpuBytes(): number {
    return this.workspace.gpu.peakBytes;
  }

  async prepare(asked: Demand, watch: Watch): Promise<void> {
    const { gpu, config, plan, cache, weights } = this.workspace;
    this.demand = { ...asked, slots: Math.max(asked.slots, cache.capacity) };
    const batches = Math.max(1, Math.ceil(asked.rows / plan.batchRows));
    await gpu.free(this.residuals.splice(batches));
    await weights.makeRoom(this.demand);
    await cache.grow(this.demand.slots);
    while (this.residuals.length < batches)
      this.residuals.push(gpu.allocate('residual', plan.batchRows * config.hidden * 4));
    await weights.load(this.demand, watch);
  }

  async forward(chains: Chain[], watch: Watch): Promise<void> {
    const { config, plan, cache, scratch } = this.workspace;
    const highestSlot = ({ path, start }: Chain): number =>
      path.subarray(start * slotsPerToken(config)).reduce((a, b) => Math.max(a, b));
    const slots = 1 + Math.max(...chains.map(highestSlot));
    if (slots > cache.capacity) {
      const roomy = Math.min(this.limits.slots, Math.max(slots, Math.ceil(CACHE_GROWTH * cache.capacity)));
      await this.prepare({ ...this.demand, slots: roomy }, { signal: watch.signal });
    }

    const batches = cutBatches(chains, plan.batchRows, scratch.table.size / 4);
    this.outputs = 0;
    for (let first = 0; first < batches.length; first += this.residuals.length) {
      const group = batches.slice(first, first + this.residuals.length);
      const onProgress = (share: number): void => watch.onProgress?.((first + share * group.length) / batches.length);
      await this.pass.run(group, this.residuals, this.outputs, { ...watch, onProgress });
      this.outputs += sum(group.map(({ rows }) => rows.filter((row) => row.isOutput).length));
    }
  }

  states(): Promise<Float32Array[]> {
    const { config, scratch } = this.workspace;
    return this.workspace.readRows(scratch.states, this.outputs, config.hidden);
  }

  async logits(first: number, count: number): Promise<Float32Array[]> {
    const { config, scratch } = this.workspace;
    await computeLogits(this.workspace, first, count);
    return this.workspace.readRows(scratch.logits, count, config.vocabulary, outputStrides(config).head);
  }

  async draw(drawings: Drawing[], sampling: Sampling): Promise<number[][]> {
    await computeLogits(this.workspace, 0, drawings.length);
    return drawTokens(this.workspace, drawings, sampling);
  }

  dispose(): void {
    this.workspace.gpu.destroy();
  }
}
