// Loads an MLC model on WebLLM, and checks it on this device.
import type { ModelRecord } from '@mlc-ai/web-llm';
import { describeAdapter, findAdapter } from '../../engine/gpu/device';
import { messageOf } from '../../input';
import { InputError } from '../../input-error';
import type { LoadContext } from '../catalogue';
import { ChatFormat } from '../chat-format';
import type { Model } from '../model';
import { checkOnce, verdictOf } from '../self-check';
import { readBuild } from './build';
import { onHub, withdrawalOf } from './records';
import { LONGEST_CHUNK, Runtime } from './runtime';
import { checkedPrompt, checkSplits, toleranceOf } from './split-check';
import { filesOf } from './storage';
import { WebLlmModel } from './web-llm-model';

/** A message from WebLLM or WebGPU may have no full stop. */
const sentenceOf = (error: unknown): string => messageOf(error).trim().replace(/\.?$/, '.');

async function openModel(record: ModelRecord, context: LoadContext): Promise<Model> {
  const { gpu } = context;
  const adapter = await findAdapter(gpu);
  if (!gpu || !adapter) throw new InputError('It needs WebGPU, and this browser offers no adapter.');
  const { config, codec, template, fingerprint } = await readBuild(record, context);
  const format = await ChatFormat.create(template, async (prompt) => codec.encode(prompt));
  const framing = await format.identity();
  const chunkSize = Math.min(config.prefill_chunk_size ?? Infinity, LONGEST_CHUNK);
  const device = describeAdapter(adapter);

  const withStoredLibrary = { ...record, model_lib: filesOf(record).library.key };
  const runtime = await Runtime.open(withStoredLibrary, chunkSize, { ...context, gpu });
  context.defer(() => runtime.dispose());
  const selfCheck = await checkOnce(['WebLLM', fingerprint, device], context, () =>
    checkSplits(runtime, checkedPrompt(format, codec, chunkSize), toleranceOf(config.quantization), context),
  );
  context.signal?.throwIfAborted();
  runtime.reportFaultTo((fault) =>
    context.onLost(
      `${record.model_id} has been unloaded. ${sentenceOf(fault)} Load it again, or choose another model.`,
    ),
  );

  const info = {
    name: record.model_id,
    revision: null,
    fingerprint,
    backend: 'WebLLM',
    device,
    ...framing,
    practice: false,
    quantised: !config.quantization.startsWith('q0'),
    ...verdictOf(selfCheck),
  };
  const parts = { sequence: runtime, codec, stopTokens: config.conv_template.stop_token_ids };
  return new WebLlmModel(info, format, parts, selfCheck);
}

export async function loadWebLlm(chosen: ModelRecord, hub: string, context: LoadContext): Promise<Model> {
  const withdrawal = withdrawalOf(chosen);
  if (withdrawal) throw new InputError(`${chosen.model_id} is no longer offered. ${withdrawal}`);
  try {
    return await openModel(onHub(chosen, hub), context);
  } catch (error) {
    context.signal?.throwIfAborted();
    const advice =
      error instanceof InputError
        ? ''
        : ' It needs its weights, a library that suits this GPU, and enough GPU memory. Try again, or choose another model.';
    throw new InputError(`WebLLM could not load ${chosen.model_id}. ${sentenceOf(error)}${advice}`);
  }
}
