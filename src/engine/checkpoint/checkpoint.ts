import * as v from 'valibot';
import { validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';
import { parseConfig, type Config } from './config';
import { readJson, requireFile, type Folder } from './files';
import { readShardHeader, type Tensor } from './safetensors';

/** `experts` matrices of [rows, columns], with their biases. BF16, or MXFP4 when there are scales. */
export interface Matrix {
  experts: number;
  rows: number;
  columns: number;
  weights: Tensor;
  scales?: Tensor;
  bias?: Tensor;
}

export interface Layer {
  attentionNorm: Tensor; // [hidden]
  query: Matrix; // [heads · headSize, hidden]
  key: Matrix; // [kvHeads · headSize, hidden]
  value: Matrix; // [kvHeads · headSize, hidden]
  sinks: Tensor; // [heads]
  output: Matrix; // [hidden, heads · headSize]
  expertNorm: Tensor; // [hidden]
  router: Matrix; // [experts, hidden]
  gateUp: Matrix; // experts × [2 · intermediate, hidden]
  down: Matrix; // experts × [hidden, intermediate]
}

/** Where every weight of a gpt-oss model lies, checked against its configuration. */
export interface Checkpoint {
  config: Config;
  stopTokens: number[];
  embedding: Matrix; // [vocabulary, hidden]
  layers: Layer[];
  finalNorm: Tensor; // [hidden]
  head: Matrix; // [vocabulary, hidden]
  tensors: Tensor[];
}

const INDEX = 'model.safetensors.index.json';
const Index = v.object({ weight_map: v.record(v.string(), v.pipe(v.string(), v.regex(/^[^/\\]+$/))) });
const GenerationConfig = v.object({ eos_token_id: v.nullish(v.union([wholeNumber(), v.array(wholeNumber())]), []) });

async function listTensors(folder: Folder): Promise<Map<string, Tensor>> {
  const index = await folder.open(INDEX);
  const shards = index
    ? new Set(Object.values(validate(Index, await readJson(index, INDEX), INDEX).weight_map))
    : ['model.safetensors'];
  const headers = await Promise.all(
    [...shards].map(async (name) => readShardHeader(await requireFile(folder, name), name)),
  );
  return new Map(headers.flatMap((header) => [...header]));
}

async function readStopTokens(folder: Folder): Promise<number[]> {
  const name = 'generation_config.json';
  const source = await folder.open(name);
  return source ? [validate(GenerationConfig, await readJson(source, name), name).eos_token_id].flat() : [];
}

/** The tensors that a configuration calls for, each given by `tensor`. */
export function describeModel(
  config: Config,
  tensor: (name: string, shape: number[], dtype: string) => Tensor,
): Omit<Checkpoint, 'stopTokens' | 'tensors'> {
  const { vocabulary, hidden, intermediate, heads, kvHeads, headSize, experts, attentionBias } = config;
  const dense = (name: string, rows: number, columns: number, biased: boolean): Matrix => ({
    experts: 1,
    rows,
    columns,
    weights: tensor(`${name}.weight`, [rows, columns], 'BF16'),
    bias: biased ? tensor(`${name}.bias`, [rows], 'BF16') : undefined,
  });
  const mixture = (name: string, rows: number, columns: number): Matrix => ({
    experts,
    rows,
    columns,
    weights: tensor(`${name}_blocks`, [experts, rows, columns / 32, 16], 'U8'),
    scales: tensor(`${name}_scales`, [experts, rows, columns / 32], 'U8'),
    bias: tensor(`${name}_bias`, [experts, rows], 'BF16'),
  });
  const layer = (at: string): Layer => ({
    attentionNorm: tensor(`${at}.input_layernorm.weight`, [hidden], 'BF16'),
    query: dense(`${at}.self_attn.q_proj`, heads * headSize, hidden, attentionBias),
    key: dense(`${at}.self_attn.k_proj`, kvHeads * headSize, hidden, attentionBias),
    value: dense(`${at}.self_attn.v_proj`, kvHeads * headSize, hidden, attentionBias),
    sinks: tensor(`${at}.self_attn.sinks`, [heads], 'BF16'),
    output: dense(`${at}.self_attn.o_proj`, hidden, heads * headSize, attentionBias),
    expertNorm: tensor(`${at}.post_attention_layernorm.weight`, [hidden], 'BF16'),
    router: dense(`${at}.mlp.router`, experts, hidden, true),
    gateUp: mixture(`${at}.mlp.experts.gate_up_proj`, 2 * intermediate, hidden),
    down: mixture(`${at}.mlp.experts.down_proj`, hidden, intermediate),
  });

  const embedding = dense('model.embed_tokens', vocabulary, hidden, false);
  return {
    config,
    embedding,
    layers: config.sliding.map((_, index) => layer(`model.layers.${index}`)),
    finalNorm: tensor('model.norm.weight', [hidden], 'BF16'),
    head: config.tiedHead ? embedding : dense('lm_head', vocabulary, hidden, false),
  };
}

export async function openCheckpoint(folder: Folder): Promise<Checkpoint> {
  const config = parseConfig(await readJson(await requireFile(folder, 'config.json'), 'config.json'));
  const listed = await listTensors(folder);
  const tensors: Tensor[] = [];

  function tensor(name: string, shape: number[], dtype: string): Tensor {
    const found = listed.get(name);
    if (!found) throw new InputError(`The checkpoint has no tensor ${name}. It must be gpt-oss with MXFP4 experts.`);
    const [has, wants] = [`${found.dtype} [${found.shape}]`, `${dtype} [${shape}]`];
    if (has !== wants) throw new InputError(`The tensor ${name} is ${has}, but config.json calls for ${wants}.`);
    if (found.bytes !== shape.reduce((product, size) => product * size, dtype === 'BF16' ? 2 : 1)) {
      throw new InputError(`The tensor ${name} has ${found.bytes} bytes, which does not fit its shape.`);
    }
    tensors.push(found);
    return found;
  }
  const model = describeModel({ ...config, tiedHead: config.tiedHead && !listed.has('lm_head.weight') }, tensor);
  return { ...model, stopTokens: await readStopTokens(folder), tensors };
}
