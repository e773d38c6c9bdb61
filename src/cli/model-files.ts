// From the name that --model gives to the files of a model, and to whose they are.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Folder } from '../engine/checkpoint/files';
import type { GoldenPrompt } from '../engine/self-check';
import { differingNote, hashWeights, identifyFolder, type Identified } from '../hub/identify';
import { PINNED_MODEL_FILE, type HubModel } from '../hub/manifest';
import { PassingFault, TokenNeeded } from '../hub/network';
import { NotFound } from '../hub/repository';
import { InputError } from '../input-error';
import { folderIdentity, hubIdentity, PRACTICE, type Identity } from '../models/engine-model';
import { lookUpModel } from '../models/look-up';
import { diskMemory } from './disk-memory';
import {
  cachedCommit,
  cachedSnapshot,
  hubAccess,
  isOffline,
  missingFiles,
  recordCommit,
  snapshotFolder,
} from './hub-cache';
import { localFiles, nodeFolder } from './node-folder';
import { note, watchProgress } from './progress';
import { sitePath } from './site';

export interface ModelFiles {
  folder: Folder;
  identity: Identity;
  published?: GoldenPrompt[];
}

export interface Needs {
  /** For the verbs that work on token ids, which need no tokenizer and no chat template. */
  idsOnly: boolean;
  beforeDownload(model: HubModel): Promise<void>;
}

const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?$/;

export const pinnedModel = async (): Promise<HubModel> =>
  JSON.parse(await readFile(sitePath(PINNED_MODEL_FILE), 'utf8'));

const watchChecking = { onProgress: (share: number) => watchProgress.onProgress?.('checking', share) };
const nameOf = (path: string): string => basename(resolve(path));

const identify = (path: string, model: HubModel): Promise<Identified> =>
  identifyFolder(nameOf(path), localFiles(path), model, diskMemory(resolve(path)), watchChecking);

/** Results on token ids carry no fingerprint, so they need not wait for the hash. */
async function unvouchedFolder(path: string, { idsOnly }: Needs): Promise<ModelFiles> {
  const name = nameOf(path);
  const hash = idsOnly
    ? undefined
    : await hashWeights(name, localFiles(path), diskMemory(resolve(path)), watchChecking);
  return { folder: nodeFolder(path), identity: folderIdentity(name, hash) };
}

/** A folder is labelled as gpt-oss-20b only if its files have that model's hashes. */
async function fromFolder(path: string, model: HubModel, needs: Needs): Promise<ModelFiles> {
  const { folder, pinned, differing } = await identify(path, model);
  if (pinned) return { folder, identity: hubIdentity(model), published: model.selfCheck?.prompts };
  if (differing.length > 0) note(differingNote(model.repo, differing));
  return unvouchedFolder(path, needs);
}

async function fetchSnapshot(model: HubModel, { beforeDownload }: Needs): Promise<string> {
  if (missingFiles(model).length > 0 && !isOffline()) await beforeDownload(model);
  return cachedSnapshot(model);
}

async function checkedSnapshot(model: HubModel, needs: Needs): Promise<ModelFiles> {
  const snapshot = await fetchSnapshot(model, needs);
  const { folder, pinned, differing } = await identify(snapshot, model);
  if (pinned) return { folder, identity: hubIdentity(model) };
  throw new InputError(
    `In ${snapshot}, ${differing.join(', ') || 'a file'} is not what the Hub lists. Delete it to fetch it again, or give that folder as --model.`,
  );
}

/** Asks the Hub once for each commit. A branch stays at the commit that the cache has for it. */
async function describe(repo: string, revision: string, idsOnly: boolean): Promise<HubModel | undefined> {
  const memory = diskMemory();
  const keyOf = (commit: string): string => JSON.stringify(['Hub model', hubAccess().hub, repo, commit, idsOnly]);
  const commit = cachedCommit(repo, revision);
  const known = commit && (await memory.get(keyOf(commit)));
  if (known) return JSON.parse(known);
  if (isOffline()) return undefined;
  const found = await lookUpModel({ ...hubAccess(), name: repo, revision: commit ?? revision }, { idsOnly });
  // The cache's folder has the name as it was typed.
  const model = { ...found, repo };
  if (!commit) recordCommit(repo, revision, model.revision);
  await memory.set(keyOf(model.revision), JSON.stringify(model));
  return model;
}

async function fromHub(repo: string, revision: string, needs: Needs): Promise<ModelFiles> {
  const commit = cachedCommit(repo, revision);
  const snapshot = commit && snapshotFolder(repo, commit);
  const isCached = snapshot && existsSync(join(snapshot, needs.idsOnly ? 'config.json' : 'tokenizer.json'));
  const model = await describe(repo, revision, needs.idsOnly).catch((error) =>
    isCached && (error instanceof PassingFault || error instanceof TokenNeeded) ? undefined : Promise.reject(error),
  );
  if (model) return checkedSnapshot(model, needs);
  if (!isCached)
    throw new InputError(`${repo} is neither a folder nor whole in the Hugging Face cache, and HF_HUB_OFFLINE is set.`);
  note(
    `The Hub could not be asked for ${repo}'s hashes, so the cached files are used unchecked and no revision is recorded.`,
  );
  const { folder, identity } = await unvouchedFolder(snapshot, needs);
  return { folder, identity: { ...identity, name: repo } };
}

function explain(error: unknown, name: string): unknown {
  if (error instanceof NotFound) return new InputError(`There is no model folder at ${name}, and ${error.message}`);
  if (!(error instanceof TokenNeeded)) return error;
  return new InputError(
    `There is no model folder at ${name}, so the Hub was asked. ${error.message} HF_TOKEN holds the token.`,
  );
}

/** A folder outranks a repository of the same name. */
export async function findModelFiles(name: string | undefined, needs: Needs): Promise<ModelFiles> {
  if (name === undefined) note('Using the practice model. Its numbers say nothing about gpt-oss-20b.');
  if (name === undefined || resolve(name) === sitePath('practice'))
    return { folder: nodeFolder(sitePath('practice')), identity: PRACTICE };

  const whole = await pinnedModel();
  const pinned = { ...whole, files: whole.files.filter(({ path }) => !needs.idsOnly || path !== 'tokenizer.json') };
  const [, repo, revision] = (!existsSync(name) && HUB_NAME.exec(name)) || [];
  if (!repo) return fromFolder(name, pinned, needs);
  const isPinned = repo.toLowerCase() === pinned.repo && (revision ?? pinned.revision) === pinned.revision;
  if (isPinned) return fromFolder(await fetchSnapshot(pinned, needs), pinned, needs);
  return fromHub(repo, revision ?? 'main', needs).catch((error) => Promise.reject(explain(error, name)));
}
