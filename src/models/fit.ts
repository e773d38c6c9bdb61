// Whether a model fits a device's budget, told before it is downloaded.
import { parseConfig } from '../engine/checkpoint/config';
import { findAdapter } from '../engine/gpu/device';
import { forecast } from '../engine/gpu/forecast';
import { MAX_CPU_BYTES } from '../engine/open';
import type { HubModel } from '../hub/manifest';
import { InputError } from '../input-error';
import { bytes } from '../units';

export interface ModelSize extends Pick<HubModel, 'config' | 'floatType'> {
  /** Of its files. */
  bytes: number;
}

/** Says how a model would run here. One that cannot is refused, with the reason. */
export async function describeFit(gpu: GPU | undefined, model: ModelSize, budget: number): Promise<string> {
  const adapter = await findAdapter(gpu);
  if (!adapter && model.bytes > MAX_CPU_BYTES) throw new InputError('It cannot run here without WebGPU.');
  if (!adapter) return 'Without WebGPU it runs on the CPU, very slowly.';
  const plan = forecast(parseConfig(model.config), budget, adapter.limits.maxStorageBufferBindingSize, model.floatType);
  if (plan.resident)
    return `It fits on the GPU, with room for ${plan.cacheTokens.toLocaleString('en')} tokens of cache.`;
  return `It streams from disk: ${bytes(plan.seriesBytes)} for a readout series, and ${bytes(plan.stepBytes[50])} for every token of 50 continuations.`;
}
