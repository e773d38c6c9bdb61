import { blobSource, type Folder } from '../engine/checkpoint/files';

/** A small checkpoint served beside the page. Each file is fetched whole. */
export const siteFolder = (base: string): Folder => ({
  name: base,
  async open(name) {
    const response = await fetch(new URL(name, base));
    return response.ok ? blobSource(await response.blob()) : null;
  },
});
