import { expose } from 'comlink';
import { blobSource } from '../src/engine/checkpoint/files';
import { hashSource } from '../src/hub/manifest';

const hashFile = (file: Blob, onProgress: (share: number) => void): Promise<string> =>
  hashSource(blobSource(file), { onProgress });
export type HashFile = typeof hashFile;

expose(hashFile);
