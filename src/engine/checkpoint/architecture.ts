// The tensors that each architecture has, by their names in Transformers.
import type { Config } from './config';
import { FLOAT_TYPES, type Dtype } from './formats';
import type { Tensor } from './safetensors';

/** [rows, columns] weights with their bias, or one such matrix for each expert. */
export interface Matrix {
  /** Whether a router chooses among `experts` for each token. Otherwise there is one, and every token takes it. */
  routed: boolean;
  experts: number;
  rows: number;
  columns: number;
  weights: Tensor;
  /** Present when the weights are MXFP4 codes and not floats. */
  scales?: Tensor;
  bias?: Tensor;
}

export interface Layer {
  attentionNorm: Tensor; // [hidden]
  query: Matrix; // [heads · headSize, hidden]
  key: Matrix; // [kvHeads · headSize, hidden]
  value: Matrix; // [kvHeads · headSize, hidden]
  sinks?: Tensor; // [heads]
  queryNorm?: Tensor; // [headSize]
  keyNorm?: Tensor; // [headSize]
  output: Matrix; // [hidden, heads · headSize]
  feedForwardNorm: Tensor; // [hidden]
  router?: Matrix; // [experts, hidden]
  /** The gate and the up matrix, each [intermediate, hidden]; or one matrix in which their rows alternate. */
  gateUp: Matrix[];
  down: Matrix; // [hidden, intermediate]
}

export interface ModelTensors {
  config: Config;
  embedding: Matrix; // [vocabulary, hidden]
  layers: Layer[];
  finalNorm: Tensor; // [hidden]
  head: Matrix; // [vocabulary, hidden]
}

/** Gives the tensor of a name, which must have this shape and one of these types. */
export type TensorSource = (name: string, shape: number[], dtypes: readonly Dtype[]) => Tensor;

export function describeModel(config: Config, tensor: TensorSource): ModelTensors {
  const { architecture, vocabulary, hidden, intermediate, heads, kvHeads, headSize, experts } = config;
  const { attentionBias, feedForwardBias } = config;
  const floats = (name: string, ...shape: number[]): Tensor => tensor(name, shape, FLOAT_TYPES);
  const dense = (name: string, rows: number, columns: number, biased: boolean): Matrix => ({
    routed: false,
    experts: 1,
    rows,
    columns,
    weights: floats(`${name}.weight`, rows, columns),
    bias: biased ? floats(`${name}.bias`, rows) : undefined,
  });
  const quantisedExperts = (name: string, rows: number, columns: number): Matrix => ({
    routed: true,
    experts,
    rows,
    columns,
    weights: tensor(`${name}_blocks`, [experts, rows, columns / 32, 16], ['U8']),
    scales: tensor(`${name}_scales`, [experts, rows, columns / 32], ['U8']),
    bias: floats(`${name}_bias`, experts, rows),
  });

  const mixtureOfExperts = (at: string): Pick<Layer, 'router' | 'gateUp' | 'down'> => ({
    router: dense(`${at}.router`, experts, hidden, true),
    gateUp: [quantisedExperts(`${at}.experts.gate_up_proj`, 2 * intermediate, hidden)],
    down: quantisedExperts(`${at}.experts.down_proj`, hidden, intermediate),
  });
  const denseFeedForward = (at: string): Pick<Layer, 'gateUp' | 'down'> => ({
    gateUp: ['gate_proj', 'up_proj'].map((name) => dense(`${at}.${name}`, intermediate, hidden, feedForwardBias)),
    down: dense(`${at}.down_proj`, hidden, intermediate, feedForwardBias),
  });
  const layer = (at: string): Layer => ({
    attentionNorm: floats(`${at}.input_layernorm.weight`, hidden),
    query: dense(`${at}.self_attn.q_proj`, heads * headSize, hidden, attentionBias),
    key: dense(`${at}.self_attn.k_proj`, kvHeads * headSize, hidden, attentionBias),
    value: dense(`${at}.self_attn.v_proj`, kvHeads * headSize, hidden, attentionBias),
    ...(architecture === 'gpt_oss' && { sinks: floats(`${at}.self_attn.sinks`, heads) }),
    ...(architecture === 'qwen3' && {
      queryNorm: floats(`${at}.self_attn.q_norm.weight`, headSize),
      keyNorm: floats(`${at}.self_attn.k_norm.weight`, headSize),
    }),
    output: dense(`${at}.self_attn.o_proj`, hidden, heads * headSize, attentionBias && architecture !== 'qwen2'),
    feedForwardNorm: floats(`${at}.post_attention_layernorm.weight`, hidden),
    ...(experts > 0 ? mixtureOfExperts(`${at}.mlp`) : denseFeedForward(`${at}.mlp`)),
  });

  const embedding = dense('model.embed_tokens', vocabulary, hidden, false);
  return {
    config,
    embedding,
    layers: config.sliding.map((_, index) => layer(`model.layers.${index}`)),
    finalNorm: floats('model.norm.weight', hidden),
    head: config.tiedHead ? embedding : dense('lm_head', vocabulary, hidden, false),
  };
}

/** A layer's matrices, grouped as the engine multiplies by them. */
export const productsOf = ({ query, key, value, output, router, gateUp, down }: Layer) => ({
  projections: [query, key, value],
  output: [output],
  router: router ? [router] : [],
  gateUp,
  down: [down],
});
