import type { Demand, Watch } from '../runner';
import type { Gpu } from './device';
import type { MemoryPlan } from './memory-plan';
import { bytesOfSlabs, type Slab } from './slabs';
import type { Uploader } from './uploader';

/** A buffer, and what it holds just now. */
interface Seat {
  buffer: GPUBuffer;
  slab?: Slab;
  experts: Set<number>;
}

/** Keeps the slabs that fit on the GPU, and streams the others through reused buffers. */
export class Weights {
  private readonly residents = new Map<Slab, Seat>();
  private readonly streams = new Map<string, Seat>();

  constructor(
    private readonly gpu: Gpu,
    private readonly plan: MemoryPlan,
    private readonly uploader: Uploader,
  ) {}

  isResident(slab: Slab): boolean {
    return this.residents.has(slab);
  }

  /** Frees what a demand leaves no room for. */
  async makeRoom(demand: Demand): Promise<void> {
    if (this.plan.resident) return;
    const { slabs, streaming } = this.plan.residents(demand);
    const kept = new Set(slabs);
    const leaving = [...this.residents].filter(([slab]) => !kept.has(slab));
    const seats = [...leaving.map(([, seat]) => seat), ...(streaming ? [] : this.streams.values())];
    for (const [slab] of leaving) this.residents.delete(slab);
    if (!streaming) this.streams.clear();
    await this.gpu.free(seats.map((seat) => seat.buffer));
  }

  /** Fills the room that a demand leaves, after `makeRoom`. */
  async load(demand: Demand, { signal, onProgress }: Watch): Promise<void> {
    const { slabs, streaming } = this.plan.residents(demand);
    if (streaming && this.streams.size === 0) {
      for (const [name, bytes] of this.plan.streams) this.streams.set(name, this.seat(`streamed ${name}`, bytes));
    }
    const missing = slabs.filter((slab) => !this.residents.has(slab));
    let done = 0;
    for (const slab of missing) {
      signal?.throwIfAborted();
      this.residents.set(slab, this.seat(slab.product, slab.bytes));
      // An allocation that fails is reported only here, and no weights should be read for it.
      await this.gpu.finish();
      await this.bufferOf(slab);
      onProgress?.((done += slab.bytes) / bytesOfSlabs(missing));
    }
    await this.gpu.finish();
  }

  /** A buffer that holds the slab, or at least its `needed` experts, for the commands that follow. */
  async bufferOf(slab: Slab, needed?: Set<number>): Promise<GPUBuffer> {
    const seat = this.residents.get(slab) ?? this.streams.get(this.plan.streamOf(slab))!;
    if (seat.slab !== slab) seat.experts.clear();
    seat.slab = slab;
    if (seat.experts.size === slab.experts) return seat.buffer;

    const all = Array.from({ length: slab.experts }, (_, index) => slab.firstExpert + index);
    const missing = all.filter((expert) => !seat.experts.has(expert) && (needed?.has(expert) ?? true));
    const ranges: [first: number, count: number][] = [];
    for (const expert of missing) {
      if (missing.includes(expert - 1)) ranges.at(-1)![1]++;
      else ranges.push([expert, 1]);
    }
    await this.uploader.upload(slab, seat.buffer, ranges);
    for (const expert of missing) seat.experts.add(expert);
    return seat.buffer;
  }

  private seat(label: string, bytes: number): Seat {
    return { buffer: this.gpu.allocate(label, bytes), experts: new Set() };
  }
}
