import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Memory } from '../engine/gpu/tuning';
import { sha256 } from '../hash';
import { cacheHome } from './hub-cache';
import { writeWhole } from './write-whole';

/** A file for each fact. Where the cache cannot be written, facts are only worked out again. */
export function diskMemory(scope = ''): Memory {
  const folder = join(cacheHome(), 'juncture');
  const fileOf = async (key: string): Promise<string> => join(folder, await sha256(scope + key));
  return {
    get: async (key) => readFile(await fileOf(key), 'utf8').catch(() => undefined),
    set: (key, value) =>
      fileOf(key)
        .then((path) => writeWhole(path, value))
        .catch(() => {}),
  };
}
