import { fileCache, throughCache } from '../hub/file-cache';
import { sha256 } from '../hash';
import { InputError } from '../input-error';
import { MAX_FILE_BYTES, tooLarge } from '../limits';
import { readDocument, type Document } from './documents';
import { joinTables, type PublishedState } from './doorkey/published-states';
import { KEY_COLUMNS } from './doorkey/series-table';
import { readTable } from './table';

/** Files that the user opens. They are kept under a hash of their content, so that the address can name them after a reload. */
export async function shelve(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES) throw tooLarge(file.name);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const key = `${(await sha256(bytes)).slice(0, 12)}/${file.name}`;
  held.set(key, new Blob([bytes]));
  return key;
}

// For this visit, whether or not the browser can store them.
const held = new Map<string, Blob>();

export const nameOfShelved = (key: string): string => key.slice(key.indexOf('/') + 1);

function readShelved<Result>(key: string, read: (blob: Blob) => Promise<Result>): Promise<Result> {
  const fetchFile = async (): Promise<{ blob: Blob }> => {
    if (held.has(key)) return { blob: held.get(key)! };
    throw new InputError(
      `${nameOfShelved(key)} was opened from a file that this browser does not hold. Open the file again.`,
    );
  };
  return throughCache(`file ${key}`, fetchFile, ({ blob }) => read(blob));
}

export const shelvedDocument = (key: string): Promise<Document> =>
  readShelved(key, (blob) => readDocument(blob, nameOfShelved(key)));

export async function shelvedStates(keys: string[]): Promise<PublishedState[]> {
  const read = (key: string) =>
    readShelved(key, async (blob) =>
      readTable(new Uint8Array(await blob.arrayBuffer()), nameOfShelved(key), KEY_COLUMNS),
    );
  const states = joinTables(await Promise.all(keys.map(read)));
  if (states.length === 0) throw new InputError(`${keys.map(nameOfShelved).join(', ')} has a header but no rows.`);
  return states;
}

export const cachedBytes = async (): Promise<number> =>
  (await fileCache.entries()).reduce((total, [, file]) => total + file.blob.size, 0);
