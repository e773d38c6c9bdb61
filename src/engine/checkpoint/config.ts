import * as v from 'valibot';
import { positiveNumber, validate, wholeNumber } from '../../input';

const size = wholeNumber(1);
const multipleOf = (unit: number) =>
  v.pipe(
    size,
    v.check((value) => value % unit === 0, `must be a multiple of ${unit}`),
  );

const Rope = v.variant('rope_type', [
  v.object({ rope_type: v.literal('default'), rope_theta: v.optional(positiveNumber) }),
  v.object({
    rope_type: v.literal('yarn'),
    rope_theta: v.optional(positiveNumber),
    factor: positiveNumber,
    original_max_position_embeddings: size,
    beta_fast: v.nullish(positiveNumber, 32),
    beta_slow: v.nullish(positiveNumber, 1),
    attention_factor: v.nullish(positiveNumber),
    truncate: v.optional(v.boolean(), true),
  }),
]);

// Defaults are those of Transformers' GptOssConfig.
const ConfigFile = v.pipe(
  v.object({
    model_type: v.pipe(
      v.string(),
      v.check(
        (type) => type === 'gpt_oss',
        ({ input }) => `this is a ${input} model, and the engine runs only gpt_oss. Choose another folder`,
      ),
    ),
    vocab_size: wholeNumber(1, 2 ** 24),
    hidden_size: multipleOf(32),
    intermediate_size: multipleOf(32),
    num_hidden_layers: wholeNumber(1, 1024),
    num_attention_heads: size,
    num_key_value_heads: size,
    head_dim: v.optional(multipleOf(2), 64),
    num_local_experts: size,
    num_experts_per_tok: v.optional(size, 4),
    layer_types: v.nullish(v.array(v.picklist(['sliding_attention', 'full_attention']))),
    sliding_window: v.optional(size, 128),
    max_position_embeddings: v.optional(size, 131072),
    rms_norm_eps: v.optional(positiveNumber, 1e-5),
    swiglu_limit: v.optional(positiveNumber, 7),
    attention_bias: v.optional(v.boolean(), true),
    tie_word_embeddings: v.optional(v.boolean(), false),
    rope_theta: v.optional(positiveNumber, 150000),
    rope_scaling: v.nullish(Rope),
    rope_parameters: v.nullish(Rope),
  }),
  v.check((file) => file.num_attention_heads % file.num_key_value_heads === 0, 'the heads do not divide into groups'),
  v.check((file) => file.num_experts_per_tok <= file.num_local_experts, 'a token takes more experts than there are'),
  v.check(
    (file) => !file.layer_types || file.layer_types.length === file.num_hidden_layers,
    'layer_types must have one entry a layer',
  ),
);

const DEFAULT_ROPE = v.parse(Rope, {
  rope_type: 'yarn',
  factor: 32,
  original_max_position_embeddings: 4096,
  truncate: false,
});

export interface Config {
  vocabulary: number;
  hidden: number;
  intermediate: number;
  heads: number;
  kvHeads: number;
  headSize: number;
  experts: number;
  expertsPerToken: number;
  /** For each layer, whether it sees only the last `window` positions. */
  sliding: boolean[];
  window: number;
  maxPositions: number;
  epsilon: number;
  swigluLimit: number;
  attentionBias: boolean;
  tiedHead: boolean;
  rope: v.InferOutput<typeof Rope> & { rope_theta: number };
}

export function parseConfig(json: unknown): Config {
  const file = validate(ConfigFile, json, 'config.json');
  const rope = file.rope_scaling ?? file.rope_parameters ?? DEFAULT_ROPE;
  return {
    vocabulary: file.vocab_size,
    hidden: file.hidden_size,
    intermediate: file.intermediate_size,
    heads: file.num_attention_heads,
    kvHeads: file.num_key_value_heads,
    headSize: file.head_dim,
    experts: file.num_local_experts,
    expertsPerToken: file.num_experts_per_tok,
    sliding: Array.from({ length: file.num_hidden_layers }, (_, layer) =>
      file.layer_types ? file.layer_types[layer] === 'sliding_attention' : layer % 2 === 0,
    ),
    window: file.sliding_window,
    maxPositions: file.max_position_embeddings,
    epsilon: file.rms_norm_eps,
    swigluLimit: file.swiglu_limit,
    attentionBias: file.attention_bias,
    tiedHead: file.tie_word_embeddings,
    rope: { ...rope, rope_theta: rope.rope_theta ?? file.rope_theta },
  };
}
