import { InputError } from '../input-error';

/** Only one tab at a time may hold the large model: its files lock, and two copies would not fit. Gives the release. */
export function takeModelLock(): Promise<() => Promise<unknown>> {
  return new Promise((resolve, reject) => {
    const held = navigator.locks.request('juncture-model', { ifAvailable: true }, async (lock) => {
      if (!lock) throw new InputError('Another Juncture tab has this model. Use that tab, or close it and try again.');
      await new Promise<void>((release) => resolve(() => (release(), held)));
    });
    held.catch(reject);
  });
}
