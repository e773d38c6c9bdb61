import type { Run } from '../store/run';
import { notices } from './state/notices.svelte';
import { files } from './state/workers';

export const saveFile = (name: string, content: string | Promise<Blob>): Promise<void> =>
  notices.attempt(async () => {
    const href = URL.createObjectURL(new Blob([await content]));
    Object.assign(document.createElement('a'), { href, download: name.replaceAll(/[^\w.-]+/g, '_') }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

/** It opens again at `cursor`. */
export const saveRunFile = (run: Run, cursor?: number): Promise<void> =>
  saveFile(`${run.trace.id}.${run.method}.run.json`, files.jsonFile({ ...run, cursor }));
