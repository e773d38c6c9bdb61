import { totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';
import { openCheckpoint } from '../engine/checkpoint/checkpoint';
import type { Folder } from '../engine/checkpoint/files';
import type { Engine } from '../engine/engine';
import { openEngine, type EngineOptions } from '../engine/open';
import { EngineModel, PRACTICE, type Identity } from '../models/engine-model';
import type { Model } from '../models/model';
import type { Arguments, Verb } from './arguments';
import { dawn } from './dawn';
import { nodeFolder } from './node-folder';
import { note } from './progress';

const PRACTICE_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../../public/practice', import.meta.url));

// WebGPU does not report the GPU's memory. Where it is the system's, this leaves room for everything else;
// where it is less, running out lowers the cap.
const DEFAULT_SHARE_OF_MEMORY = 0.6;

export const ENGINE_OPTIONS: Verb['options'] = {
  model: ['DIR', 'a checkpoint folder (default: the practice model)'],
  'gpu-memory': ['MB', "the cap on GPU buffers (default: 60% of this machine's memory)"],
};

function chosenFolder(input: Arguments): { folder: Folder; identity: Identity } {
  const folder = nodeFolder(input.text('model') ?? PRACTICE_FOLDER);
  if (input.text('model') !== undefined)
    return { folder, identity: { name: folder.name, revision: null, practice: false } };
  note('Using the practice model. Its numbers say nothing about gpt-oss-20b.');
  return { folder, identity: PRACTICE };
}

async function engineOptions(input: Arguments): Promise<EngineOptions> {
  const megabytes = input.wholeNumber('gpu-memory', 1);
  return {
    gpu: await dawn(),
    budget: megabytes ? megabytes * 1e6 : DEFAULT_SHARE_OF_MEMORY * totalmem(),
    onRecovery: (fault, budget) => note(`${fault.message}\nTrying again within ${Math.round(budget / 1e6)} MB.`),
  };
}

export async function loadEngine(input: Arguments): Promise<Engine> {
  return openEngine(await openCheckpoint(chosenFolder(input).folder), await engineOptions(input));
}

export async function loadModel(input: Arguments): Promise<Model> {
  const { folder, identity } = chosenFolder(input);
  return EngineModel.load(folder, identity, await engineOptions(input));
}
