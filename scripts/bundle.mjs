// Bundles a TypeScript entry point for Node: `bundle.mjs ENTRY OUTPUT`. Vite does it, because the engine imports WGSL as text.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'vite';

export async function bundle(entry, path) {
  const { output } = await build({
    root: join(import.meta.dirname, '..'),
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['webgpu', 'vite', 'playwright-core'] },
    build: { ssr: entry, write: false, target: 'node20', rolldownOptions: { output: { codeSplitting: false } } },
  });
  // Renamed into place, so that commands started together never read half a bundle.
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, `#!/usr/bin/env node\n${output[0].code}`, { mode: 0o755 });
  renameSync(`${path}.${process.pid}`, path);
}

if (process.argv[1] === import.meta.filename) await bundle(process.argv[2], process.argv[3]);
