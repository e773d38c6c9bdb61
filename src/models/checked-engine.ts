// Opens the engine on a checkpoint, after checking that this device computes it correctly.
import type { Checkpoint } from '../engine/checkpoint/checkpoint';
import { readBytes } from '../engine/checkpoint/files';
import { checkedPart, cpuReference } from '../engine/cpu-reference';
import type { Engine } from '../engine/engine';
import { describeAdapter, findAdapter } from '../engine/gpu/device';
import { openCpuEngine, openEngine, type EngineOptions } from '../engine/open';
import { NonFiniteError } from '../engine/runner';
import { checkPrompts, toleranceFor, type GoldenPrompt } from '../engine/self-check';
import { sha256 } from '../hash';
import type { JobWatch } from './model';
import { checkOnce, type CheckOptions, type SelfCheck } from './self-check';

export interface LoadOptions extends EngineOptions, CheckOptions, JobWatch {
  /** The model's published logits, where there are any. */
  published?: GoldenPrompt[];
}

export interface CheckedEngine {
  engine: Engine;
  fingerprint: string;
  /** Absent where the plain forward pass runs and there is nothing else to compare it with. */
  selfCheck?: SelfCheck;
}

const FINGERPRINT_BYTES_PER_TENSOR = 1024;

/** A hash of the configuration and the start of every tensor: quick, and different for any retrained model. */
async function fingerprintOf({ config, tensors }: Checkpoint): Promise<string> {
  // The tensors imply these two, and stored runs hold fingerprints that were made without them.
  const settings = { ...config, architecture: undefined, feedForwardBias: undefined };
  const parts = tensors.map(async ({ source, offset, bytes }) =>
    sha256(await readBytes(source, offset, Math.min(bytes, FINGERPRINT_BYTES_PER_TENSOR))),
  );
  return (await sha256(JSON.stringify([settings, await Promise.all(parts)]))).slice(0, 16);
}

function describeReference(whole: Checkpoint, part: Checkpoint): string {
  const isWhole = part.layers.length === whole.layers.length;
  const extent = isWhole ? '' : `, over the first ${part.layers.length} of ${whole.layers.length} layers`;
  return `the plain forward pass on the CPU${extent}`;
}

async function checkDevice(engine: Engine, whole: Checkpoint, options: LoadOptions): Promise<SelfCheck> {
  const { published, signal, onProgress } = options;
  const watch: JobWatch = { signal, onProgress: (_, share) => onProgress?.('self-check', share) };
  const part = engine.checkpoint;
  const reference = published ? 'the model’s published float32 logits' : describeReference(whole, part);
  const tolerance = toleranceFor(whole.config);
  onProgress?.('self-check', 0);
  try {
    const prompts = published ?? (await cpuReference(engine, openCpuEngine(part), watch));
    return { reference, tolerance, prompts: await checkPrompts(engine, prompts, published ? watch : { signal }) };
  } catch (error) {
    if (error instanceof NonFiniteError) return { reference, tolerance, prompts: [] };
    throw error;
  }
}

export async function openCheckedEngine(checkpoint: Checkpoint, options: LoadOptions): Promise<CheckedEngine> {
  const [fingerprint, adapter] = await Promise.all([fingerprintOf(checkpoint), findAdapter(options.gpu)]);
  if (!adapter && !options.published) return { engine: await openEngine(checkpoint, options), fingerprint };

  let checked: Engine | undefined;
  try {
    const subject = [fingerprint, adapter && describeAdapter(adapter), Boolean(options.published)];
    const selfCheck = await checkOnce(subject, options, async () => {
      checked = await openEngine(options.published ? checkpoint : checkedPart(checkpoint), options);
      return checkDevice(checked, checkpoint, options);
    });
    // An engine on the whole model is kept, with its kernels and weights. One on a part makes way for the whole.
    if (checked?.checkpoint === checkpoint) return { engine: checked.reset(), fingerprint, selfCheck };
    checked?.dispose();
    return { engine: await openEngine(checkpoint, options), fingerprint, selfCheck };
  } catch (error) {
    checked?.dispose();
    throw error;
  }
}
