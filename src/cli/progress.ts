import type { JobWatch } from '../models/model';

const SECONDS_BETWEEN_LOG_LINES = 10;
let lastLine = performance.now();

/** One line that rewrites itself on a terminal, and an occasional line in a log. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  else if (performance.now() - lastLine > 1000 * SECONDS_BETWEEN_LOG_LINES) note(text);
}

export function clearProgress(): void {
  if (process.stderr.isTTY) showProgress('');
}

export function note(text: string): void {
  clearProgress();
  lastLine = performance.now();
  process.stderr.write(`${text}\n`);
}

export const watchProgress: JobWatch = {
  onProgress: (stage, share) => showProgress(`${stage} ${Math.floor(100 * share)}%`),
};
