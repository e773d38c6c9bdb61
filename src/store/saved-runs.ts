// Runs in IndexedDB, one record each under its id.
import { createStore, del, get, keys, update, type UseStore } from 'idb-keyval';
import { InputError } from '../input-error';
import { parseRun, RUN_VERSION, type Run } from './run';

let opened: UseStore | undefined;
const store = (): UseStore => (opened ??= createStore('juncture-runs', 'runs'));

export const savedRunIds = (): Promise<string[]> => keys<string>(store());

export async function loadRun(id: string): Promise<Run | undefined> {
  const record = await get(id, store());
  return record && parseRun(record, `The saved run ${id}`);
}

/**
 * Applies changes to the stored record, in one transaction, and stores `whole` only where there is none. So what
 * another tab has added meanwhile is kept.
 */
export function saveChanges(whole: Run, changes: ((run: Run) => Run)[]): Promise<void> {
  return update<Run>(
    whole.id,
    (stored) => {
      if (stored && stored.version > RUN_VERSION)
        throw new InputError('A newer Juncture has taken over this run, and it is left untouched.');
      return stored ? changes.reduce((run, change) => change(run), stored) : whole;
    },
    store(),
  );
}

export const deleteRun = (id: string): Promise<void> => del(id, store());
