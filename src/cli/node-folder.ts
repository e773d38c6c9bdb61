import { openSync, read, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { ByteSource, Folder } from '../engine/checkpoint/files';
import { InputError } from '../input-error';

const readAt = promisify(read);

/** The file stays open for as long as the process runs, since streamed weights are read again at every step. */
function fileSource(path: string): ByteSource | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return null;
  const descriptor = openSync(path, 'r');
  return {
    size: stats.size,
    async read(offset, target) {
      for (let done = 0; done < target.length;) {
        const { bytesRead } = await readAt(descriptor, target, done, target.length - done, offset + done);
        if (bytesRead === 0) throw new InputError(`${path} became shorter while it was being read.`);
        done += bytesRead;
      }
    },
  };
}

export function nodeFolder(path: string): Folder {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`There is no model folder at ${path}.`);
  return { name: basename(resolve(path)), open: async (name) => fileSource(join(path, name)) };
}
