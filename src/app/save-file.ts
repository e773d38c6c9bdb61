import type { Run } from '../store/run';

export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement('a'), { href, download: name.replaceAll(/[^\w.-]+/g, '_') }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** It opens again at `cursor`. */
export const saveRunFile = (run: Run, cursor?: number): void =>
  saveFile(`${run.trace.id}.${run.method}.run.json`, JSON.stringify({ ...run, cursor }));
