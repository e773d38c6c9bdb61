// Listings and files of the Hub's repositories.
import type { ListFileEntry } from '@huggingface/hub';
import { InputError } from '../input-error';
import { accessRefused, addressOf, authorization, checkedAddress, connectionLost, request, retrying } from './network';

export interface Repository {
  hub: string;
  name: string;
  revision: string;
  /** A dataset if absent. */
  type?: 'model' | 'dataset';
  token?: string;
}

export class NotFound extends InputError {}

export function checkedRepositoryName(name: string): string {
  if (/^\w[\w.-]*\/\w[\w.-]*$/.test(name)) return name;
  throw new InputError(`"${name}" is not a repository's name, which is written owner/name.`);
}

type RefusalOf = (response: Response) => InputError | undefined;

/** Someone is waiting, so a fault is retried only briefly. */
export const fetchOk = (url: string, init?: RequestInit, refusalOf?: RefusalOf): Promise<Response> =>
  retrying(
    async () => {
      const response = await request(url, init);
      if (response.ok) return response;
      const { host, pathname } = new URL(url);
      const Fault = response.status === 404 ? NotFound : InputError;
      throw (
        refusalOf?.(response) ??
        new Fault(`${host} does not serve ${decodeURIComponent(pathname)} (${response.status}).`)
      );
    },
    { attempts: 2, longestWait: 2, signal: init?.signal ?? undefined },
  );

export const fetchBlob = async (url: string, signal?: AbortSignal): Promise<Blob> =>
  (await fetchOk(url, { signal })).blob().catch(() => Promise.reject(connectionLost(url)));

/** Only a model can be given a token. */
const fetchFrom = ({ type, token }: Repository, url: string, signal?: AbortSignal): Promise<Response> =>
  fetchOk(url, { headers: authorization(token), signal }, (response) =>
    type === 'model' && [401, 403].includes(response.status) ? accessRefused(response, Boolean(token)) : undefined,
  );

export const fileAddress = ({ hub, name, revision, type }: Repository, path: string): string =>
  addressOf(hub, ...(type === 'model' ? [] : ['datasets']), checkedRepositoryName(name), 'resolve', revision, path);

/** The commit that a branch stands at, and the repository's name as the Hub spells it. */
export async function resolveRepository(repository: Repository, signal?: AbortSignal): Promise<Repository> {
  const { hub, name, revision, type = 'dataset' } = repository;
  const address = `${addressOf(hub, `api/${type}s`, checkedRepositoryName(name), 'revision')}/${encodeURIComponent(revision)}`;
  const answer = await (await fetchFrom(repository, `${address}?expand=sha`, signal)).json().catch(() => null);
  if (!/^[0-9a-f]{40}$/.test(answer?.sha))
    throw new InputError(`${hub} does not answer like the Hugging Face Hub. Check the Hub's address.`);
  return { ...repository, name: checkedRepositoryName(answer.id ?? name), revision: answer.sha };
}

export const resolveRevision = async (repository: Repository): Promise<string> =>
  (await resolveRepository(repository)).revision;

/** The Hub gives the files a page at a time, and the next is fetched only when needed. */
export async function* listEntries(
  repository: Repository,
  { path, recursive, signal }: { path?: string; recursive: boolean; signal?: AbortSignal },
): AsyncGenerator<ListFileEntry> {
  const { listFiles } = await import('@huggingface/hub');
  const { hub, name, revision, type = 'dataset' } = repository;
  const hubUrl = checkedAddress(hub);
  const listing = listFiles({
    repo: { type, name: checkedRepositoryName(name) },
    revision,
    path,
    hubUrl,
    recursive,
    // A mirror's link to the next page may name the Hub itself. Only the address that the user chose is asked.
    fetch: (url) => fetchFrom(repository, hubUrl + String(url).slice(String(url).indexOf('/api/')), signal),
  });
  for await (const entry of listing) if (entry.type === 'file') yield entry;
}

/** The files under a folder. */
export async function* listPaths(repository: Repository, path?: string): AsyncGenerator<string> {
  for await (const entry of listEntries(repository, { path, recursive: true })) yield entry.path;
}
