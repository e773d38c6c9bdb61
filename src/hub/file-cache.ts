import { clear, createStore, del, entries, get, set, type UseStore } from 'idb-keyval';
import type { Memory } from '../engine/gpu/tuning';

export interface CachedFile {
  blob: Blob;
  /** The commit that it came from. */
  revision?: string;
  /** Of a trace, once it has been opened. */
  sentences?: number;
}

let opened: UseStore | undefined;
const store = (): UseStore => (opened ??= createStore('juncture-files-1', 'files'));

/** Fetched and dropped files, kept for use offline. They can all be had again, so a cache that fails is passed over. */
export const fileCache = {
  get: (key: string): Promise<CachedFile | undefined> => get<CachedFile>(key, store()).catch(() => undefined),
  set: (key: string, file: CachedFile): Promise<void> => set(key, file, store()).catch(() => {}),
  entries: (): Promise<[string, CachedFile][]> => entries<string, CachedFile>(store()).catch(() => []),
  delete: (key: string): Promise<void> => del(key, store()),
  clear: (): Promise<void> => clear(store()),
};

/** Raised in place of a download that no click asked for. */
export class NotCached extends Error {
  override name = 'NotCached';
  override message = 'It has not been fetched yet.';
}

/** Reads from the cache, or else fetches. A file is kept only once it has been read, so no error page is ever cached. */
export async function throughCache<Result>(
  key: string,
  fetchFile: (() => Promise<CachedFile>) | null,
  read: (file: CachedFile) => Promise<Result>,
): Promise<Result> {
  const cached = await fileCache.get(key);
  if (cached) return read(cached);
  if (!fetchFile) throw new NotCached();
  const file = await fetchFile();
  const result = await read(file);
  await fileCache.set(key, file);
  return result;
}

export const browserMemory: Memory = {
  get: async (key) => (await fileCache.get(`fact ${key}`))?.blob.text(),
  set: (key, value) => fileCache.set(`fact ${key}`, { blob: new Blob([value]) }),
};
