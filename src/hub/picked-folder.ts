import { blobSource, type Folder } from '../engine/checkpoint/files';

/** A file of a folder that the user picked. Its path begins with the folder's name. */
export interface PickedFile {
  path: string;
  file: File;
}

/** Reads the files in place. */
export function pickedFolder(files: PickedFile[]): Folder {
  const [name] = files[0].path.split('/');
  return {
    name,
    async open(wanted) {
      const found = files.find(({ path }) => path === `${name}/${wanted}`);
      return found ? blobSource(found.file) : null;
    },
  };
}
