import { InputError } from '../input-error';
import { sum } from '../stats/distributions';
import type { Checkpoint } from './checkpoint/checkpoint';
import { CpuRunner } from './cpu/runner';
import { Engine, type RunnerFactory } from './engine';
import { findAdapter, Gpu, type DeviceOptions } from './gpu/device';
import { MAX_BATCH_ROWS } from './gpu/memory-plan';
import { GpuRunner } from './gpu/runner';
import type { Memory } from './gpu/tuning';
import { DeviceError, type Runner } from './runner';

export interface EngineOptions extends DeviceOptions {
  /** Without one, or without an adapter, the plain forward pass runs. */
  gpu: GPU | undefined;
  /** The cap on GPU buffers, in bytes. */
  budget: number;
  /** Keeps this device's best tile sizes. Without one they are not sought. */
  memory?: Memory;
  /** Told of each fault that the engine recovers from, and of the budget from then on. */
  onRecovery?(fault: DeviceError, budget: number): void;
}

// The plain forward pass would take hours on a large model.
export const MAX_CPU_BYTES = 4e9;
const FEWEST_ROWS = 64;
const BUDGET_AFTER_OUT_OF_MEMORY = 0.8;

/** The plain forward pass has no device to lose, so no fault is recovered from. */
export const openCpuEngine = (checkpoint: Checkpoint): Engine =>
  new Engine(checkpoint, new CpuRunner(checkpoint), (fault) => Promise.reject(fault));

export async function openEngine(checkpoint: Checkpoint, options: EngineOptions): Promise<Engine> {
  let { budget } = options;
  let mostRows = MAX_BATCH_ROWS;
  let runner: Runner;

  const replace: RunnerFactory = async (fault) => {
    // An adapter gives only one device.
    const adapter = await findAdapter(options.gpu);
    if (!adapter)
      throw new DeviceError(`${fault.message} No adapter is offered now. Restart the browser or the command.`);
    if (fault.outOfMemory) budget = Math.floor(BUDGET_AFTER_OUT_OF_MEMORY * Math.min(budget, runner.peakGpuBytes));
    // A watchdog may have reset the GPU, and smaller batches make shorter dispatches.
    else mostRows = Math.max(FEWEST_ROWS, mostRows / 2);
    options.onRecovery?.(fault, budget);
    return (runner = await GpuRunner.create(await Gpu.open(adapter, options), checkpoint, {
      ...options,
      budget,
      mostRows,
    }));
  };

  const adapter = await findAdapter(options.gpu);
  if (!adapter && sum(checkpoint.tensors.map((tensor) => tensor.bytes)) > MAX_CPU_BYTES) {
    throw new InputError('This model needs WebGPU, and no adapter is available. Only small models run without one.');
  }
  if (!adapter) return openCpuEngine(checkpoint);
  runner = await GpuRunner.create(await Gpu.open(adapter, options), checkpoint, { ...options, budget, mostRows });
  return new Engine(checkpoint, runner, replace);
}
