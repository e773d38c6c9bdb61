// A model's files in the browser. They are kept in WebLLM's own caches and under its keys, so that the bytes which
// Juncture reads and hashes are those that WebLLM runs. WebLLM's own functions for this fetch an index to delete it.
import type { ModelRecord } from '@mlc-ai/web-llm';
import * as v from 'valibot';
import { fileCache } from '../../hub/file-cache';

export interface ModelFile {
  address: string;
  cache: 'webllm/config' | 'webllm/model' | 'webllm/wasm';
  key: string;
}

export const WeightsIndex = v.object({ records: v.array(v.object({ dataPath: v.string() })) });

function fileIn(record: ModelRecord, name: string, cache: ModelFile['cache']): ModelFile {
  const address = new URL(name, record.model).href;
  return { address, cache, key: address };
}

/** All but the weights' shards, which the index names. */
export function filesOf(record: ModelRecord) {
  return {
    config: fileIn(record, 'mlc-chat-config.json', 'webllm/config'),
    manifest: record.model_manifest === undefined ? undefined : fileIn(record, record.model_manifest, 'webllm/config'),
    tokenizer: fileIn(record, 'tokenizer.json', 'webllm/model'),
    tokenizerConfig: fileIn(record, 'tokenizer_config.json', 'webllm/config'),
    template: fileIn(record, 'chat_template.jinja', 'webllm/config'),
    index: fileIn(record, 'tensor-cache.json', 'webllm/model'),
    library: {
      address: record.model_lib,
      cache: 'webllm/wasm',
      // WebLLM passes over its cache for an address that holds this word in lower case.
      key: record.model_lib.replaceAll('localhost', 'LOCALHOST'),
    } satisfies ModelFile,
  };
}

export async function readStored({ cache, key }: ModelFile): Promise<Response | undefined> {
  return (await caches.open(cache)).match(key);
}

export async function store({ cache, key }: ModelFile, response: Response): Promise<void> {
  await (await caches.open(cache)).put(key, response);
}

async function areStored(files: (ModelFile | undefined)[]): Promise<boolean[]> {
  const responses = await Promise.all(files.filter((file) => file !== undefined).map(readStored));
  return responses.map((response) => response !== undefined);
}

/** None if the index is missing or cannot be read, as no shard is fetched without it. */
async function shardsOf(record: ModelRecord): Promise<ModelFile[]> {
  const response = await readStored(filesOf(record).index);
  const index = await response?.json().catch(() => undefined);
  if (!v.is(WeightsIndex, index)) return [];
  return index.records.map(({ dataPath }) => fileIn(record, dataPath, 'webllm/model'));
}

/** Whether it can be loaded with no download. A template in a file of its own is stored before the index is. */
export async function isWhollyStored(record: ModelRecord): Promise<boolean> {
  const { config, manifest, tokenizer, tokenizerConfig, index, library } = filesOf(record);
  const shards = await shardsOf(record);
  const stored = await areStored([config, manifest, tokenizer, tokenizerConfig, index, library, ...shards]);
  return shards.length > 0 && stored.every(Boolean);
}

/** Whether a download of it was begun. The chat config is the first file that is stored, and the last deleted. */
export async function isPartlyStored(record: ModelRecord): Promise<boolean> {
  return (await readStored(filesOf(record).config)) !== undefined;
}

/** Makes no request, so it works offline and for a record whose files are gone. */
export async function deleteStored(record: ModelRecord): Promise<void> {
  const { config, ...others } = filesOf(record);
  // Juncture 0.1 kept copies of these two.
  await fileCache.delete(config.address);
  await fileCache.delete(others.tokenizer.address);
  // The shards go before their index, so that a deletion which is cut short can be finished.
  for (const file of [...(await shardsOf(record)), ...Object.values(others), config]) {
    if (file) await (await caches.open(file.cache)).delete(file.key);
  }
}
