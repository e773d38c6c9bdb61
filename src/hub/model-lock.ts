import { InputError } from '../input-error';
import type { Manifest } from './manifest';

// After a reload the old page's worker holds the lock for a moment longer.
const WAIT_MILLISECONDS = 2000;

export class ModelInUse extends InputError {
  override name = 'ModelInUse';
}

/** Only one tab at a time may hold a stored model: its files lock, and two copies may not fit. Gives the release. */
export function takeModelLock({ repo }: Manifest): Promise<() => Promise<unknown>> {
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(WAIT_MILLISECONDS);
    const held = navigator.locks.request(
      `juncture-model ${repo}`,
      { signal },
      () => new Promise<void>((release) => resolve(() => (release(), held))),
    );
    held.catch(() =>
      reject(new ModelInUse('Another Juncture tab has this model. Use that tab, or close it and try again.')),
    );
  });
}
