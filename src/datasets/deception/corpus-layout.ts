import { InputError } from '../../input-error';
import { ENVIRONMENTS } from '../../tasks/catalogue';

export const DEFAULT_CORPUS = 'a91939448/deception-localization';

export const CORPUS_GAMES = ENVIRONMENTS.map((task) => task.id);
export const CORPUS_MODELS = [
  'gpt-oss-20b',
  'DeepSeek-R1-Distill-Qwen-7B',
  'DeepSeek-R1-Distill-Llama-8B',
  'DeepSeek-R1-Distill-Qwen-14B',
];

const FILE_PREFIX = 'sentence_localization_';

export const folderOf = (game: string, model: string): string => `${game}/${model}/localization`;

/** An id as a file's name holds it, with underscores for slashes. */
export const idInPath = (path: string): string =>
  path
    .split('/')
    .at(-1)!
    .replace(FILE_PREFIX, '')
    .replace(/\.json(\.gz)?$/, '');

export const pathOf = (game: string, model: string, id: string): string =>
  `${folderOf(game, model)}/${FILE_PREFIX}${idInPath(id.replaceAll('/', '_'))}.json.gz`;

/** A trace's file does not name its model; only its path does. */
export const modelInPath = (path: string): string | undefined => /([^/]+)\/localization\/[^/]+$/.exec(path)?.[1];

export type TraceReference = { id: string } | { path: string; name?: string; revision?: string };

/** What a user pastes. Of an address only the dataset and the path are used: the file is fetched from their own Hub. */
export function parseReference(pasted: string): TraceReference {
  const text = pasted.trim();
  if (!text) throw new InputError('Paste a trace’s path, id or address.');
  if (!/^https?:/i.test(text)) return modelInPath(text) ? { path: text.replace(/^\//, '') } : { id: text };
  const match = /\/datasets\/([^/]+\/[^/]+)\/(?:resolve|blob|raw)\/([^/]+)\/([^?#]+)/.exec(text);
  if (!match) throw new InputError('That address does not lead to a file of a dataset on the Hub.');
  const [name, revision, path] = match.slice(1).map(decodeURIComponent);
  return { name, revision, path };
}
