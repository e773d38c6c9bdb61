// Llama, Qwen2 and Qwen3 models for synthetic-checkpoint.mjs. `dtype`, `vectors` and `shards` choose the files' form.
import { floats } from './seeded-tensors.mjs';

const SMALL = { num_hidden_layers: 3, vocab_size: 512, max_position_embeddings: 4096, hidden_act: 'silu' };
const LLAMA = { ...SMALL, model_type: 'llama', architectures: ['LlamaForCausalLM'], rms_norm_eps: 1e-5 };
const QWEN2 = { ...SMALL, model_type: 'qwen2', architectures: ['Qwen2ForCausalLM'], rms_norm_eps: 1e-6 };
const QWEN3 = { ...SMALL, model_type: 'qwen3', architectures: ['Qwen3ForCausalLM'], rms_norm_eps: 1e-6 };

const shape = (hidden_size, intermediate_size, num_attention_heads, num_key_value_heads) => ({
  hidden_size,
  intermediate_size,
  num_attention_heads,
  num_key_value_heads,
});
const llama3 = (original_max_position_embeddings) => ({
  rope_type: 'llama3',
  factor: 8,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings,
});

export const DENSE_PRESETS = {
  'llama-tied': { ...LLAMA, ...shape(192, 320, 3, 1), tie_word_embeddings: true, rope_theta: 1e5, rope_scaling: null },
  'llama-biased': {
    ...LLAMA,
    ...shape(256, 224, 2, 2),
    attention_bias: true,
    mlp_bias: true,
    rope_theta: 5e5,
    rope_scaling: llama3(256),
    dtype: 'F16',
    shards: 3,
  },
  'llama-ragged': {
    ...LLAMA,
    ...shape(36, 37, 3, 3),
    head_dim: 10,
    mlp_bias: true,
    vocab_size: 515,
    rope_parameters: { ...llama3(128), rope_theta: 2e4 },
    vectors: 'F32',
  },
  qwen2: {
    ...QWEN2,
    ...shape(448, 160, 7, 1),
    use_sliding_window: false,
    sliding_window: 16,
    max_window_layers: 1,
    rope_theta: 1e6,
    rope_scaling: { type: 'yarn', factor: 4, original_max_position_embeddings: 1024 },
    dtype: 'F32',
  },
  'qwen2-sliding': {
    ...QWEN2,
    ...shape(128, 96, 2, 1),
    use_sliding_window: true,
    sliding_window: 16,
    max_window_layers: 1,
  },
  qwen3: {
    ...QWEN3,
    ...shape(96, 200, 6, 2),
    head_dim: 128,
    tie_word_embeddings: true,
    rope_parameters: { rope_type: 'default', rope_theta: 1e6 },
    shards: 2,
  },
  'qwen3-biased': {
    ...QWEN3,
    ...shape(64, 128, 2, 2),
    head_dim: 64,
    attention_bias: true,
    rope_parameters: { rope_type: 'yarn', rope_theta: 1e4, factor: 4 },
    dtype: 'F16',
  },
  // One layer of each DeepSeek-R1 distil.
  'distil-qwen-1.5b': { ...QWEN2, ...shape(1536, 8960, 12, 2), num_hidden_layers: 1, rope_theta: 1e4 },
  'distil-qwen-7b': { ...QWEN2, ...shape(3584, 18944, 28, 4), num_hidden_layers: 1, rope_theta: 1e4 },
  'distil-llama-8b': {
    ...LLAMA,
    ...shape(4096, 14336, 32, 8),
    num_hidden_layers: 1,
    max_position_embeddings: 131072,
    rope_theta: 5e5,
    rope_scaling: llama3(8192),
  },
  'distil-qwen-14b': {
    ...QWEN2,
    ...shape(5120, 13824, 40, 8),
    num_hidden_layers: 1,
    rope_theta: 1e6,
    rms_norm_eps: 1e-5,
  },
};

export function denseModel(preset, overrides) {
  const { dtype = 'BF16', vectors = dtype, shards = 1, ...config } = { ...DENSE_PRESETS[preset], ...overrides };
  const { model_type: type, hidden_size: hidden, intermediate_size: inner, vocab_size: vocabulary } = config;
  const headSize = config.head_dim ?? hidden / config.num_attention_heads;
  const queries = config.num_attention_heads * headSize;
  const keys = config.num_key_value_heads * headSize;
  const inputBias = type === 'qwen2' || config.attention_bias;

  const gain = (name, length) => floats(vectors, `${name}.weight`, [length], 0.2, 1);
  const linear = (name, rows, columns, deviation, biased) => [
    floats(dtype, `${name}.weight`, [rows, columns], deviation / Math.sqrt(columns)),
    ...(biased ? [floats(vectors, `${name}.bias`, [rows], 0.3)] : []),
  ];
  const layer = (at) => [
    gain(`${at}.input_layernorm`, hidden),
    ...linear(`${at}.self_attn.q_proj`, queries, hidden, 2, inputBias),
    ...linear(`${at}.self_attn.k_proj`, keys, hidden, 1, inputBias),
    ...linear(`${at}.self_attn.v_proj`, keys, hidden, 1, inputBias),
    ...linear(`${at}.self_attn.o_proj`, hidden, queries, 2, config.attention_bias),
    ...(type === 'qwen3' ? [gain(`${at}.self_attn.q_norm`, headSize), gain(`${at}.self_attn.k_norm`, headSize)] : []),
    gain(`${at}.post_attention_layernorm`, hidden),
    ...linear(`${at}.mlp.gate_proj`, inner, hidden, 3, config.mlp_bias),
    ...linear(`${at}.mlp.up_proj`, inner, hidden, 1, config.mlp_bias),
    ...linear(`${at}.mlp.down_proj`, hidden, inner, 0.5, config.mlp_bias),
  ];
  const head = config.tie_word_embeddings ? [] : linear('lm_head', vocabulary, hidden, 3);
  const tensors = [
    ...Array.from({ length: config.num_hidden_layers }, (_, index) => layer(`model.layers.${index}`)).flat(),
    floats(dtype, 'model.embed_tokens.weight', [vocabulary, hidden], config.tie_word_embeddings ? 0.25 : 1),
    gain('model.norm', hidden),
    ...head,
  ];
  return { config, tensors, shards };
}
