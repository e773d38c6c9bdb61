import { dawn } from '../../src/cli/dawn';
import { nodeFolder } from '../../src/cli/node-folder';
import { openCheckpoint } from '../../src/engine/checkpoint/checkpoint';
import { openEngine } from '../../src/engine/open';
import { randomStream } from '../../src/stats/random';

/** Fails where there is no adapter: a test of the kernels must never pass on the plain forward pass. */
export async function gpuEngineOf(checkpoint, options = {}) {
  const engine = await openEngine(checkpoint, { gpu: await dawn(), budget: 4e9, ...options });
  if (engine.runner.device === 'cpu') throw new Error('There is no WebGPU adapter, so no kernel can run.');
  return engine;
}

export const gpuEngine = async (folder, options) => gpuEngineOf(await openCheckpoint(nodeFolder(folder)), options);

export const cpuEngine = async (folder) =>
  openEngine(await openCheckpoint(nodeFolder(folder)), { gpu: undefined, budget: 0 });

export async function collect(batches) {
  const all = [];
  for await (const batch of batches) all.push(...batch);
  return all;
}

export async function logitsOf(engine, request) {
  const scores = await collect(engine.score(request));
  return scores.sort((a, b) => a.index - b.index).map((score) => score.logits);
}

/** Takes a request in the shape of the `sample` verb. */
export async function continuationsOf(engine, { prefix, n, indices = [...Array(n).keys()], seed = 1, ...request }) {
  const events = await collect(
    engine.sample({
      jobs: [{ prefix, seed, indices, maxTokens: request.max_tokens }],
      sampling: {
        temperature: request.temperature ?? 1,
        topP: request.top_p ?? 0.9,
        repetitionPenalty: request.repetition_penalty ?? 1.1,
      },
    }),
  );
  const tokens = new Map(indices.map((index) => [index, []]));
  for (const { index, token } of events) if (token !== null) tokens.get(index).push(token);
  return [...tokens.values()];
}

export function largestDifference(rows, expected) {
  const [ours, theirs] = [rows.flat(), expected.flat()];
  return ours.length === theirs.length ? Math.max(...ours.map((value, at) => Math.abs(value - theirs[at]))) : Infinity;
}

export function randomTokens(length, seed, vocabulary = 512) {
  const random = randomStream(seed);
  return Array.from({ length }, () => Math.floor(random() * vocabulary));
}

/** A trunk with a question hanging off every tenth token. */
export function readoutTree(trunkLength, vocabulary = 512) {
  const [trunk, question] = [randomTokens(trunkLength, 1, vocabulary), randomTokens(7, 2, vocabulary)];
  return Array.from({ length: trunkLength / 10 }, (_, at) => [...trunk.slice(0, 10 * at + 10), ...question]);
}

export const distinctTokens = (sequences) =>
  new Set(sequences.flatMap((tokens) => tokens.map((_, at) => tokens.slice(0, at + 1).join()))).size;
