import { closeSync, constants, fsyncSync, mkdirSync, openSync, read, readdirSync, statSync, writeSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { ByteSource, Folder } from '../engine/checkpoint/files';
import type { Watch } from '../engine/runner';
import type { FileStore } from '../hub/download';
import type { LocalFile } from '../hub/identify';
import { hashSource } from '../hub/manifest';
import { InputError } from '../input-error';

const readAt = promisify(read);

function sourceOf(path: string, descriptor: () => number): ByteSource {
  return {
    size: statSync(path).size,
    async read(offset, target) {
      for (let done = 0; done < target.length;) {
        const { bytesRead } = await readAt(descriptor(), target, done, target.length - done, offset + done);
        if (bytesRead === 0) throw new InputError(`${path} became shorter while it was being read.`);
        done += bytesRead;
      }
    },
  };
}

/** The files at the top of a folder. One that is read stays open, since streamed weights are read at every step. */
export function localFiles(folder: string): LocalFile[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`There is no model folder at ${folder}.`);
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    let descriptor: number | undefined;
    const source = sourceOf(path, () => (descriptor ??= openSync(path, 'r')));
    return { path: name, modified: stats.mtimeMs, source, sha256: (watch: Watch) => hashSource(source, watch) };
  });
}

export function nodeFolder(path: string): Folder {
  const files = localFiles(path);
  return {
    name: basename(resolve(path)),
    open: async (name) => files.find((file) => file.path === name)?.source ?? null,
  };
}

export const nodeStore =
  (folder: string): FileStore =>
  async (name) => {
    mkdirSync(folder, { recursive: true });
    const descriptor = openSync(join(folder, name), constants.O_RDWR | constants.O_CREAT);
    return {
      ...sourceOf(join(folder, name), () => descriptor),
      write(offset, bytes) {
        for (let done = 0; done < bytes.length;)
          done += writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
      },
      flush: () => fsyncSync(descriptor),
      close: () => closeSync(descriptor),
    };
  };
