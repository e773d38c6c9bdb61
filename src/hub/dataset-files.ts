// Listings and files of the Hub's dataset repositories.
import { InputError } from '../input-error';
import { addressOf, checkedAddress, connectionLost, request, retrying } from './network';

export interface Repository {
  hub: string;
  name: string;
  revision: string;
}

export class NotFound extends InputError {}

export function checkedRepositoryName(name: string): string {
  if (/^\w[\w.-]*\/\w[\w.-]*$/.test(name)) return name;
  throw new InputError(`"${name}" is not a dataset's name, which is written owner/name.`);
}

/** Someone is waiting, so a fault is retried only briefly. */
export const fetchOk = (url: string, init?: RequestInit): Promise<Response> =>
  retrying(
    async () => {
      const response = await request(url, init);
      if (response.ok) return response;
      const { host, pathname } = new URL(url);
      const Fault = response.status === 404 ? NotFound : InputError;
      throw new Fault(`${host} does not serve ${decodeURIComponent(pathname)} (${response.status}).`);
    },
    { attempts: 2, longestWait: 2, signal: init?.signal ?? undefined },
  );

export const fetchBlob = async (url: string, signal?: AbortSignal): Promise<Blob> =>
  (await fetchOk(url, { signal })).blob().catch(() => Promise.reject(connectionLost(url)));

export const fileAddress = ({ hub, name, revision }: Repository, path: string): string =>
  addressOf(hub, 'datasets', checkedRepositoryName(name), 'resolve', revision, path);

/** The commit that a branch stands at. */
export async function resolveRevision({ hub, name, revision }: Repository): Promise<string> {
  const response = await fetchOk(
    `${addressOf(hub, 'api/datasets', checkedRepositoryName(name), 'revision', revision)}?expand=sha`,
  );
  const sha = (await response.json().catch(() => null))?.sha;
  if (typeof sha === 'string') return sha;
  throw new InputError(`${hub} does not answer like the Hugging Face Hub. Check its address on the Model screen.`);
}

/** The files under a folder. The Hub gives them a page at a time, and the next is fetched only when needed. */
export async function* listPaths({ hub, name, revision }: Repository, path?: string): AsyncGenerator<string> {
  const { listFiles } = await import('@huggingface/hub');
  const hubUrl = checkedAddress(hub);
  const listing = listFiles({
    repo: { type: 'dataset', name: checkedRepositoryName(name) },
    revision,
    path,
    hubUrl,
    recursive: true,
    // A mirror's link to the next page may name the Hub itself. Only the address that the user chose is asked.
    fetch: (url, init) => fetchOk(hubUrl + String(url).slice(String(url).indexOf('/api/')), init),
  });
  for await (const entry of listing) if (entry.type === 'file') yield entry.path;
}
