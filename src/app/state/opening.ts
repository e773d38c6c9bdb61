import { InputError } from '../../input-error';
import { desk } from './desk.svelte';
import { files } from './workers';

export interface Example {
  file: string;
  task: string;
  title: string;
  summary: string;
}

async function fetchExampleFile(name: string): Promise<Response> {
  const response = await fetch(`examples/${name}`);
  if (!response.ok)
    throw new InputError(`The example file ${name} could not be fetched (HTTP ${response.status}). Reload the page.`);
  return response;
}

export const examples: Promise<Example[]> = fetchExampleFile('index.json').then((response) => response.json());

export async function openExample({ file, title }: Example, stepId?: number): Promise<void> {
  const document = await files.readDocument(await (await fetchExampleFile(file)).blob(), file);
  desk.open(document, { source: { kind: 'example', name: file }, title, ref: `example:${file}` }, stepId);
}

export async function openFile(file: File): Promise<void> {
  const { name } = file;
  desk.open(await files.readDocument(file, name), { source: { kind: 'file', name }, title: name, ref: `file:${name}` });
}
