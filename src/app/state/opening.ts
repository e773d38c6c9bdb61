import { desk } from './desk.svelte';
import { fetchSiteFile } from './site';
import { files } from './workers';

export interface Example {
  file: string;
  task: string;
  title: string;
  summary: string;
}

export const examples: Promise<Example[]> = fetchSiteFile('examples/index.json').then((response) => response.json());

export async function openExample({ file, title }: Example, stepId?: number): Promise<void> {
  const document = await files.readDocument(await (await fetchSiteFile(`examples/${file}`)).blob(), file);
  desk.open(document, { source: { kind: 'example', name: file }, title, ref: `example:${file}` }, stepId);
}

export async function openFile(file: File): Promise<void> {
  const { name } = file;
  desk.open(await files.readDocument(file, name), { source: { kind: 'file', name }, title: name, ref: `file:${name}` });
}
