// Runs a TypeScript entry point in Node: `launch.mjs ENTRY [ARGUMENT...]`. Its bundle is reused until a source file changes.
import { readdirSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const root = join(import.meta.dirname, '..');
const entry = resolve(process.argv.splice(2, 1)[0]);
// Two folders deep, like src/cli, so that paths relative to the entry point hold.
const path = join(root, '.cache/node', `${relative(root, entry).replaceAll(/\W/g, '-')}.mjs`);

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = [join(root, 'src'), join(root, 'tests/support'), dirname(entry)].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
);

const bundledAt = changedAt(path);
if ([...sources, join(root, 'package-lock.json')].some((file) => changedAt(file) >= bundledAt)) {
  await (await import('./bundle.mjs')).bundle(entry, path);
}
// npm runs scripts in the package's root, but the user's paths start from where they typed the command.
if (process.env.npm_lifecycle_event === 'cli') process.chdir(process.env.INIT_CWD);
await import(pathToFileURL(path).href);
