import { browserStore, deleteStored, storedStatus, type StoredStatus } from './browser-store';
import { download, type DownloadProgress } from './download';
import type { Manifest } from './manifest';
import { takeModelLock } from './model-lock';

async function locked(action: () => Promise<void>): Promise<void> {
  const release = await takeModelLock();
  await action().finally(release);
}

/** The download, as the page drives it from across a worker's boundary. */
export class Downloader {
  private controller = new AbortController();

  status(manifest: Manifest): Promise<StoredStatus> {
    return storedStatus(manifest);
  }

  /** Resolves when it is complete or paused. */
  async run(hub: string, manifest: Manifest, onProgress: (progress: DownloadProgress) => unknown): Promise<void> {
    const { signal } = (this.controller = new AbortController());
    await locked(() => download(hub, manifest, browserStore(manifest), { signal, onProgress })).catch((error) => {
      if (!signal.aborted) throw error;
    });
  }

  pause(): void {
    this.controller.abort();
  }

  remove(manifest: Manifest): Promise<void> {
    return locked(() => deleteStored(manifest));
  }
}
