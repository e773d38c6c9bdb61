// Every request that leaves the page's own origin passes through here.
import { InputError } from '../input-error';

export const DEFAULT_HUB = 'https://huggingface.co';

/** A mirror's or a server's address, without its final slash. */
export function checkedAddress(text: string): string {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new InputError(`"${text}" is not an address. It must begin with https:// or http://.`);
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError(
      'An address must not hold a password, a query or a fragment: it is stored and shown as it is.',
    );
  }
  return url.href.replace(/\/+$/, '');
}

/** A path that stays under its address, whatever a link or a listing supplied as its parts. */
export function addressOf(base: string, ...parts: string[]): string {
  const segments = parts.flatMap((part) => part.split('/'));
  if (segments.some((segment) => /^\.{0,2}$/.test(segment)))
    throw new InputError(`"${parts.join('/')}" is not a valid path.`);
  return [checkedAddress(base), ...segments.map(encodeURIComponent)].join('/');
}

/** A failure that may pass, so that the same request is worth making again. */
export class PassingFault extends Error {
  constructor(
    message: string,
    readonly waitSeconds?: number,
  ) {
    super(message);
  }
}

/** The Hub will not serve this without a token that has access. Its name survives a worker's boundary. */
export class TokenNeeded extends InputError {
  override name = 'TokenNeeded';
}

export function authorization(token: string | undefined): Record<string, string> {
  if (!token) return {};
  // The error for an invalid header would quote the token.
  if (!/^[!-~]+$/.test(token)) throw new TokenNeeded('The token has spaces or characters that no token has.');
  return { Authorization: `Bearer ${token}` };
}

/** For a 401 or a 403. The Hub answers a name that it does not know as it does a private one. */
export function accessRefused({ status, headers, url }: Response, hasToken: boolean): TokenNeeded {
  const { host } = new URL(url);
  if (headers.get('X-Error-Code') === 'GatedRepo') {
    return new TokenNeeded(
      hasToken
        ? `This repository is gated, and ${host} refused the token (${status}). Check it, and that its owner has accepted the terms on the repository's page.`
        : `This repository is gated. Accept its terms on its page at ${host}, and give an access token.`,
    );
  }
  return new TokenNeeded(
    `${host} refused this repository (${status}). Check its name. If it is private, give ${hasToken ? 'a token that has access' : 'an access token'}.`,
  );
}

export const connectionLost = (url: string): PassingFault =>
  new PassingFault(
    `The connection to ${new URL(url).host} failed or was lost. Check the network, and that it is running and allows this page.`,
  );

/** Gives any answer but "not now", which like a lost connection is a `PassingFault`. */
export async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const { host } = new URL(url);
  const response = await fetch(url, { credentials: 'omit', referrerPolicy: 'no-referrer', ...init }).catch(() => {
    throw connectionLost(url);
  });
  if (response.status === 429) {
    // The Hub gives the seconds until its window resets as `t` in the RateLimit header.
    const wait = response.headers.get('Retry-After') ?? /\bt=(\d+)/.exec(response.headers.get('RateLimit') ?? '')?.[1];
    throw new PassingFault(`${host} is limiting requests (429).`, Number(wait) || undefined);
  }
  if (response.status >= 502) throw new PassingFault(`${host} is not available just now (${response.status}).`);
  return response;
}

export interface Patience {
  attempts: number;
  /** In seconds. A fault that asks for a longer wait is not waited out. */
  longestWait: number;
  signal?: AbortSignal;
  onRetry?(message: string): void;
}

function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, 1000 * seconds);
    signal?.addEventListener('abort', wake);
  });
}

export async function retrying<Result>(
  action: () => Promise<Result>,
  { attempts, longestWait, signal, onRetry }: Patience,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    try {
      return await action();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof PassingFault) || attempt === attempts) throw error;
      const seconds = error.waitSeconds ?? Math.min(2 ** (attempt - 1), 60, longestWait);
      if (seconds > longestWait) throw new PassingFault(`${error.message} Try again in ${seconds} s.`);
      onRetry?.(`${error.message} Trying again in ${seconds} s.`);
      await sleep(seconds, signal);
    }
  }
}
