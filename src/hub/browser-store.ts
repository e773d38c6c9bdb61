// Downloaded models in the origin-private file system. Runs in a worker, where files can be read without copies.
import type { Folder } from '../engine/checkpoint/files';
import { parseJson } from '../input';
import { InputError } from '../input-error';
import { sum } from '../stats/distributions';
import { ledgerName, ledgerProgress, type FileStore, type StoredFile } from './download';
import type { HubModel, Manifest, ManifestFile } from './manifest';

// Declared only for workers, and the source is checked as one program.
interface SyncAccessHandle {
  getSize(): number;
  read(target: Uint8Array, options: { at: number }): number;
  write(bytes: Uint8Array, options: { at: number }): number;
  flush(): void;
  close(): void;
}

export interface StoredStatus {
  received: number;
  /** What the files take on disk. */
  used: number;
  complete: boolean;
}

const diskFull = (): InputError =>
  new InputError(
    'The disk is full, or the browser allows this site no more of it, as in a private window. Free some space and resume: what has arrived is kept.',
  );
const explainQuota = (error: unknown): unknown =>
  error instanceof DOMException && error.name === 'QuotaExceededError' ? diskFull() : error;

const folderName = ({ repo, revision }: Manifest): string => `${repo.replace('/', '--')}@${revision}`;

const root = (): Promise<FileSystemDirectoryHandle> =>
  navigator.storage.getDirectory().catch(() => {
    throw new InputError(
      'This window cannot store files, which is usual for a private window. Open Juncture in an ordinary one, or choose a folder that holds the model.',
    );
  });

function writing(succeeds: () => boolean): void {
  try {
    if (!succeeds()) throw diskFull();
  } catch (error) {
    throw explainQuota(error);
  }
}

function storedFile(handle: SyncAccessHandle, name: string): StoredFile {
  return {
    size: handle.getSize(),
    async read(at, target) {
      if (handle.read(target, { at }) < target.length)
        throw new InputError(`The stored ${name} is cut short. Delete the download and fetch it again.`);
    },
    write: (at, bytes) => writing(() => handle.write(bytes, { at }) === bytes.length),
    flush: () => writing(() => (handle.flush(), true)),
    close: () => handle.close(),
  };
}

export function browserStore(manifest: Manifest): FileStore {
  return async (name) => {
    try {
      const folder = await (await root()).getDirectoryHandle(folderName(manifest), { create: true });
      const file = (await folder.getFileHandle(name, { create: true })) as unknown as {
        createSyncAccessHandle(): Promise<SyncAccessHandle>;
      };
      return storedFile(await file.createSyncAccessHandle(), name);
    } catch (error) {
      throw explainQuota(error);
    }
  };
}

const blobIn = async (folder: FileSystemDirectoryHandle | null, name: string): Promise<Blob> =>
  (await folder?.getFileHandle(name).then(
    (handle) => handle.getFile(),
    () => null,
  )) ?? new Blob();

async function fileStatuses(manifest: Manifest): Promise<(StoredStatus & { file: ManifestFile })[]> {
  const folder = await (await root()).getDirectoryHandle(folderName(manifest)).catch(() => null);
  return Promise.all(
    manifest.files.map(async (file) => {
      const { size } = await blobIn(folder, file.path);
      const ledger = new Uint8Array(await (await blobIn(folder, ledgerName(file))).arrayBuffer());
      const { received, checked } = ledgerProgress(file, ledger);
      return { file, received, used: size, complete: Math.min(checked, size) >= file.size };
    }),
  );
}

export async function storedStatus(manifest: Manifest): Promise<StoredStatus> {
  const files = await fileStatuses(manifest);
  return {
    received: sum(files.map(({ received }) => received)),
    used: sum(files.map(({ used }) => used)),
    complete: files.every(({ file, complete }) => complete || file.optional),
  };
}

const MANIFEST_FILE = 'juncture-manifest.json';

/** Kept beside the files, so that a download resumes at the same revision and a model loads without the network. */
export async function saveManifest(model: HubModel): Promise<void> {
  const file = await browserStore(model)(MANIFEST_FILE);
  try {
    file.write(0, new TextEncoder().encode(JSON.stringify(model).padEnd(file.size)));
    file.flush();
  } finally {
    file.close();
  }
}

export async function storedManifests(): Promise<HubModel[]> {
  const models: HubModel[] = [];
  for await (const folder of (await root()).values()) {
    const text = folder.kind === 'directory' ? await (await blobIn(folder, MANIFEST_FILE)).text() : '';
    if (text) models.push(parseJson(text, `The list of ${folder.name}'s files`) as HubModel);
  }
  return models;
}

export async function deleteStored(manifest: Manifest): Promise<void> {
  await (await root()).removeEntry(folderName(manifest), { recursive: true });
}

/** `defer` is given the closing of each file, which stays locked until then. */
export async function storedFolder(manifest: Manifest, defer: (close: () => void) => void): Promise<Folder> {
  if (!(await storedStatus(manifest)).complete)
    throw new InputError('The download is not complete. Resume it on the Model screen.');
  const files = new Map<string, StoredFile>();
  for (const { file, complete } of await fileStatuses(manifest)) {
    if (!complete) continue;
    const { path } = file;
    files.set(path, await browserStore(manifest)(path));
    defer(files.get(path)!.close);
  }
  return { name: manifest.repo, open: async (name) => files.get(name) ?? null };
}
