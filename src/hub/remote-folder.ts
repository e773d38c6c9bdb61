// A repository at one commit, read as a folder, so that a model can be examined before it is downloaded.
import type { ListFileEntry } from '@huggingface/hub';
import { blobSource, type ByteSource, type Folder } from '../engine/checkpoint/files';
import { gitBlobSha1, sha256 } from '../hash';
import { InputError } from '../input-error';
import type { ManifestFile } from './manifest';
import { retrying, TokenNeeded } from './network';
import { fetchRange } from './range';
import { fileAddress, listEntries, type Repository } from './repository';

const PATIENCE = { attempts: 3, longestWait: 4 };

export class RemoteFolder implements Folder {
  readonly name: string;
  /** The files that have been opened, which are those that a download needs. */
  readonly opened = new Map<string, ManifestFile>();
  private readonly sources = new Map<string, Promise<ByteSource>>();

  private constructor(
    private readonly repository: Repository,
    readonly entries: ListFileEntry[],
    private readonly signal: AbortSignal,
  ) {
    this.name = repository.name;
  }

  static async list(repository: Repository, signal = new AbortController().signal): Promise<RemoteFolder> {
    const entries: ListFileEntry[] = [];
    for await (const entry of listEntries(repository, { recursive: false, signal })) entries.push(entry);
    return new RemoteFolder(repository, entries, signal);
  }

  async open(name: string): Promise<ByteSource | null> {
    const entry = this.entries.find(({ path }) => path === name);
    if (!entry) return null;
    if (!this.sources.has(name)) this.sources.set(name, entry.lfs ? this.openLarge(entry) : this.openSmall(entry));
    return this.sources.get(name)!;
  }

  /** The Hub lists a large file's SHA-256, and hides it from those without access. */
  private async openLarge(entry: ListFileEntry): Promise<ByteSource> {
    const { path, size, lfs } = entry;
    if (!/^[0-9a-f]{64}$/.test(lfs!.oid))
      throw new TokenNeeded(`The Hub hides the hash of ${path}. Give a token that has access.`);
    this.opened.set(path, { path, size, sha256: lfs!.oid });
    return { size, read: (offset, target) => this.fetchInto(target, entry, offset) };
  }

  /** A small file is listed by Git's hash. It is checked against that here, and known by its SHA-256 from then on. */
  private async openSmall(entry: ListFileEntry): Promise<ByteSource> {
    const { path, size, oid } = entry;
    const bytes = new Uint8Array(size);
    await this.fetchInto(bytes, entry, 0);
    if ((await gitBlobSha1(bytes)) !== oid)
      throw new InputError(
        `${path} arrived corrupt: its hash is not the published one. Try again, or use another mirror.`,
      );
    this.opened.set(path, { path, size, sha256: await sha256(bytes) });
    return blobSource(new Blob([bytes]));
  }

  private fetchInto(target: Uint8Array, { path, size }: ListFileEntry, offset: number): Promise<void> {
    const url = fileAddress(this.repository, path);
    const access = { signal: this.signal, token: this.repository.token };
    const attempt = async (): Promise<void> => {
      let filled = 0;
      for await (const bytes of fetchRange(url, [offset, offset + target.length], size, access)) {
        target.set(bytes, filled);
        filled += bytes.length;
      }
    };
    return retrying(attempt, { ...PATIENCE, signal: this.signal });
  }
}
