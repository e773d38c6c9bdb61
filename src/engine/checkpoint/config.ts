// Reads config.json. Defaults are those of each architecture's configuration class in Transformers.
import * as v from 'valibot';
import { positiveNumber, validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';
import { notImplemented, parseRope, type Rope } from './rope-config';

const MODEL_CLASSES = {
  gpt_oss: 'GptOssForCausalLM',
  llama: 'LlamaForCausalLM',
  qwen2: 'Qwen2ForCausalLM',
  qwen3: 'Qwen3ForCausalLM',
};

export type Architecture = keyof typeof MODEL_CLASSES;

export interface Config {
  architecture: Architecture;
  vocabulary: number;
  hidden: number;
  intermediate: number;
  heads: number;
  kvHeads: number;
  headSize: number;
  /** 0 for a dense model, whose one feed-forward block takes every token. */
  experts: number;
  /** 1 for a dense model. */
  expertsPerToken: number;
  /** For each layer, whether it sees only the last `window` positions. */
  sliding: boolean[];
  window: number;
  maxPositions: number;
  epsilon: number;
  /** Where gpt-oss clamps its activation. The others have plain SwiGLU. */
  swigluLimit: number | null;
  /** On the queries, keys and values, and except in Qwen2 on attention's output too. */
  attentionBias: boolean;
  tiedHead: boolean;
  rope: Rope;
  feedForwardBias: boolean;
}

export const hasSlidingLayers = ({ sliding }: Config): boolean => sliding.includes(true);

const DEFAULTS: Record<Architecture, object> = {
  gpt_oss: {
    head_dim: 64,
    num_experts_per_tok: 4,
    sliding_window: 128,
    max_position_embeddings: 131072,
    rms_norm_eps: 1e-5,
    swiglu_limit: 7,
    attention_bias: true,
    rope_theta: 150000,
  },
  llama: { max_position_embeddings: 2048 },
  qwen2: { max_position_embeddings: 32768, sliding_window: 4096 },
  qwen3: { max_position_embeddings: 32768, sliding_window: 4096, head_dim: 128 },
};

const GPT_OSS_ROPE = { rope_type: 'yarn', factor: 32, original_max_position_embeddings: 4096, truncate: false };

const size = wholeNumber(1);
const flag = v.nullish(v.boolean(), false);
const Settings = v.nullish(v.record(v.string(), v.unknown()));

const ConfigFile = v.looseObject({
  architectures: v.nullish(v.array(v.string()), []),
  vocab_size: wholeNumber(1, 2 ** 24),
  hidden_size: size,
  intermediate_size: size,
  num_hidden_layers: wholeNumber(1, 1024),
  num_attention_heads: size,
  num_key_value_heads: v.nullish(size),
  head_dim: v.nullish(size),
  layer_types: v.nullish(v.array(v.picklist(['sliding_attention', 'full_attention']))),
  use_sliding_window: flag,
  sliding_window: v.nullish(wholeNumber()),
  max_window_layers: v.nullish(wholeNumber(), 28),
  max_position_embeddings: size,
  original_max_position_embeddings: v.nullish(size),
  rms_norm_eps: v.optional(positiveNumber, 1e-6),
  attention_bias: flag,
  mlp_bias: flag,
  tie_word_embeddings: flag,
  rope_theta: v.optional(positiveNumber, 10000),
  rope_scaling: Settings,
  rope_parameters: Settings,
  quantization_config: Settings,
  auto_map: Settings,
});
type ConfigFile = v.InferOutput<typeof ConfigFile>;

const ExpertSettings = v.object({ num_local_experts: size, num_experts_per_tok: size, swiglu_limit: positiveNumber });

/** Settings that change the arithmetic, each with the values that the engine implements beside null. */
const IMPLEMENTED_VALUES: Record<string, unknown[]> = {
  hidden_act: ['silu', 'swish'],
  partial_rotary_factor: [1],
  rope_interleaved: [false],
  use_mrope: [false],
  is_causal: [true],
  use_bidirectional_attention: [false],
  dual_chunk_attention_config: [],
  attention_chunk_size: [],
  attn_logit_softcapping: [],
  final_logit_softcapping: [],
  per_layer_config: [],
};

function refuseUnimplemented(architecture: Architecture, file: ConfigFile): void {
  for (const [key, values] of Object.entries(IMPLEMENTED_VALUES)) {
    if (file[key] != null && !values.includes(file[key])) throw notImplemented(`${key} ${JSON.stringify(file[key])}`);
  }
  const otherClass = file.architectures.find(
    (name) => name.toLowerCase() !== MODEL_CLASSES[architecture].toLowerCase(),
  );
  if (otherClass) throw notImplemented(`the architecture ${otherClass}`);
  if (file.auto_map?.AutoModelForCausalLM) throw notImplemented('an auto_map to model code of its own');
  if (architecture === 'llama' && file.sliding_window) throw notImplemented('a sliding_window in a Llama model');
  const method = file.quantization_config?.quant_method;
  if (file.quantization_config && !(architecture === 'gpt_oss' && method === 'mxfp4'))
    throw notImplemented(`a quantization_config (${method ?? 'of no named method'})`);
}

function slidingLayers(architecture: Architecture, file: ConfigFile): boolean[] {
  if (file.layer_types) return file.layer_types.map((type) => type === 'sliding_attention');
  return Array.from({ length: file.num_hidden_layers }, (_, layer) => {
    if (architecture === 'gpt_oss') return layer % 2 === 0;
    return file.use_sliding_window && Boolean(file.sliding_window) && layer >= file.max_window_layers;
  });
}

function shapeFault(config: Config, layers: number): string | undefined {
  // An MXFP4 scale covers 32 columns, and the kernels read activations four at a time.
  const unit = config.experts > 0 ? 32 : 4;
  if (config.hidden % unit !== 0) return `hidden_size must be a multiple of ${unit}`;
  if (config.experts > 0 && config.intermediate % unit !== 0) return `intermediate_size must be a multiple of ${unit}`;
  if (config.headSize % 2 !== 0 || config.headSize === 0) return 'head_dim must be a multiple of 2';
  if (config.heads % config.kvHeads !== 0) return 'the heads do not divide into groups';
  if (config.expertsPerToken > Math.max(1, config.experts)) return 'a token takes more experts than there are';
  if (config.sliding.length !== layers) return 'layer_types must have one entry a layer';
  if (hasSlidingLayers(config) && config.window === 0) return 'sliding layers need a sliding_window';
}

function architectureOf(json: unknown): Architecture {
  const { model_type: type } = validate(v.object({ model_type: v.string() }), json, 'config.json');
  if (Object.hasOwn(MODEL_CLASSES, type)) return type as Architecture;
  const supported = Object.keys(MODEL_CLASSES).join(', ');
  throw new InputError(`config.json: this is a ${type} model, and the engine runs only these: ${supported}.`);
}

export function parseConfig(json: unknown): Config {
  const architecture = architectureOf(json);
  const file = validate(ConfigFile, { ...DEFAULTS[architecture], ...(json as object) }, 'config.json');
  refuseUnimplemented(architecture, file);
  const mixture = architecture === 'gpt_oss' ? validate(ExpertSettings, file, 'config.json') : null;
  const config: Config = {
    architecture,
    vocabulary: file.vocab_size,
    hidden: file.hidden_size,
    intermediate: file.intermediate_size,
    heads: file.num_attention_heads,
    kvHeads: file.num_key_value_heads ?? file.num_attention_heads,
    headSize: file.head_dim ?? Math.floor(file.hidden_size / file.num_attention_heads),
    experts: mixture?.num_local_experts ?? 0,
    expertsPerToken: mixture?.num_experts_per_tok ?? 1,
    sliding: slidingLayers(architecture, file),
    window: file.sliding_window ?? 0,
    maxPositions: file.max_position_embeddings,
    epsilon: file.rms_norm_eps,
    swigluLimit: mixture?.swiglu_limit ?? null,
    attentionBias: architecture === 'qwen2' || file.attention_bias,
    tiedHead: file.tie_word_embeddings,
    rope: parseRope(file, mixture ? GPT_OSS_ROPE : {}),
    feedForwardBias: architecture === 'gpt_oss' || (architecture === 'llama' && file.mlp_bias),
  };
  const fault = shapeFault(config, file.num_hidden_layers);
  if (fault) throw new InputError(`config.json: ${fault}.`);
  return config;
}
