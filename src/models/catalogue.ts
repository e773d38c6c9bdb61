// The models that the page can load.
import type { ModelRecord } from '@mlc-ai/web-llm';
import { blobSource, type Folder } from '../engine/checkpoint/files';
import type { Watch } from '../engine/runner';
import { storedFolder } from '../hub/browser-store';
import { browserMemory } from '../hub/file-cache';
import { hashInWorker } from '../hub/hash-in-worker';
import { differingNote, hashWeights, identifyFolder } from '../hub/identify';
import type { HubModel } from '../hub/manifest';
import { takeModelLock } from '../hub/model-lock';
import { siteFolder } from '../hub/site-folder';
import type { LoadOptions } from './checked-engine';
import { EngineModel, folderIdentity, hubIdentity, PRACTICE } from './engine-model';
import type { Model } from './model';
import type { ServerChoice } from './server/server-model';

export type ModelChoice =
  | { kind: 'practice'; base: string }
  | { kind: 'download'; manifest: HubModel }
  | { kind: 'web-llm'; record: ModelRecord; hub: string }
  | ({ kind: 'server' } & ServerChoice)
  /** Each path begins with the folder's name. */
  | { kind: 'folder'; manifest: HubModel; files: { path: string; file: File }[] };

export interface LoadContext extends LoadOptions {
  /** No click asked for this load, so it must download nothing. */
  storedOnly: boolean;
  onNotice(text: string): void;
  /** Told when a loaded model can no longer be used. */
  onLost(text: string): void;
  /** Takes what must be undone when the model is unloaded, or fails to load. */
  defer(undo: () => unknown): void;
}

const loadHubModel = (folder: Folder, manifest: HubModel, context: LoadContext): Promise<Model> =>
  EngineModel.load(folder, hubIdentity(manifest), { ...context, published: manifest.selfCheck?.prompts });

async function loadFolder(
  { files, manifest }: Extract<ModelChoice, { kind: 'folder' }>,
  context: LoadContext,
): Promise<Model> {
  const [name] = files[0].path.split('/');
  const local = files.map(({ path, file }) => ({
    path: path.slice(name.length + 1),
    source: blobSource(file),
    modified: file.lastModified,
    sha256: (watch: Watch) => hashInWorker(file, watch),
  }));
  const watch = { signal: context.signal, onProgress: (share: number) => context.onProgress?.('checking', share) };
  const { folder, pinned, differing } = await identifyFolder(name, local, manifest, browserMemory, watch);
  if (differing.length > 0) context.onNotice(differingNote(manifest.repo, differing));
  if (!pinned) {
    const weightsHash = await hashWeights(name, local, browserMemory, watch);
    return EngineModel.load(folder, folderIdentity(name, weightsHash), context);
  }
  context.defer(await takeModelLock(manifest));
  return loadHubModel(folder, manifest, context);
}

export async function loadChoice(choice: ModelChoice, context: LoadContext): Promise<Model> {
  switch (choice.kind) {
    case 'practice':
      return EngineModel.load(siteFolder(choice.base), PRACTICE, context);
    case 'folder':
      return loadFolder(choice, context);
    case 'web-llm':
      return (await import('./web-llm/load')).loadWebLlm(choice.record, choice.hub, context);
    case 'server':
      return (await import('./server/server-model')).ServerModel.connect(choice, context);
    case 'download': {
      context.defer(await takeModelLock(choice.manifest));
      return loadHubModel(await storedFolder(choice.manifest, context.defer), choice.manifest, context);
    }
  }
}
