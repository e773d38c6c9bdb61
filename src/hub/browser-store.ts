// Downloaded models in the origin-private file system. Runs in a worker, where files can be read without copies.
import type { Folder } from '../engine/checkpoint/files';
import { InputError } from '../input-error';
import { sum } from '../stats/distributions';
import { ledgerName, ledgerProgress, type FileStore, type StoredFile } from './download';
import { bytesOfFiles, type Manifest } from './manifest';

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

export async function storedStatus(manifest: Manifest): Promise<StoredStatus> {
  const folder = await (await root()).getDirectoryHandle(folderName(manifest)).catch(() => null);
  const blobOf = async (name: string): Promise<Blob> =>
    (await folder?.getFileHandle(name).then(
      (handle) => handle.getFile(),
      () => null,
    )) ?? new Blob();
  const files = await Promise.all(
    manifest.files.map(async (file) => {
      const { size } = await blobOf(file.path);
      const ledger = new Uint8Array(await (await blobOf(ledgerName(file))).arrayBuffer());
      return { ...ledgerProgress(file, ledger), size };
    }),
  );
  const total = (key: keyof (typeof files)[number]): number => sum(files.map((file) => file[key]));
  return {
    received: total('received'),
    used: total('size'),
    complete: [total('checked'), total('size')].every((bytes) => bytes >= bytesOfFiles(manifest.files)),
  };
}

export async function deleteStored(manifest: Manifest): Promise<void> {
  await (await root()).removeEntry(folderName(manifest), { recursive: true });
}

/** `defer` is given the closing of each file, which stays locked until then. */
export async function storedFolder(manifest: Manifest, defer: (close: () => void) => void): Promise<Folder> {
  if (!(await storedStatus(manifest)).complete)
    throw new InputError('The download is not complete. Resume it on the Model screen.');
  const files = new Map<string, StoredFile>();
  for (const { path } of manifest.files) {
    files.set(path, await browserStore(manifest)(path));
    defer(files.get(path)!.close);
  }
  return { name: manifest.repo, open: async (name) => files.get(name) ?? null };
}
