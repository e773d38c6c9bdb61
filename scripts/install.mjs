// Installs the locked dependencies when they are missing or out of date. Plain JavaScript, as it runs before any tool exists.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const changedAt = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  execSync('npm ci --include=dev --no-audit --no-fund', { cwd: root, stdio: ['ignore', 2, 2] });
}
