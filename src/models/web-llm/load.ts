// Everything that imports WebLLM itself. It is 6 MB, and is fetched only when the user asks for one of its models.
import type { AppConfig, ModelRecord } from '@mlc-ai/web-llm';
import * as v from 'valibot';
import { describeAdapter, findAdapter } from '../../engine/gpu/device';
import { fetchBlob } from '../../hub/repository';
import { fileCache, throughCache } from '../../hub/file-cache';
import { addressOf, checkedAddress, DEFAULT_HUB } from '../../hub/network';
import { messageOf, parseJson, validate } from '../../input';
import { InputError } from '../../input-error';
import { ChatFormat } from '../chat-format';
import type { JobWatch, Model } from '../model';
import { TextCodec } from '../text-codec';
import { LogitTap, WebLlmModel } from './web-llm-model';

const OFFERED = ['DeepSeek-R1-Distill-Qwen-7B', 'DeepSeek-R1-Distill-Llama-8B', 'Qwen3-0.6B', 'Qwen3-1.7B', 'Qwen3-4B'];
// The corpus's own limit. WebLLM's records stop at 4,096.
const CONTEXT = 10_240;

const ChatConfig = v.object({ conv_template: v.object({ stop_token_ids: v.array(v.number()) }) });

const library = () => import('@mlc-ai/web-llm');

/** The record as WebLLM is given it: its files on the user's Hub. */
function onHub(record: ModelRecord, hub: string): ModelRecord {
  const model = checkedAddress(record.model.replace(DEFAULT_HUB, hub));
  return {
    ...record,
    model: /\/resolve\/./.test(model) ? `${model}/` : `${model}/resolve/main/`,
    model_lib: checkedAddress(record.model_lib),
  };
}

const configOf = (record: ModelRecord): AppConfig => ({ model_list: [record] });
const addressIn = (record: ModelRecord, name: string): string => addressOf(record.model, name);
const isStored = async (record: ModelRecord): Promise<boolean> =>
  (await library()).hasModelInCache(record.model_id, configOf(record));
const OWN_FILES = ['mlc-chat-config.json', 'tokenizer.json'];

/** The offered models, each in the build that this device can run, and then the user's own. */
export async function listWebLlm(
  gpu: GPU | undefined,
  hub: string,
  own: ModelRecord[],
): Promise<{ record: ModelRecord; stored: boolean }[]> {
  const { prebuiltAppConfig } = await library();
  const build = (await findAdapter(gpu))?.features.has('shader-f16') ? 'q4f16_1' : 'q4f32_1';
  const offered = OFFERED.flatMap((name) =>
    prebuiltAppConfig.model_list.filter(({ model_id }) => model_id === `${name}-${build}-MLC`),
  );
  return Promise.all(
    [...offered, ...own].map(async (record) => ({
      record,
      stored: await isStored(onHub(record, hub)),
    })),
  );
}

export async function deleteWebLlm(chosen: ModelRecord, hub: string): Promise<void> {
  const record = onHub(chosen, hub);
  // WebLLM fetches a model's index in order to delete it, so it is asked only about one that was begun here.
  if (!(await fileCache.get(addressIn(record, OWN_FILES[0]))) && !(await isStored(record))) return;
  await (await library()).deleteModelAllInfoInCache(record.model_id, configOf(record));
  for (const name of OWN_FILES) await fileCache.delete(addressIn(record, name));
}

export async function loadWebLlm(
  chosen: ModelRecord,
  hub: string,
  { gpu, signal, onProgress }: JobWatch & { gpu: GPU | undefined },
): Promise<Model> {
  const adapter = await findAdapter(gpu);
  if (!adapter) throw new InputError('WebLLM needs WebGPU, and this browser offers no adapter.');
  const record = onHub(chosen, hub);
  const [config, tokenizer] = await Promise.all(
    OWN_FILES.map((name) =>
      throughCache(
        addressIn(record, name),
        async () => ({ blob: await fetchBlob(addressIn(record, name), signal) }),
        async ({ blob }) => parseJson(await blob.text(), name),
      ),
    ),
  );
  const stopTokens = validate(ChatConfig, config, OWN_FILES[0]).conv_template.stop_token_ids;
  const codec = new TextCodec(tokenizer);
  const format = await ChatFormat.create({ specialTokens: {} }, async (prompt) => codec.encode(prompt));

  const tap = new LogitTap();
  const engine = new (await library()).MLCEngine({
    appConfig: configOf(record),
    logitProcessorRegistry: new Map([[record.model_id, tap]]),
    initProgressCallback: ({ progress }) => onProgress?.('loading', progress),
  });
  signal?.throwIfAborted();
  const unload = (): void => void engine.unload();
  signal?.addEventListener('abort', unload);
  try {
    await engine.reload(record.model_id, { context_window_size: CONTEXT, sliding_window_size: -1 });
  } catch (error) {
    unload();
    const hosts = [...new Set([record.model, record.model_lib].map((address) => new URL(address).host))].join(' and ');
    throw new InputError(
      `WebLLM could not load ${record.model_id}: ${messageOf(error)} It needs ${hosts}, and GPU memory for the model. Try again, or choose a smaller one.`,
    );
  } finally {
    signal?.removeEventListener('abort', unload);
  }
  signal?.throwIfAborted();
  const info = {
    name: record.model_id,
    revision: null,
    fingerprint: null,
    backend: 'WebLLM',
    device: describeAdapter(adapter),
    ...(await format.identity()),
    practice: false,
    quantised: true,
  };
  return new WebLlmModel(info, format, { engine, tap, codec, stopTokens, context: CONTEXT });
}
