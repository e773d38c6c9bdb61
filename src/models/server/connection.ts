import { EventSourceParserStream } from 'eventsource-parser/stream';
import { addressOf, checkedAddress, connectionLost, PassingFault, request, retrying } from '../../hub/network';
import { InputError } from '../../input-error';

const PATIENCE = { attempts: 4, longestWait: 30 };

export class NoSuchRoute extends InputError {}

/** Requests to the user's server. The key lives here and nowhere else. */
export class Connection {
  private readonly base: string;
  readonly host: string;

  constructor(
    address: string,
    private readonly key = '',
  ) {
    this.base = checkedAddress(address).replace(/\/v1$/, '');
    this.host = new URL(this.base).host;
  }

  /** A GET without a body. */
  json(path: string, body?: object, signal?: AbortSignal): Promise<unknown> {
    return this.patiently(signal, async () => {
      const text = await (
        await this.send(path, body, signal)
      )
        .text()
        .catch(() => Promise.reject(connectionLost(this.base)));
      try {
        return JSON.parse(text);
      } catch {
        throw new InputError(`${this.host} did not answer /${path} with JSON. Is it a vLLM or llama.cpp server?`);
      }
    });
  }

  /** The events of one attempt. */
  async *events(path: string, body: object, signal: AbortSignal): AsyncGenerator<unknown> {
    const response = await this.send(path, body, signal);
    const reader = response
      .body!.pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    for (;;) {
      const { value } = await reader.read().catch(() => Promise.reject(connectionLost(this.base)));
      if (!value || value.data === '[DONE]') return;
      yield JSON.parse(value.data);
    }
  }

  patiently<Result>(signal: AbortSignal | undefined, action: () => Promise<Result>): Promise<Result> {
    return retrying(action, { ...PATIENCE, signal });
  }

  private async send(path: string, body: object | undefined, signal: AbortSignal | undefined): Promise<Response> {
    const headers = {
      ...(body && { 'Content-Type': 'application/json' }),
      ...(this.key && { Authorization: `Bearer ${this.key}` }),
    };
    // A redirect would send the prompt somewhere that the user did not name.
    const response = await request(addressOf(this.base, path), {
      method: body ? 'POST' : 'GET',
      headers,
      body: JSON.stringify(body),
      redirect: 'error',
      signal,
    });
    if (response.ok) return response;
    if ([401, 403].includes(response.status))
      throw new InputError(`${this.host} refused the key (${response.status}).`);
    const text = await response.text();
    const message = `${this.host} answered /${path} with ${response.status}: ${(this.key ? text.replaceAll(this.key, '…') : text).slice(0, 300)}`;
    if (response.status === 404) throw new NoSuchRoute(message);
    throw response.status === 500 ? new PassingFault(message) : new InputError(message);
  }
}
