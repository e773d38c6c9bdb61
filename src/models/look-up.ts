// Finds out whether the engine can run a Hub repository, from its small files and its shards' headers.
import { openCheckpoint } from '../engine/checkpoint/checkpoint';
import { parseConfig } from '../engine/checkpoint/config';
import { readJson, requireFile } from '../engine/checkpoint/files';
import type { Dtype } from '../engine/checkpoint/formats';
import type { HubModel } from '../hub/manifest';
import { TokenNeeded } from '../hub/network';
import { RemoteFolder } from '../hub/remote-folder';
import { resolveRepository, type Repository } from '../hub/repository';
import { InputError } from '../input-error';
import { ChatFormat } from './chat-format';
import { readTemplateSource } from './chat-template';
import { TextCodec } from './text-codec';

export interface LookUpOptions {
  /** Whether the model will be given token ids alone, and so needs no tokenizer and no chat template. */
  idsOnly?: boolean;
  signal?: AbortSignal;
}

async function checkTextFiles(folder: RemoteFolder): Promise<void> {
  const codec = await TextCodec.load(folder);
  const format = await ChatFormat.create(await readTemplateSource(folder), async (prompt) => codec.encode(prompt));
  await format.identity();
}

async function examine(folder: RemoteFolder, idsOnly: boolean): Promise<Omit<HubModel, 'repo' | 'revision'>> {
  const config = await readJson(await requireFile(folder, 'config.json'), 'config.json');
  parseConfig(config);
  if (!folder.entries.some(({ path }) => path.endsWith('.safetensors')))
    throw new InputError('It has no safetensors files, and the engine reads no other kind.');
  const { layers } = await openCheckpoint(folder);
  if (!idsOnly) await checkTextFiles(folder);
  return { config, floatType: layers[0].query.weights.dtype as Dtype, files: [...folder.opened.values()] };
}

/** Pins the commit that the revision stands at. A model that cannot run is refused, with the reason. */
export async function lookUpModel(
  wanted: Omit<Repository, 'type'>,
  { idsOnly = false, signal }: LookUpOptions = {},
): Promise<HubModel> {
  const repository = await resolveRepository({ ...wanted, type: 'model' }, signal);
  const folder = await RemoteFolder.list(repository, signal);
  try {
    return { repo: repository.name, revision: repository.revision, ...(await examine(folder, idsOnly)) };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof TokenNeeded) throw error;
    throw new InputError(`${repository.name} cannot be used. ${error.message}`);
  }
}
