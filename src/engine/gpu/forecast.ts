import { describeModel, type ModelTensors } from '../checkpoint/architecture';
import type { Config } from '../checkpoint/config';
import { blobSource } from '../checkpoint/files';
import type { Dtype } from '../checkpoint/formats';
import { slotsPerToken } from '../runner';
import { MemoryPlan } from './memory-plan';
import { bytesOfSlabs, type Slab } from './slabs';

export interface Forecast {
  resident: boolean;
  cacheTokens: number;
  /** Read from disk for a 154-boundary readout series, after what stays on the GPU is loaded. */
  seriesBytes: number;
  /** Read from disk for each step of 1, 8 and 50 continuations, if tokens spread evenly over the experts. */
  stepBytes: Record<number, number>;
}

const SERIES_TOKENS = 7800;
const PREFIX_TOKENS = 800;
const CONTINUATION_TOKENS = 200;

function tensorsWithoutFiles(config: Config, floatType: Dtype): ModelTensors {
  const source = blobSource(new Blob());
  return describeModel(config, (_, shape, dtypes) => {
    const dtype = dtypes.includes(floatType) ? floatType : dtypes[0];
    return { shape, dtype, source, offset: 0, bytes: 0 };
  });
}

/** How a model would run within a budget, from its configuration and the type of its floats alone. */
export function forecast(config: Config, budget: number, bindingLimit: number, floatType: Dtype = 'BF16'): Forecast {
  const plan = new MemoryPlan(tensorsWithoutFiles(config, floatType), budget, bindingLimit);
  const layers = plan.slabs.layers.flatMap((layer) => Object.values(layer).flat());

  function streamed(tokens: number, rows: number, head: boolean): Slab[] {
    const slots = Math.min(tokens * slotsPerToken(config), plan.limits.slots);
    const residents = new Set(plan.residents({ slots, rows: Math.min(rows, plan.limits.rows), head }).slabs);
    return [...layers, ...(head ? plan.slabs.head : [])].filter((slab) => !residents.has(slab));
  }
  function step(continuations: number): number {
    const slabs = streamed(PREFIX_TOKENS + continuations * CONTINUATION_TOKENS, PREFIX_TOKENS, true);
    const unused = plan.asksForExperts(continuations)
      ? (1 - config.expertsPerToken / config.experts) ** continuations
      : 0;
    return bytesOfSlabs(slabs) - unused * bytesOfSlabs(slabs.filter((slab) => slab.matrices[0].routed));
  }
  return {
    resident: plan.resident,
    cacheTokens: Math.floor(plan.limits.slots / slotsPerToken(config)),
    seriesBytes: bytesOfSlabs(streamed(SERIES_TOKENS, SERIES_TOKENS, false)),
    stepBytes: Object.fromEntries([1, 8, 50].map((continuations) => [continuations, step(continuations)])),
  };
}
