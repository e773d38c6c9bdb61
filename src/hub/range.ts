import { InputError } from '../input-error';
import { accessRefused, authorization, connectionLost, PassingFault, request } from './network';

const STALL_MILLISECONDS = 60_000;

function checkAnswer(response: Response, url: string, [start, end]: number[], size: number, hasToken: boolean): void {
  const { host, pathname } = new URL(url);
  const { status, redirected } = response;
  if (redirected && [400, 401, 403, 410].includes(status))
    throw new PassingFault('The download link expired before it was used.');
  if (status === 401 || status === 403) throw accessRefused(response, hasToken);
  if (status === 500) throw new PassingFault(`${host} had an internal error.`);
  if (!response.ok) throw new InputError(`${host} does not serve ${pathname} (${status}). Check the Hub's address.`);
  if (status === 200 && end - start < size) {
    throw new InputError(
      `${host} ignores Range requests, so a download from it cannot be resumed. Use another mirror, or fetch the files some other way and choose their folder.`,
    );
  }
  // A browser hides this header unless the server exposes it. The hash catches what then goes unseen.
  const range = response.headers.get('Content-Range');
  if (range && range !== `bytes ${start}-${end - 1}/${size}`) {
    throw new InputError(
      `${host} has a different or cut ${pathname.split('/').at(-1)}: it sent "${range}", and the file has ${size} bytes. Use another mirror.`,
    );
  }
}

/** The bytes [start, end) of a file of `size` bytes, as they arrive. */
export async function* fetchRange(
  url: string,
  [start, end]: number[],
  size: number,
  { signal, token }: { signal: AbortSignal; token?: string },
): AsyncGenerator<Uint8Array> {
  const connection = new AbortController();
  const watchdog = (): ReturnType<typeof setTimeout> => setTimeout(() => connection.abort(), STALL_MILLISECONDS);
  let timer = watchdog();
  try {
    // Never cached: the answer redirects to a link that expires. One plain range needs no preflight.
    // The token goes no further than the Hub, as fetch drops it at a redirect to another origin.
    const response = await request(url, {
      headers: { ...authorization(token), ...(end - start < size && { Range: `bytes=${start}-${end - 1}` }) },
      cache: 'no-store',
      signal: AbortSignal.any([signal, connection.signal]),
    });
    checkAnswer(response, url, [start, end], size, Boolean(token));
    const reader = response.body!.getReader();
    for (let at = start; at < end;) {
      const { value } = await reader.read().catch(() => Promise.reject(connectionLost(url)));
      if (!value) throw new PassingFault('The download was cut short.');
      clearTimeout(timer);
      timer = watchdog();
      yield value.subarray(0, end - at);
      at += value.length;
    }
  } finally {
    clearTimeout(timer);
    connection.abort();
  }
}
