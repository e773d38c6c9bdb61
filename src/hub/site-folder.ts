import { blobSource, type ByteSource, type Folder } from '../engine/checkpoint/files';

/** A small checkpoint served beside the page. Each file is fetched whole, once. */
export function siteFolder(base: string): Folder {
  const files = new Map<string, Promise<ByteSource | null>>();
  async function fetchFile(name: string): Promise<ByteSource | null> {
    const response = await fetch(new URL(name, base));
    return response.ok ? blobSource(await response.blob()) : null;
  }
  return {
    name: base,
    open(name) {
      if (!files.has(name)) files.set(name, fetchFile(name));
      return files.get(name)!;
    },
  };
}
