// The cache that huggingface_hub keeps, found by its own environment variables.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { download } from '../hub/download';
import type { Manifest } from '../hub/manifest';
import { DEFAULT_HUB } from '../hub/network';
import { InputError } from '../input-error';
import { nodeStore } from './node-folder';
import { note, showProgress } from './progress';

const { env } = process;

export const cacheHome = (): string => env.XDG_CACHE_HOME || join(homedir(), '.cache');

const hubCache = (): string =>
  env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(env.HF_HOME || join(cacheHome(), 'huggingface'), 'hub');

/** The folder of a revision's files. Those that the cache lacks are downloaded into it; none is ever replaced. */
export async function cachedSnapshot(manifest: Manifest, needed = manifest.files): Promise<string> {
  const repository = join(hubCache(), `models--${manifest.repo.replace('/', '--')}`);
  const snapshot = join(repository, 'snapshots', manifest.revision);
  const files = needed.filter(({ path }) => !existsSync(join(snapshot, path)));
  if (files.length === 0) return snapshot;

  const names = files.map((file) => file.path).join(', ');
  if (/^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ''))
    throw new InputError(`${snapshot} lacks ${names}, and HF_HUB_OFFLINE is set.`);
  note(`Downloading ${names} into ${snapshot}. If this is stopped, it resumes.`);
  const incomplete = join(repository, 'juncture-incomplete');
  await download(env.HF_ENDPOINT || DEFAULT_HUB, { ...manifest, files }, nodeStore(incomplete), {
    onProgress: ({ received, checked, total, trouble }) =>
      showProgress(
        trouble ||
          `${Math.round(received / 1e6)} of ${Math.round(total / 1e6)} MB, ${Math.round(checked / 1e6)} checked`,
      ),
  });
  mkdirSync(snapshot, { recursive: true });
  for (const { path } of files) renameSync(join(incomplete, path), join(snapshot, path));
  rmSync(incomplete, { recursive: true });
  return snapshot;
}
