// Runs a TypeScript entry point in Node: `launch.mjs ENTRY [ARGUMENT...]`.
// Vite bundles it, because the engine imports WGSL as text. The bundle is reused until a source file changes.
import { mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const entry = resolve(process.argv.splice(2, 1)[0]);
// Two folders deep, like src/cli, so that paths relative to the entry point hold.
const bundle = join(root, '.cache/node', `${relative(root, entry).replaceAll(/\W/g, '-')}.mjs`);

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = [join(root, 'src'), dirname(entry)].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
);

if ([...sources, join(root, 'package.json')].some((path) => changedAt(path) >= changedAt(bundle))) {
  const { build } = await import('vite');
  const { output } = await build({
    root,
    configFile: false,
    logLevel: 'error',
    build: { ssr: entry, write: false, target: 'node20', rolldownOptions: { output: { codeSplitting: false } } },
  });
  // Renamed into place, so that commands started together never read half a bundle.
  mkdirSync(dirname(bundle), { recursive: true });
  writeFileSync(`${bundle}.${process.pid}`, output[0].code);
  renameSync(`${bundle}.${process.pid}`, bundle);
}
// npm runs scripts in the package's root, but the user's paths start from where they typed the command.
if (process.env.npm_lifecycle_event === 'cli') process.chdir(process.env.INIT_CWD);
await import(pathToFileURL(bundle).href);
