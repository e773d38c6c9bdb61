import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { basename, resolve } from 'node:path';
import { openCheckpoint } from '../engine/checkpoint/checkpoint';
import type { Engine } from '../engine/engine';
import { openEngine, type EngineOptions } from '../engine/open';
import { differingNote, identifyFolder } from '../hub/identify';
import { PINNED_MODEL_FILE, type PinnedModel } from '../hub/manifest';
import { DEFAULT_CONCURRENCY, MAX_CONCURRENCY } from '../limits';
import { EngineModel, folderIdentity, pinnedIdentity, PRACTICE } from '../models/engine-model';
import type { Model } from '../models/model';
import { ServerModel } from '../models/server/server-model';
import type { Arguments, Verb } from './arguments';
import { dawn } from './dawn';
import { diskMemory } from './disk-memory';
import { cachedSnapshot } from './hub-cache';
import { localFiles, nodeFolder } from './node-folder';
import { note, watchProgress } from './progress';
import { sitePath } from './site';

// WebGPU does not report the GPU's memory. Where it is the system's, this leaves room for everything else;
// where it is less, running out lowers the cap.
const DEFAULT_SHARE_OF_MEMORY = 0.6;

export const ENGINE_OPTIONS: Verb['options'] = {
  model: ['DIR', 'a checkpoint folder, or openai/gpt-oss-20b (default: the practice model)'],
  'gpu-memory': ['MB', "the cap on GPU buffers (default: 60% of this machine's memory)"],
};

export const MODEL_OPTIONS: Verb['options'] = {
  ...ENGINE_OPTIONS,
  server: [
    'URL',
    'send the prompts to this vLLM or llama.cpp server; --model then names its model, and JUNCTURE_API_KEY holds any key',
  ],
  concurrency: ['N', `requests to it at a time (default: ${DEFAULT_CONCURRENCY})`],
};

export const pinnedModel = async (): Promise<PinnedModel> =>
  JSON.parse(await readFile(sitePath(PINNED_MODEL_FILE), 'utf8'));

async function chosenPath(input: Arguments, needsTokenizer: boolean): Promise<string> {
  const name = input.text('model');
  if (name === undefined) note('Using the practice model. Its numbers say nothing about gpt-oss-20b.');
  const pinned = await pinnedModel();
  if (name !== pinned.repo || existsSync(name)) return name ?? sitePath('practice');
  return cachedSnapshot(
    pinned,
    pinned.files.filter(({ path }) => needsTokenizer || path !== 'tokenizer.json'),
  );
}

async function engineOptions(input: Arguments): Promise<EngineOptions> {
  const megabytes = input.wholeNumber('gpu-memory', 1);
  return {
    gpu: await dawn(),
    memory: diskMemory(),
    budget: megabytes ? megabytes * 1e6 : DEFAULT_SHARE_OF_MEMORY * totalmem(),
    onRecovery: (fault, budget) => note(`${fault.message}\nTrying again within ${Math.round(budget / 1e6)} MB.`),
  };
}

export async function loadEngine(input: Arguments): Promise<Engine> {
  const options = await engineOptions(input);
  return openEngine(await openCheckpoint(nodeFolder(await chosenPath(input, false))), options);
}

export async function loadModel(input: Arguments): Promise<Model> {
  const address = input.text('server');
  if (address !== undefined) {
    const concurrency = input.wholeNumber('concurrency', 1, MAX_CONCURRENCY);
    return ServerModel.connect(
      { address, concurrency, model: input.text('model'), key: process.env.JUNCTURE_API_KEY },
      { onNotice: note },
    );
  }
  const options = await engineOptions(input);
  const path = await chosenPath(input, true);
  if (resolve(path) === sitePath('practice')) return EngineModel.load(nodeFolder(path), PRACTICE, options);

  const [manifest, name] = [await pinnedModel(), basename(resolve(path))];
  const watch = { onProgress: (share: number) => watchProgress.onProgress?.('checking', share) };
  const { folder, pinned, differing } = await identifyFolder(
    name,
    localFiles(path),
    manifest,
    diskMemory(resolve(path)),
    watch,
  );
  if (differing.length > 0) note(differingNote(manifest.repo, differing));
  return EngineModel.load(folder, pinned ? pinnedIdentity(manifest) : folderIdentity(name), options);
}
