// Fetches and reads all of an MLC build but its shards, which WebLLM fetches as it loads them.
import type { ModelRecord } from '@mlc-ai/web-llm';
import * as v from 'valibot';
import { sha256 } from '../../hash';
import { fetchBlob, NotFound } from '../../hub/repository';
import { decodeText, parseJson, validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';
import { templateSourceOf, type TemplateSource } from '../chat-template';
import { TextCodec } from '../text-codec';
import { filesOf, isWhollyStored, readStored, store, WeightsIndex, type ModelFile } from './storage';

const ChatConfig = v.object({
  /** Such as q4f16_1: the weights' bits, with 0 for unquantised, and then the type that is computed in. */
  quantization: v.optional(v.string(), ''),
  prefill_chunk_size: v.optional(wholeNumber(2)),
  conv_template: v.object({ stop_token_ids: v.array(v.number()) }),
});

export interface Build {
  config: v.InferOutput<typeof ChatConfig>;
  codec: TextCodec;
  template: TemplateSource;
  /** Covers the library, the chat config, the tokenizer and the weights' index, which holds each shard's hash. */
  fingerprint: string;
}

interface FetchOptions {
  signal?: AbortSignal;
  storedOnly: boolean;
}

type Bytes = Uint8Array<ArrayBuffer>;
type Parse<Content> = (bytes: Bytes, name: string) => Content;

const jsonOf: Parse<unknown> = (bytes, name) => parseJson(decodeText(bytes), name);

function checkLibrary(bytes: Bytes, name: string): void {
  if (!WebAssembly.validate(bytes)) throw new InputError(`${name} is not a WebAssembly library that can run here.`);
}

const notStored = (): InputError =>
  new InputError('Some of its files are not stored in this browser. Choose "Download and use" to fetch them.');

/** A file is stored only once it has been parsed, so no error page is ever kept. */
async function read<Content>(
  file: ModelFile,
  parse: Parse<Content>,
  { signal, storedOnly }: FetchOptions,
): Promise<{ content: Content; hash: string }> {
  const { hostname, pathname } = new URL(file.address);
  // As in WebLLM, a library on localhost is taken to be one that its user compiles again and again.
  const isRefreshed = file.cache === 'webllm/wasm' && hostname === 'localhost' && !storedOnly;
  const stored = isRefreshed ? undefined : await readStored(file);
  if (!stored && storedOnly) throw notStored();
  const source = stored ?? (await fetchBlob(file.address, signal));
  const bytes = new Uint8Array(await source.arrayBuffer());
  const content = parse(bytes, pathname.slice(pathname.lastIndexOf('/') + 1));
  if (!stored) await store(file, new Response(bytes));
  return { content, hash: await sha256(bytes) };
}

/** A file's absence is stored too, so that a load with no download can tell it from a file that was never asked for. */
async function readIfPresent<Content>(
  file: ModelFile,
  parse: Parse<Content>,
  options: FetchOptions,
): Promise<Content | undefined> {
  if ((await readStored(file))?.status === 404) return undefined;
  try {
    return (await read(file, parse, options)).content;
  } catch (error) {
    if (!(error instanceof NotFound)) throw error;
    await store(file, new Response(null, { status: 404 }));
  }
}

async function readTemplate(record: ModelRecord, options: FetchOptions): Promise<TemplateSource> {
  const { tokenizerConfig, template } = filesOf(record);
  const parse: Parse<TemplateSource> = (bytes, name) => templateSourceOf(jsonOf(bytes, name), name);
  const source = (await readIfPresent(tokenizerConfig, parse, options)) ?? { specialTokens: {} };
  if (source.template) return source;
  // Newer versions of Transformers save the template in a file of its own.
  return { ...source, template: await readIfPresent(template, decodeText, options) };
}

export async function readBuild(record: ModelRecord, options: FetchOptions): Promise<Build> {
  if (options.storedOnly && !(await isWhollyStored(record))) throw notStored();
  const files = filesOf(record);
  const config = await read(files.config, (bytes, name) => validate(ChatConfig, jsonOf(bytes, name), name), options);
  const manifest = files.manifest && (await read(files.manifest, jsonOf, options));
  const tokenizer = await read(files.tokenizer, (bytes, name) => new TextCodec(jsonOf(bytes, name)), options);
  const template = await readTemplate(record, options);
  const index = await read(files.index, (bytes, name) => validate(WeightsIndex, jsonOf(bytes, name), name), options);
  const library = await read(files.library, checkLibrary, options);
  const parts = [library.hash, config.hash, record.overrides, manifest?.hash, tokenizer.hash, index.hash];
  const fingerprint = (await sha256(JSON.stringify(parts))).slice(0, 16);
  return { config: config.content, codec: tokenizer.content, template, fingerprint };
}
