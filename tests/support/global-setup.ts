import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';

let built = false;

/** Browser tests run against the page as users get it. */
export default function buildPage() {
  if (!built)
    execSync('npm run -s build', { stdio: ['ignore', 'ignore', 2], env: { ...process.env, NODE_ENV: 'production' } });
  built = true;
  return () => rmSync('.cache/tests/scratch', { recursive: true, force: true });
}
