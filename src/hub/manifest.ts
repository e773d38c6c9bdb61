import { createHasher } from '#hasher';
import type { ByteSource } from '../engine/checkpoint/files';
import type { Dtype } from '../engine/checkpoint/formats';
import type { Watch } from '../engine/runner';
import type { GoldenPrompt } from '../engine/self-check';
import { sum } from '../stats/distributions';

export interface ManifestFile {
  path: string;
  size: number;
  sha256: string;
  /** Fetched with the others, but a copy of the model that lacks it is still whole. */
  optional?: boolean;
}

/** A model's files at one revision of its repository. */
export interface Manifest {
  repo: string;
  revision: string;
  files: ManifestFile[];
}

/** All that is known of a model before it is downloaded. public/gpt-oss-20b.json is one. */
export interface HubModel extends Manifest {
  /** Its config.json. */
  config: unknown;
  /** The type of its unquantised weights. BF16 if absent. */
  floatType?: Dtype;
  /** Its published logits. */
  selfCheck?: { prompts: GoldenPrompt[] };
}

export const PINNED_MODEL_FILE = 'gpt-oss-20b.json';

export const requiredFiles = ({ files }: Manifest): ManifestFile[] => files.filter((file) => !file.optional);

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
