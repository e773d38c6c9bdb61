import * as v from 'valibot';
import { validate, wholeNumber } from '../../input';
import { InputError } from '../../input-error';
import { describeModel, productsOf, type Layer, type Matrix, type ModelTensors } from './architecture';
import { parseConfig } from './config';
import { readJson, requireFile, type Folder } from './files';
import { DTYPE_BYTES, type Dtype } from './formats';
import { readShardHeader, type Tensor } from './safetensors';

/** Where every weight of a model lies, checked against its configuration. */
export interface Checkpoint extends ModelTensors {
  stopTokens: number[];
  tensors: Tensor[];
}

const INDEX = 'model.safetensors.index.json';
const SINGLE_FILE = 'model.safetensors';
const EMBEDDING = 'model.embed_tokens.weight';
const HEAD = 'lm_head.weight';
const Index = v.object({ weight_map: v.record(v.string(), v.pipe(v.string(), v.regex(/^[^/\\]+$/))) });
const StopTokens = v.object({ eos_token_id: v.nullish(v.union([wholeNumber(), v.array(wholeNumber())]), []) });

async function shardNames(folder: Folder): Promise<string[]> {
  const index = await folder.open(INDEX);
  if (!index) return [SINGLE_FILE];
  const shards = [...new Set(Object.values(validate(Index, await readJson(index, INDEX), INDEX).weight_map))];
  // Saving one file over a sharded checkpoint removes the shards and leaves their index.
  const isStale = !(await folder.open(shards[0])) && (await folder.open(SINGLE_FILE));
  return isStale ? [SINGLE_FILE] : shards;
}

async function listTensors(folder: Folder): Promise<Map<string, Tensor>> {
  const headers = await Promise.all(
    (await shardNames(folder)).map(async (name) => readShardHeader(await requireFile(folder, name), name)),
  );
  return new Map(headers.flatMap((header) => [...header]));
}

/** As in Transformers, config.json decides only where there is no generation_config.json. */
async function readStopTokens(folder: Folder, configJson: unknown): Promise<number[]> {
  const source = await folder.open('generation_config.json');
  const name = source ? 'generation_config.json' : 'config.json';
  const json = source ? await readJson(source, name) : configJson;
  return [validate(StopTokens, json, name).eos_token_id].flat();
}

function checkTensor(name: string, found: Tensor | undefined, shape: number[], dtypes: readonly Dtype[]): Tensor {
  if (!found) {
    const hint = name.endsWith('_blocks') ? ' The engine runs gpt-oss only with its MXFP4 experts.' : '';
    throw new InputError(`The checkpoint has no tensor ${name}.${hint}`);
  }
  const dtype = dtypes.find((allowed) => allowed === found.dtype);
  if (!dtype) throw new InputError(`The tensor ${name} is ${found.dtype}, and the engine reads ${dtypes.join(', ')}.`);
  if (found.shape.join() !== shape.join())
    throw new InputError(`The tensor ${name} has the shape [${found.shape}], but config.json calls for [${shape}].`);
  if (found.bytes !== shape.reduce((product, size) => product * size, DTYPE_BYTES[dtype]))
    throw new InputError(`The tensor ${name} has ${found.bytes} bytes, which does not fit its shape.`);
  return found;
}

/** One kernel serves a product in every layer, and it is compiled for one type. */
function refuseMixedTypes(layers: Layer[]): void {
  const typesOf = ({ weights, bias }: Matrix): string => [weights, bias ?? weights].map(({ dtype }) => dtype).join('/');
  const first: Record<string, Matrix[]> = productsOf(layers[0]);
  for (const [index, layer] of layers.entries()) {
    for (const [product, matrices] of Object.entries(productsOf(layer))) {
      const odd = matrices.find((matrix) => typesOf(matrix) !== typesOf(first[product][0]));
      if (!odd) continue;
      throw new InputError(
        `Layer ${index} has ${typesOf(odd)} weights and bias where their like are ${typesOf(first[product][0])}. The engine does not implement such a mixture of types.`,
      );
    }
  }
}

/** A weight that no step reads would be a part of the model left out. Older files also store rotary frequencies. */
function refuseUnusedTensors(listed: Map<string, Tensor>, used: Set<Tensor>, layers: number): void {
  for (const [name, tensor] of listed) {
    const layer = Number(/^model\.layers\.(\d+)\./.exec(name)?.[1] ?? 0);
    if (used.has(tensor) || layer >= layers || name.includes('.rotary_emb.')) continue;
    throw new InputError(`The checkpoint has the tensor ${name}, which config.json does not call for.`);
  }
}

/** Reads the configuration and the shards' headers, and no weights. */
export async function openCheckpoint(folder: Folder): Promise<Checkpoint> {
  const configJson = await readJson(await requireFile(folder, 'config.json'), 'config.json');
  const config = parseConfig(configJson);
  const listed = await listTensors(folder);
  // A tied matrix may be stored under either of its names.
  if (config.tiedHead && !listed.has(EMBEDDING) && listed.has(HEAD)) listed.set(EMBEDDING, listed.get(HEAD)!);
  const used = new Set<Tensor>();
  const tiedHead = config.tiedHead && !listed.has(HEAD);
  const model = describeModel({ ...config, tiedHead }, (name, shape, dtypes) => {
    const tensor = checkTensor(name, listed.get(name), shape, dtypes);
    used.add(tensor);
    return tensor;
  });
  refuseMixedTypes(model.layers);
  if (config.architecture !== 'gpt_oss') refuseUnusedTensors(listed, used, model.layers.length);
  return { ...model, stopTokens: await readStopTokens(folder, configJson), tensors: [...used] };
}
