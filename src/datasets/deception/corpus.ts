// The deception corpus on the Hub.
import { fetchBlob, fetchOk, fileAddress, listPaths, NotFound, resolveRevision } from '../../hub/repository';
import { fileCache, throughCache } from '../../hub/file-cache';
import { InputError } from '../../input-error';
import { readDocument, type TraceDocument } from '../documents';
import { CORPUS_GAMES, CORPUS_MODELS, folderOf, pathOf } from './corpus-layout';

export interface CorpusAddress {
  hub: string;
  name: string;
}

const keyPrefix = ({ hub, name }: CorpusAddress): string => `corpus ${hub} ${name} `;

/** A trace once opened is read from the cache, with the revision that it came from. */
export async function openCorpusTrace(
  corpus: CorpusAddress,
  path: string,
  mayFetch: boolean,
  branch = 'main',
): Promise<{ document: TraceDocument; revision?: string }> {
  async function fetchFile(): Promise<{ blob: Blob; revision: string }> {
    const revision = await resolveRevision({ ...corpus, revision: branch });
    return { blob: await fetchBlob(fileAddress({ ...corpus, revision }, path)), revision };
  }
  const key = keyPrefix(corpus) + path + (branch === 'main' ? '' : `@${branch}`);
  return throughCache(key, mayFetch ? fetchFile : null, async (file) => {
    const document = await readDocument(file.blob, path.split('/').at(-1)!);
    if (document.kind !== 'trace') throw new InputError(`${path} is not a deception trace.`);
    file.sentences = document.trace.sentences.length;
    return { document, revision: file.revision };
  });
}

/** The sentence count of each cached trace, by path. */
export async function cachedTraces(corpus: CorpusAddress): Promise<Record<string, number>> {
  const prefix = keyPrefix(corpus);
  const own = (await fileCache.entries()).filter(
    ([key]) => key.startsWith(prefix) && !key.includes('@', prefix.length),
  );
  return Object.fromEntries(own.map(([key, file]) => [key.slice(prefix.length), file.sentences ?? 0]));
}

/** An id does not say whose trace it is, so each folder that could hold it is asked. */
export async function pathsOfId(corpus: CorpusAddress, id: string): Promise<string[]> {
  const named = CORPUS_GAMES.filter((game) => id.includes(`_${game}_`));
  const candidates = (named.length > 0 ? named : CORPUS_GAMES).flatMap((game) =>
    CORPUS_MODELS.map((model) => pathOf(game, model, id)),
  );
  const known = Object.keys(await cachedTraces(corpus)).filter((path) => candidates.includes(path));
  const exists = (path: string): Promise<string[]> =>
    fetchOk(fileAddress({ ...corpus, revision: 'main' }, path), { method: 'HEAD' }).then(
      () => [path],
      (error) =>
        known.includes(path) ? [path] : error instanceof NotFound || known.length > 0 ? [] : Promise.reject(error),
    );
  const paths = (await Promise.all(candidates.map(exists))).flat();
  if (paths.length === 0) throw new InputError(`${corpus.name} has no trace with the id "${id}".`);
  return paths;
}

const LISTING_PAGE = 1000;

/** Walks one environment's and model's folder. */
export class CorpusListing {
  private paths: AsyncGenerator<string> | undefined;

  start(corpus: CorpusAddress, game: string, model: string): void {
    this.paths = listPaths({ ...corpus, revision: 'main' }, folderOf(game, model));
  }

  async next(): Promise<{ paths: string[]; done: boolean }> {
    const [source, paths] = [this.paths!, [] as string[]];
    while (paths.length < LISTING_PAGE) {
      const { value, done } = await source.next();
      if (done) return { paths, done };
      paths.push(value);
    }
    return { paths, done: false };
  }
}
