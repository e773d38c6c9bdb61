import { totalmem } from 'node:os';
import { openCheckpoint } from '../engine/checkpoint/checkpoint';
import { bytesOfFiles, type HubModel } from '../hub/manifest';
import { DEFAULT_CONCURRENCY, MAX_CONCURRENCY } from '../limits';
import { openCheckedEngine, type CheckedEngine, type LoadOptions } from '../models/checked-engine';
import { EngineModel } from '../models/engine-model';
import { describeFit } from '../models/fit';
import type { Model } from '../models/model';
import { verdictOf, type SelfCheck } from '../models/self-check';
import { ServerModel } from '../models/server/server-model';
import { bytes } from '../units';
import type { Arguments, Verb } from './arguments';
import { dawn } from './dawn';
import { diskMemory } from './disk-memory';
import { findModelFiles, type ModelFiles } from './model-files';
import { note, watchProgress } from './progress';

// WebGPU does not report the GPU's memory. Where it is the system's, this leaves room for everything else;
// where it is less, running out lowers the cap.
const DEFAULT_SHARE_OF_MEMORY = 0.6;

export const ENGINE_OPTIONS: Verb['options'] = {
  model: ['NAME', 'a checkpoint folder, or a Hub repository as OWNER/NAME[@REVISION] (default: the practice model)'],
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

async function filesAndOptions(input: Arguments, idsOnly: boolean): Promise<ModelFiles & { options: LoadOptions }> {
  const megabytes = input.wholeNumber('gpu-memory', 1);
  const budget = megabytes ? megabytes * 1e6 : DEFAULT_SHARE_OF_MEMORY * totalmem();
  const gpu = await dawn();
  async function beforeDownload(model: HubModel): Promise<void> {
    const size = bytesOfFiles(model.files);
    note(`${model.repo} at ${model.revision} takes ${bytes(size)} of disk.`);
    note(await describeFit(gpu, { ...model, bytes: size }, budget));
  }
  const files = await findModelFiles(input.text('model'), { idsOnly, beforeDownload });
  const options: LoadOptions = {
    ...watchProgress,
    gpu,
    budget,
    memory: diskMemory(),
    published: files.published,
    onRecovery: (fault, lowered) => note(`${fault.message}\nTrying again within ${Math.round(lowered / 1e6)} MB.`),
  };
  return { ...files, options };
}

function warnIfFailed(check: SelfCheck | undefined): void {
  if (verdictOf(check).selfCheck !== 'failed') return;
  note(`SELF-CHECK FAILED: this device does not reproduce ${check!.reference}. Do not quote its results.`);
}

export async function loadEngine(input: Arguments): Promise<CheckedEngine> {
  const { folder, options } = await filesAndOptions(input, true);
  const checked = await openCheckedEngine(await openCheckpoint(folder), options);
  warnIfFailed(checked.selfCheck);
  return checked;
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
  const { folder, identity, options } = await filesAndOptions(input, false);
  const model = await EngineModel.load(folder, identity, options);
  warnIfFailed(model.selfCheck);
  return model;
}
