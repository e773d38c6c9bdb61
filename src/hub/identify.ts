// Finds a checkpoint among the files of a folder, and tells whether it is the published one.
import type { ByteSource, Folder } from '../engine/checkpoint/files';
import type { Memory } from '../engine/gpu/tuning';
import type { Watch } from '../engine/runner';
import { InputError } from '../input-error';
import { sum } from '../stats/distributions';
import { bytesOfFiles, requiredFiles, type Manifest, type ManifestFile } from './manifest';

export interface LocalFile {
  /** Within the folder, with forward slashes. */
  path: string;
  source: ByteSource;
  modified: number;
  sha256(watch: Watch): Promise<string>;
}

export interface Identified {
  folder: Folder;
  /** Whether every file has the manifest's hash. */
  pinned: boolean;
  /** The files that have a published file's name and size, but other content. */
  differing: string[];
}

const nameOf = ({ path }: LocalFile): string => path.split('/').at(-1)!;
const folderOf = (name: string, files: Map<string, LocalFile>): Folder => ({
  name,
  open: async (wanted) => files.get(wanted)?.source ?? null,
});

/** In a Hugging Face cache a browser may see only `blobs/`, where names are hashes and small files go by size. */
function candidatesFor({ path, size, sha256 }: ManifestFile, files: LocalFile[]): LocalFile[] {
  const rank = (file: LocalFile): number => (file.path === path ? 2 : Number(nameOf(file) === sha256));
  const isBlob = (file: LocalFile): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(nameOf(file));
  return files
    .filter((file) => file.source.size === size && (nameOf(file) === path || isBlob(file)))
    .sort((a, b) => rank(b) - rank(a));
}

/** Hashes are remembered, so that 13.8 GB are read for them only once. */
async function rememberedHash(folderName: string, file: LocalFile, memory: Memory, watch: Watch): Promise<string> {
  const key = JSON.stringify([folderName, file.path, file.source.size, file.modified]);
  const hash = (await memory.get(key)) ?? (await file.sha256(watch));
  await memory.set(key, hash);
  return hash;
}

/** For a folder that no revision vouches for. It tells apart two of one name that differ in a single weight. */
export async function hashWeights(name: string, files: LocalFile[], memory: Memory, watch: Watch): Promise<string> {
  const shards = files.filter(({ path }) => /^[^/]+\.safetensors$/.test(path));
  const hashed = shards.map(() => 0);
  const total = sum(shards.map(({ source }) => source.size));
  const hashes = shards.map((file, place) => {
    const onProgress = (share: number): void => {
      hashed[place] = share * file.source.size;
      watch.onProgress?.(sum(hashed) / total);
    };
    return rememberedHash(name, file, memory, { signal: watch.signal, onProgress });
  });
  return (await Promise.all(hashes)).sort().join();
}

export async function identifyFolder(
  name: string,
  files: LocalFile[],
  manifest: Manifest,
  memory: Memory,
  { signal, onProgress }: Watch,
): Promise<Identified> {
  const topLevel = new Map(files.filter((file) => !file.path.includes('/')).map((file) => [file.path, file]));
  const isPlainFolder = topLevel.has('config.json');
  // A checkpoint at the top is what the user means, whatever lies below it.
  const pool = isPlainFolder ? [...topLevel.values()] : files;
  const required = requiredFiles(manifest);
  const absent = required.filter((wanted) => candidatesFor(wanted, pool).length === 0);
  if (absent.length > 0) {
    if (isPlainFolder) return { folder: folderOf(name, topLevel), pinned: false, differing: [] };
    if (absent.length === required.length) {
      throw new InputError(
        `"${name}" holds no config.json, and none of ${manifest.repo}'s files. Choose the model's own folder.`,
      );
    }
    throw new InputError(
      `"${name}" lacks ${absent.map((file) => file.path).join(', ')} of ${manifest.repo}, or has them cut short. Fetch them again.`,
    );
  }

  const found = new Map<string, LocalFile>();
  const hashed = manifest.files.map(() => 0);
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  async function find(wanted: ManifestFile, place: number): Promise<void> {
    const report = (share: number): void => {
      hashed[place] = share * wanted.size;
      onProgress?.(sum(hashed) / bytesOfFiles(manifest.files));
    };
    for (const file of candidatesFor(wanted, pool)) {
      const hash = await rememberedHash(name, file, memory, { signal: stop, onProgress: report });
      hashed[place] = wanted.size;
      if (hash === wanted.sha256) return void found.set(wanted.path, file);
    }
  }
  await Promise.all(manifest.files.map(find)).finally(() => failure.abort());
  const differing = required.map((file) => file.path).filter((path) => !found.has(path));
  if (differing.length === 0)
    return {
      folder: folderOf(manifest.repo, new Map([...(isPlainFolder ? topLevel : []), ...found])),
      pinned: true,
      differing,
    };
  if (isPlainFolder) return { folder: folderOf(name, topLevel), pinned: false, differing };
  throw new InputError(
    `In "${name}", ${differing.join(', ')} is corrupt: its SHA-256 is not the published one. Fetch it again.`,
  );
}

export const differingNote = (repo: string, differing: string[]): string =>
  `${differing.join(', ')} has the size of ${repo}'s file but not its SHA-256: it is corrupt, or from another model. Results are not labelled as ${repo}'s.`;
