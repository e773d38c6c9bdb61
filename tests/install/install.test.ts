// Needs the npm registry, so `npm run test:install` runs it and `npm test` does not. The git install takes the last commit.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { example, ROOT } from '../support/files';

const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_ENV|VITEST)/.test(name)),
);
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

function tarball(folder) {
  run(ROOT, 'npm', 'pack', '--pack-destination', folder);
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
}

test.each([
  ['a tarball', tarball],
  ['a git URL', () => `git+${pathToFileURL(ROOT)}`],
])('installed from %s, it serves the page and its verbs run', async (_, source) => {
  const folder = mkdtempSync(join(tmpdir(), 'juncture-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), '{}');
  run(folder, 'npm', 'install', '--no-audit', source(folder));
  const juncture = join(folder, 'node_modules/.bin/juncture');

  expect(run(folder, juncture, '--help').match(/^juncture \w+/gm)).toHaveLength(8);
  expect(run(folder, juncture, 'readout', example('doorkey-key-first.json'), '--step', '0')).toContain(
    'doorkey-key-first_step_000',
  );

  const server = spawn(juncture, { cwd: folder });
  onTestFinished(async () => {
    server.kill();
    await once(server, 'exit');
  });
  const [address] = /http\S+/.exec(String(await once(server.stdout, 'data')));
  const page = await fetch(address);
  expect([await page.text(), page.headers.get('Content-Security-Policy')]).toEqual([
    expect.stringContaining('<title>Juncture'),
    expect.stringContaining("script-src 'self'"),
  ]);
  expect((await fetch(`${address}practice/config.json`)).status).toBe(200);
  expect((await fetch(`${address}package.json`)).status).toBe(404);
});
