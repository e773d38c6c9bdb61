// The cache that huggingface_hub keeps, found by its own environment variables.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { download } from '../hub/download';
import type { Manifest, ManifestFile } from '../hub/manifest';
import { DEFAULT_HUB } from '../hub/network';
import { InputError } from '../input-error';
import { nodeStore } from './node-folder';
import { note, showProgress } from './progress';
import { writeWhole } from './write-whole';

const { env } = process;

// The lock of a command that was killed lapses after this.
const STALE_LOCK_MILLISECONDS = 30_000;

export const cacheHome = (): string => env.XDG_CACHE_HOME || join(homedir(), '.cache');

export const isOffline = (): boolean => /^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? '');

export const hubAccess = (): { hub: string; token?: string } => ({
  hub: env.HF_ENDPOINT || DEFAULT_HUB,
  token: env.HF_TOKEN?.trim(),
});

function repositoryFolder(repo: string): string {
  const cache =
    env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(env.HF_HOME || join(cacheHome(), 'huggingface'), 'hub');
  return join(cache, `models--${repo.replace('/', '--')}`);
}

export const snapshotFolder = (repo: string, commit: string): string =>
  join(repositoryFolder(repo), 'snapshots', commit);

/** The commit that a branch or tag stood at when the cache last fetched it. */
export function cachedCommit(repo: string, revision: string): string | undefined {
  if (/^[0-9a-f]{40}$/.test(revision)) return revision;
  const path = join(repositoryFolder(repo), 'refs', revision);
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}

export function recordCommit(repo: string, revision: string, commit: string): void {
  writeWhole(join(repositoryFolder(repo), 'refs', revision), commit);
}

export function missingFiles({ repo, revision, files }: Manifest): ManifestFile[] {
  const missing = files.filter(({ path }) => !existsSync(join(snapshotFolder(repo, revision), path)));
  return missing.every((file) => file.optional) ? [] : missing;
}

const namesOf = (files: ManifestFile[]): string => files.map((file) => file.path).join(', ');

async function lockDownloads(repository: string): Promise<() => Promise<void>> {
  mkdirSync(repository, { recursive: true });
  const options = { lockfilePath: join(repository, 'juncture.lock'), stale: STALE_LOCK_MILLISECONDS };
  for (;;) {
    try {
      return await lock(repository, options);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
    showProgress('Waiting for another command to download this model');
    await setTimeout(500);
  }
}

async function downloadMissing(manifest: Manifest, snapshot: string): Promise<void> {
  const files = missingFiles(manifest);
  if (files.length === 0) return;
  note(`Downloading ${namesOf(files)} into ${snapshot}. If this is stopped, it resumes.`);
  const incomplete = join(repositoryFolder(manifest.repo), `juncture-incomplete-${manifest.revision}`);
  const { hub, token } = hubAccess();
  await download(hub, { ...manifest, files }, nodeStore(incomplete), {
    token,
    onProgress: ({ received, checked, total, trouble }) =>
      showProgress(
        trouble ||
          `${Math.round(received / 1e6)} of ${Math.round(total / 1e6)} MB, ${Math.round(checked / 1e6)} checked`,
      ),
  });
  mkdirSync(snapshot, { recursive: true });
  for (const { path } of files) renameSync(join(incomplete, path), join(snapshot, path));
  rmSync(incomplete, { recursive: true });
}

/** The folder of a revision's files. Those that the cache lacks are downloaded into it; none is ever replaced. */
export async function cachedSnapshot(manifest: Manifest): Promise<string> {
  const snapshot = snapshotFolder(manifest.repo, manifest.revision);
  const missing = missingFiles(manifest);
  if (missing.length === 0) return snapshot;
  if (isOffline()) throw new InputError(`${snapshot} lacks ${namesOf(missing)}, and HF_HUB_OFFLINE is set.`);

  // Commands that start together take turns, and the later ones find the files there.
  const release = await lockDownloads(repositoryFolder(manifest.repo));
  await downloadMissing(manifest, snapshot).finally(release);
  return snapshot;
}
