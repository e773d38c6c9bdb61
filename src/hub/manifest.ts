import { createHasher } from '#hasher';
import type { ByteSource } from '../engine/checkpoint/files';
import type { Watch } from '../engine/runner';
import type { GoldenPrompt } from '../engine/self-check';
import { sum } from '../stats/distributions';

export interface ManifestFile {
  path: string;
  size: number;
  sha256: string;
}

/** A model's files at one revision of its repository. */
export interface Manifest {
  repo: string;
  revision: string;
  files: ManifestFile[];
}

/** What public/gpt-oss-20b.json holds: all that is known of the model before it is downloaded. */
export interface PinnedModel extends Manifest {
  config: unknown;
  selfCheck: { prompts: GoldenPrompt[] };
}

export const PINNED_MODEL_FILE = 'gpt-oss-20b.json';

export const bytesOfFiles = (files: ManifestFile[]): number => sum(files.map((file) => file.size));

const HASH_BLOCK_BYTES = 2 ** 23;

export async function hashSource(source: ByteSource, { signal, onProgress }: Watch): Promise<string> {
  const hasher = await createHasher();
  const buffer = new Uint8Array(Math.min(HASH_BLOCK_BYTES, source.size));
  for (let offset = 0; offset < source.size; offset += buffer.length) {
    const block = buffer.subarray(0, source.size - offset);
    await source.read(offset, block);
    hasher.update(block);
    onProgress?.((offset + block.length) / source.size);
    // A worker's file reads are synchronous, and downloads and a request to pause must get their turn.
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
  }
  return hasher.digest('hex');
}
