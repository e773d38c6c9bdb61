// Runs in IndexedDB, one record each under its id.
import { createStore, del, get, keys, update, type UseStore } from 'idb-keyval';
import { InputError } from '../input-error';
import { applyChange, type RunChange } from '../measure/changes';
import { parseRun, RUN_VERSION, type Run } from './run';

let opened: UseStore | undefined;
const store = (): UseStore => (opened ??= createStore('juncture-runs', 'runs'));

export const savedRunIds = (): Promise<string[]> => keys<string>(store());

export async function loadRun(id: string): Promise<Run | undefined> {
  const record = await get(id, store());
  return record && parseRun(record, `The saved run ${id}`);
}

const ABSENT = new Error('There is no such record.');

/**
 * Applies changes to the stored record, in one transaction, so that what another tab has added meanwhile is kept.
 * Where there is none it stores `whole`, or without that resolves to false.
 */
export function saveChanges(id: string, changes: RunChange[], whole?: Run): Promise<boolean> {
  function changed(stored: Run | undefined): Run {
    if (stored && stored.version > RUN_VERSION)
      throw new InputError('A newer Juncture has taken over this run, and it is left untouched.');
    const run = stored ? changes.reduce(applyChange, stored) : whole;
    if (!run) throw ABSENT;
    return run;
  }
  return update(id, changed, store()).then(
    () => true,
    (error) => error !== ABSENT && Promise.reject(error),
  );
}

export const deleteRun = (id: string): Promise<void> => del(id, store());
