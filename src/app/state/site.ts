// Files that ship with the page.
import { PINNED_MODEL_FILE, type HubModel } from '../../hub/manifest';
import { InputError } from '../../input-error';

export const siteAddress = (path: string): string => new URL(path, document.baseURI).href;

export async function fetchSiteFile(path: string): Promise<Response> {
  const response = await fetch(siteAddress(path));
  if (!response.ok) throw new InputError(`${path} could not be fetched (${response.status}). Reload the page.`);
  return response;
}

export const pinnedModel: Promise<HubModel> = fetchSiteFile(PINNED_MODEL_FILE).then((response) => response.json());

export interface Example {
  file: string;
  task: string;
  title: string;
  summary: string;
}

export const examples: Promise<Example[]> = fetchSiteFile('examples/index.json').then((response) => response.json());
