import { readBytes, type ByteSource } from '../engine/checkpoint/files';
import { InputError } from '../input-error';
import { sum } from '../stats/distributions';
import { bytesOfFiles, hashSource, type Manifest, type ManifestFile } from './manifest';
import { addressOf, retrying } from './network';
import { fetchRange } from './range';

export interface StoredFile extends ByteSource {
  write(offset: number, bytes: Uint8Array): void;
  flush(): void;
  close(): void;
}

/** Opens a file for reading and writing, and makes it if need be. */
export type FileStore = (name: string) => Promise<StoredFile>;

export interface DownloadProgress {
  received: number;
  /** Bytes whose hash has been checked. */
  checked: number;
  total: number;
  /** A fault that is being waited out. */
  trouble: string;
}

// About 410 requests for gpt-oss-20b, against the Hub's limit of 3,000 in five minutes. Stored ledgers depend on it.
export const PIECE_BYTES = 2 ** 25;
const CONNECTIONS = 4;
const PATIENCE = { attempts: 9, longestWait: 600 };

/** Beside each file lies its ledger: one byte that is 1 once the hash has matched, then one for each piece on disk. */
export const ledgerName = (file: ManifestFile): string => `${file.path}.ledger`;

const piecesOf = ({ size }: ManifestFile): number[][] =>
  Array.from({ length: Math.ceil(size / PIECE_BYTES) }, (_, piece) => [
    piece * PIECE_BYTES,
    Math.min(size, (piece + 1) * PIECE_BYTES),
  ]);

export function ledgerProgress(file: ManifestFile, ledger: Uint8Array): { received: number; checked: number } {
  const received = sum(piecesOf(file).map(([start, end], piece) => (ledger[1 + piece] ? end - start : 0)));
  return { received, checked: ledger[0] ? file.size : 0 };
}

/** One file on its way. A piece is marked only after it is flushed, so a crash loses only the pieces in flight. */
class Transfer {
  /** Bytes of the pieces in flight. */
  private readonly partial = new Map<number, number>();
  private verifying = false;
  private hashed = 0;

  private constructor(
    private readonly file: ManifestFile,
    private readonly data: StoredFile,
    private readonly ledgerFile: StoredFile,
    private readonly ledger: Uint8Array,
  ) {}

  static async open(file: ManifestFile, store: FileStore): Promise<Transfer> {
    const [data, ledgerFile] = [await store(file.path), await store(ledgerName(file))];
    const ledger = new Uint8Array(1 + piecesOf(file).length);
    ledger.set(await readBytes(ledgerFile, 0, Math.min(ledger.length, ledgerFile.size)));
    for (const [piece, [, end]] of piecesOf(file).entries()) if (end > data.size) ledger[0] = ledger[1 + piece] = 0;
    return new Transfer(file, data, ledgerFile, ledger);
  }

  get missing(): number[] {
    return [...piecesOf(this.file).keys()].filter((piece) => !this.ledger[1 + piece]);
  }

  get progress(): { received: number; checked: number } {
    const { received, checked } = ledgerProgress(this.file, this.ledger);
    return { received: received + sum([...this.partial.values()]), checked: checked || this.hashed };
  }

  async fetch(
    url: string,
    piece: number,
    access: { signal: AbortSignal; token?: string },
    onBytes: () => void,
  ): Promise<void> {
    const range = piecesOf(this.file)[piece];
    let done = 0;
    try {
      for await (const bytes of fetchRange(url, range, this.file.size, access)) {
        this.data.write(range[0] + done, bytes);
        this.partial.set(piece, (done += bytes.length));
        onBytes();
      }
    } finally {
      this.partial.delete(piece);
    }
    this.data.flush();
    this.ledger[1 + piece] = 1;
    this.saveLedger();
  }

  async verify(signal: AbortSignal): Promise<void> {
    if (this.ledger[0] || this.verifying) return;
    this.verifying = true;
    const { size, sha256, path } = this.file;
    const onProgress = (share: number): void => void (this.hashed = share * size);
    const matches = (await hashSource({ size, read: this.data.read }, { signal, onProgress })) === sha256;
    this.ledger.fill(Number(matches));
    this.saveLedger();
    if (!matches)
      throw new InputError(
        `${path} arrived corrupt: its SHA-256 is not the published one. It is discarded, and the other files are kept. Try again, or use another mirror.`,
      );
  }

  private saveLedger(): void {
    this.ledgerFile.write(0, this.ledger);
    this.ledgerFile.flush();
  }
}

/** Fetches what the store lacks of a manifest's files, and checks each. It can be stopped and called again. */
export async function download(
  hub: string,
  { repo, revision, files }: Manifest,
  store: FileStore,
  { token, ...watch }: { token?: string; signal?: AbortSignal; onProgress?(progress: DownloadProgress): void },
): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(watch.signal ? [watch.signal] : [])]);
  const transfers: Transfer[] = [];
  const opened: StoredFile[] = [];
  const troubles = new Map<unknown, string>();

  function report(): void {
    const [received, checked] = (['received', 'checked'] as const).map((key) =>
      sum(transfers.map((transfer) => transfer.progress[key])),
    );
    watch.onProgress?.({ received, checked, total: bytesOfFiles(files), trouble: [...troubles.values()].at(-1) ?? '' });
  }

  const reporting = setInterval(report, 200);
  try {
    const open: FileStore = async (name) => opened[opened.push(await store(name)) - 1];
    for (const file of files) transfers.push(await Transfer.open(file, open));
    const queue = transfers.flatMap((transfer, at) =>
      transfer.missing.map((piece) => ({
        transfer,
        piece,
        url: addressOf(hub, repo, 'resolve', revision, files[at].path),
      })),
    );
    const stopAll = (error: unknown): void => failure.abort(error);
    const verify = (transfer: Transfer): Promise<void> => transfer.verify(signal).catch(stopAll);
    const checks = transfers.filter((transfer) => transfer.missing.length === 0).map(verify);

    async function connection(): Promise<void> {
      for (let task = queue.shift(); task; task = queue.shift()) {
        const { transfer, piece, url } = task;
        const onRetry = (message: string): void => void troubles.set(task, message);
        await retrying(() => transfer.fetch(url, piece, { signal, token }, () => troubles.delete(task)), {
          ...PATIENCE,
          signal,
          onRetry,
        });
        if (transfer.missing.length === 0) checks.push(verify(transfer));
      }
    }
    await Promise.all(Array.from({ length: CONNECTIONS }, () => connection().catch(stopAll)));
    await Promise.all(checks);
    signal.throwIfAborted();
    report();
  } finally {
    clearInterval(reporting);
    for (const file of opened) file.close();
  }
}
