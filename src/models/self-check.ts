// What a back end's check of itself on this device found, and the memory of it.
import { version } from '../../package.json';
import type { Memory } from '../engine/gpu/tuning';
import type { PromptCheck, Tolerance } from '../engine/self-check';
import type { ModelInfo } from './model';

export interface SelfCheck {
  /** What the logits were compared with, as it is shown to the user. */
  reference: string;
  tolerance: Tolerance;
  /** Empty if the device gave non-finite logits. */
  prompts: PromptCheck[];
}

export interface CheckOptions {
  memory?: Memory;
  /** Check even a device that has passed before. */
  recheck?: boolean;
}

const hasPassed = ({ prompts }: SelfCheck): boolean => prompts.length > 0 && prompts.every(({ passed }) => passed);

export const verdictOf = (check: SelfCheck | undefined): Pick<ModelInfo, 'selfCheck'> =>
  check ? { selfCheck: hasPassed(check) ? 'passed' : 'failed' } : {};

/** A pass holds until Juncture, the browser or the `subject` changes. A failure is tried again at every load. */
export async function checkOnce(
  subject: unknown[],
  { memory, recheck }: CheckOptions,
  check: () => Promise<SelfCheck>,
): Promise<SelfCheck> {
  const key = JSON.stringify(['self-check', version, globalThis.navigator?.userAgent, ...subject]);
  const known = recheck ? undefined : await memory?.get(key);
  if (known) return JSON.parse(known);
  const result = await check();
  await memory?.set(key, hasPassed(result) ? JSON.stringify(result) : '');
  return result;
}
