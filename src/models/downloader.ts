import {
  browserStore,
  deleteStored,
  saveManifest,
  storedManifests,
  storedStatus,
  type StoredStatus,
} from '../hub/browser-store';
import { download, type DownloadProgress } from '../hub/download';
import type { HubModel } from '../hub/manifest';
import { takeModelLock } from '../hub/model-lock';
import { Stoppable } from '../stoppable';
import { lookUpModel } from './look-up';

export interface StoredModel extends StoredStatus {
  model: HubModel;
}

export interface HubAccess {
  hub: string;
  token?: string;
}

async function locked(model: HubModel, action: () => Promise<void>): Promise<void> {
  const release = await takeModelLock(model);
  await action().finally(release);
}

/** The browser's downloads, as the page drives them from across a worker's boundary. One runs at a time. */
export class Downloader {
  private readonly current = new Stoppable();

  /** Every model of which anything is stored. The page's description of the pinned model outranks a stored one. */
  async list(pinned: HubModel): Promise<StoredModel[]> {
    const others = (await storedManifests()).filter(({ repo }) => repo !== pinned.repo);
    const statusOf = async (model: HubModel): Promise<StoredModel> => ({ model, ...(await storedStatus(model)) });
    const [own, ...rest] = await Promise.all([pinned, ...others].map(statusOf));
    return own.used > 0 ? [own, ...rest] : rest;
  }

  /** Undefined if it is stopped. */
  lookUp(name: string, access: HubAccess): Promise<HubModel | undefined> {
    return this.current.run((signal) => lookUpModel({ ...access, name, revision: 'main' }, { signal }));
  }

  /** Resolves when it is complete or stopped. */
  run(model: HubModel, { hub, token }: HubAccess, onProgress: (progress: DownloadProgress) => unknown): Promise<void> {
    return this.current.run((signal) =>
      locked(model, async () => {
        await saveManifest(model);
        await download(hub, model, browserStore(model), { token, signal, onProgress });
      }),
    );
  }

  stop(): void {
    this.current.stop();
  }

  remove(model: HubModel): Promise<void> {
    return locked(model, () => deleteStored(model));
  }
}
