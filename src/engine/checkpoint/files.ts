import { decodeText, parseJson } from '../../input';
import { InputError } from '../../input-error';

/** A file that can be read in pieces, so that a shard is never held in memory. */
export interface ByteSource {
  size: number;
  /** Fills `target` with the bytes from `offset` on. */
  read(offset: number, target: Uint8Array<ArrayBuffer>): Promise<void>;
}

/** A checkpoint's folder, wherever it is kept. */
export interface Folder {
  name: string;
  /** Null when there is no such file. */
  open(name: string): Promise<ByteSource | null>;
}

export const blobSource = (blob: Blob): ByteSource => ({
  size: blob.size,
  read: async (offset, target) =>
    target.set(new Uint8Array(await blob.slice(offset, offset + target.length).arrayBuffer())),
});

export async function readBytes(source: ByteSource, offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  await source.read(offset, bytes);
  return bytes;
}

export async function requireFile(folder: Folder, name: string): Promise<ByteSource> {
  const source = await folder.open(name);
  if (!source) throw new InputError(`The model "${folder.name}" has no ${name}.`);
  return source;
}

export const readJson = async (source: ByteSource, name: string): Promise<unknown> =>
  parseJson(decodeText(await readBytes(source, 0, source.size)), name);
