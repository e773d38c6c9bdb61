import { proxy, wrap } from 'comlink';
import type { HashFile } from '../../workers/hash';
import type { Watch } from '../engine/runner';
import { firstAnswer } from '../worker-start';

/** One file's SHA-256 cannot be shared between cores, but each shard can have a core of its own. */
export function hashInWorker(file: Blob, { signal, onProgress = () => {} }: Watch): Promise<string> {
  signal?.throwIfAborted();
  const worker = new Worker(new URL('../../workers/hash.ts', import.meta.url), { type: 'module' });
  const hashFile = wrap<HashFile>(worker);
  return new Promise<string>((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    firstAnswer(worker).catch(reject);
    hashFile(file, proxy(onProgress)).then(resolve, reject);
  }).finally(() => worker.terminate());
}
