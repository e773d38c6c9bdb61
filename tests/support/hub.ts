// A local Hub: the API and `resolve` on one origin, redirecting to signed links on another, as the real one does.
import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { readJson } from './files';

const PAGE = 1000;
export const COMMIT = 'c0ffee'.padEnd(40, '0');

export async function listen(handler) {
  const server = createServer((request, response) => {
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.setHeader('Access-Control-Expose-Headers', 'Content-Range, Link, RateLimit, X-Error-Code');
    handler(request, response);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    address: `http://127.0.0.1:${server.address().port}`,
    close: () => (server.closeAllConnections(), server.close()),
  };
}

const bytesOf = (file) => (file.path ? readFileSync(file.path) : file);
const hexHash = (algorithm, ...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash(algorithm)).digest('hex');

function treeEntry(path, file, hasAccess) {
  const bytes = bytesOf(file);
  const entry = { type: 'file', path, size: bytes.length, oid: hexHash('sha1', `blob ${bytes.length}\0`, bytes) };
  if (!path.endsWith('.safetensors')) return entry;
  return { ...entry, lfs: { oid: hasAccess ? hexHash('sha256', bytes) : '*'.repeat(64), size: bytes.length } };
}

/** The models' API and their gates. Returns true if it has answered. */
function answerForModel(hub, path, request, response) {
  const [, isApi, asked, kind] = /^(\/api\/models)?\/([^/]+\/[^/]+)\/(tree|revision|resolve)\//.exec(path) ?? [];
  if (!asked) return false;
  const keys = Object.keys(hub.files).filter((key) => key.toLowerCase().startsWith(`${asked.toLowerCase()}/`));
  const repo = keys[0]?.slice(0, asked.length);
  const hasAccess = !hub.gated[repo] || request.headers.authorization === `Bearer ${hub.gated[repo]}`;
  if (isApi && !repo) return response.writeHead(401).end('Invalid username or password.');
  if (kind === 'revision') return response.end(JSON.stringify({ id: repo, sha: hub.commit }));
  if (kind === 'tree')
    return response.end(
      JSON.stringify(keys.map((key) => treeEntry(key.slice(repo.length + 1), hub.files[key], hasAccess))),
    );
  return !hasAccess && response.writeHead(401, { 'X-Error-Code': 'GatedRepo' }).end();
}

/** A folder's files, as `startHub` takes them. */
export const filesOf = (repo, folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [`${repo}/${name}`, { path: join(folder, name) }]));

/**
 * `files` maps "owner/name/path" (with "datasets/" first for a dataset) to a Buffer, or to `{ path }` for a file on disk.
 * `hub.gated` maps a model's name to the token that opens it, and `hub.commit` is where every branch stands.
 * `hub.fault(served, response)` may answer a request for a file itself, and then returns true.
 */
export async function startHub(files) {
  const hub = {
    files,
    served: [],
    requests: [],
    fault: undefined,
    limited: 0,
    gated: {},
    commit: COMMIT,
    tokensSeen: [],
  };

  const cdn = await listen((request, response) => {
    const key = decodeURIComponent(request.url.slice(1).split('?')[0]);
    const file = hub.files[key];
    if (request.headers.authorization) hub.tokensSeen.push('cdn');
    const size = file.path ? statSync(file.path).size : file.length;
    const range = /bytes=(\d+)-(\d+)/.exec(request.headers.range ?? '');
    const [start, end] = range ? [Number(range[1]), Math.min(size - 1, Number(range[2]))] : [0, size - 1];
    const served = { name: key.split('/').at(-1), start };
    if (hub.fault?.(served, response)) return;
    response.writeHead(range ? 206 : 200, {
      'Content-Length': end - start + 1,
      ...(range && { 'Content-Range': `bytes ${start}-${end}/${size}` }),
    });
    response.on('finish', () => hub.served.push(served));
    if (file.path) createReadStream(file.path, { start, end, highWaterMark: 2 ** 20 }).pipe(response);
    else response.end(file.subarray(start, end + 1));
  });

  const api = await listen((request, response) => {
    const url = new URL(request.url, hub.address);
    const path = decodeURIComponent(url.pathname);
    if (request.method === 'OPTIONS')
      return response.writeHead(204, { 'Access-Control-Allow-Headers': 'authorization, range' }).end();
    hub.requests.push(path);
    if (request.headers.authorization) hub.tokensSeen.push(path);
    if (hub.limited-- > 0) return response.writeHead(429, { RateLimit: '"resolvers";r=0;t=2' }).end();
    if (answerForModel(hub, path, request, response)) return;
    const [, repo, kind, folder = ''] =
      /^\/api\/(datasets\/[^/]+\/[^/]+)\/(tree|revision)\/[^/]+\/?(.*)$/.exec(path) ?? [];
    const paths = Object.keys(hub.files).filter((key) => key.startsWith(`${repo}/${folder}`));
    if (paths.length > 0 && kind === 'revision') return response.end(JSON.stringify({ sha: COMMIT }));
    if (paths.length > 0) {
      const cursor = Number(url.searchParams.get('cursor'));
      url.searchParams.set('cursor', cursor + PAGE);
      if (cursor + PAGE < paths.length) response.setHeader('Link', `<${url}>; rel="next"`);
      return response.end(
        JSON.stringify(
          paths
            .slice(cursor, cursor + PAGE)
            .map((key) => ({ type: 'file', path: key.slice(repo.length + 1), size: 1 })),
        ),
      );
    }
    const key = path.slice(1).replace(/\/resolve\/[^/]+/, '');
    if (!(key in hub.files)) return response.writeHead(404).end();
    response.writeHead(302, { Location: `${cdn.address}/${encodeURI(key)}?signature=${hub.requests.length}` }).end();
  });

  return Object.assign(hub, { address: api.address, close: () => (api.close(), cdn.close()) });
}

export function sha256Of(path) {
  return createHash('sha256').update(readFileSync(path)).digest('hex');
}

/** The pinned model's description, with a local checkpoint standing in for it. */
export function standIn(folder, prompts, hash = sha256Of) {
  const pinned = readJson('public/gpt-oss-20b.json');
  const names = readdirSync(folder);
  return {
    manifest: {
      ...pinned,
      files: names.map((path) => ({ path, size: statSync(join(folder, path)).size, sha256: hash(join(folder, path)) })),
      selfCheck: { prompts },
    },
    files: filesOf(pinned.repo, folder),
  };
}
