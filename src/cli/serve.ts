import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { InputError } from '../input-error';
import type { Verb } from './arguments';
import { CONTENT_SECURITY_POLICY, PORT } from './serving';
import { BUILT_PAGE } from './site';

export const serve: Verb = {
  files: [],
  summary: 'Serves the page on this machine only. This is what a bare `juncture` does.',
  options: { port: ['N', `the port (default: ${PORT}). Downloads and saved runs belong to one port`] },
  async run(input) {
    if (!existsSync(BUILT_PAGE)) throw new InputError('The page is not built. Run `npm start`.');
    const port = input.wholeNumber('port', 1, 65535) ?? PORT;
    // As a header too, since a worker does not inherit the page's policy.
    const headers = { 'Content-Security-Policy': CONTENT_SECURITY_POLICY, 'X-Content-Type-Options': 'nosniff' };
    const server = createServer(
      sirv(BUILT_PAGE, { dev: true, etag: true, setHeaders: (response) => response.setHeaders(new Headers(headers)) }),
    );
    return new Promise((_, reject) => {
      server.on('error', (error: NodeJS.ErrnoException) =>
        reject(
          error.code === 'EADDRINUSE'
            ? new InputError(`Port ${port} is in use. If Juncture is already running, open http://localhost:${port}/.`)
            : error,
        ),
      );
      server.listen(port, '127.0.0.1', () => console.log(`Juncture is at http://localhost:${port}/`));
    });
  },
};
