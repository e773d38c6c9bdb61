// Which of WebLLM's models are offered, and where a model's files are.
import type { ModelRecord } from '@mlc-ai/web-llm';
import { checkedAddress, DEFAULT_HUB } from '../../hub/network';

const OFFERED = ['DeepSeek-R1-Distill-Llama-8B', 'Qwen3-0.6B', 'Qwen3-1.7B', 'Qwen3-4B'];

// A library has its rotary settings compiled in. Wrong ones are wrong in every split, so the self-check cannot see them.
const WITHDRAWN = [
  {
    weights: '/DeepSeek-R1-Distill-Qwen-7B-',
    library: '/Qwen2-7B-Instruct-',
    reason:
      'It shares its library with Qwen2-7B, which has other rotary settings, and its logits on that library are unverified. Run deepseek-ai/DeepSeek-R1-Distill-Qwen-7B on the engine instead.',
  },
];

/** Each offered model, in the build that this device can run. */
export function offeredRecords(prebuilt: ModelRecord[], hasF16: boolean): ModelRecord[] {
  const build = hasF16 ? 'q4f16_1' : 'q4f32_1';
  return OFFERED.flatMap((name) => prebuilt.filter(({ model_id }) => model_id === `${name}-${build}-MLC`));
}

/** Why a record may not be used, if it may not. The pair of files decides, whatever id the record has. */
export function withdrawalOf({ model, model_lib }: ModelRecord): string | undefined {
  return WITHDRAWN.find(({ weights, library }) => model.includes(weights) && model_lib.includes(library))?.reason;
}

/** The record with its files on the user's Hub, and `model` as the folder in which WebLLM looks for them. */
export function onHub(record: ModelRecord, hub: string): ModelRecord {
  const model = checkedAddress(record.model.replace(DEFAULT_HUB, hub));
  return {
    ...record,
    model: /\/resolve\/./.test(model) ? `${model}/` : `${model}/resolve/main/`,
    model_lib: checkedAddress(record.model_lib),
  };
}
