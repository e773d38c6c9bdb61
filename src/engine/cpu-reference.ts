// Logits from the plain forward pass, for checking a device on a model that has no published ones.
import { sum } from '../stats/distributions';
import { productsOf } from './checkpoint/architecture';
import type { Checkpoint } from './checkpoint/checkpoint';
import { hasSlidingLayers, type Config } from './checkpoint/config';
import type { Engine } from './engine';
import { slotsPerToken } from './runner';
import type { GoldenPrompt } from './self-check';
import type { JobWatch } from './session';

// Bounds the wait at a model's first load.
const MAX_MULTIPLICATIONS = 8e9;
// The last layer computes only the outputs, so only a layer before it is given a whole batch.
const FEWEST_LAYERS = 2;
// The long prompt is enough for the largest tiles, which smaller batches never use.
const SHORT_PROMPT = 3;
const LONG_PROMPT = 66;
const LONGEST_PROMPT = 256;
const SHORT_WINDOW = 16;
const TOP_TOKENS = 4;
const SPREAD_TOKENS = 128;

/** The long prompt crosses the window, if there is one. */
function promptLengths(config: Config): { short: number; long: number } {
  const crossing = hasSlidingLayers(config) ? config.window + SHORT_WINDOW : 0;
  return { short: SHORT_PROMPT, long: Math.max(LONG_PROMPT, crossing) };
}

/**
 * As much of the model as the plain pass can afford. That is all of a small one. Of a large one it is
 * the first layers, which run the same kernels as the rest, with the real head and a shorter window.
 */
export function checkedPart(checkpoint: Checkpoint): Checkpoint {
  const { config, layers } = checkpoint;
  const matrices = Object.values(productsOf(layers[0])).flat();
  const perToken = sum(
    matrices.map(({ rows, columns, routed }) => rows * columns * (routed ? config.expertsPerToken : 1)),
  );
  const affordableLayers = (tokens: number): number => Math.floor(MAX_MULTIPLICATIONS / (perToken * tokens));
  const { long } = promptLengths(config);
  if (long <= LONGEST_PROMPT && affordableLayers(long) >= layers.length) return checkpoint;

  const depth = Math.max(FEWEST_LAYERS, affordableLayers(LONG_PROMPT));
  return {
    ...checkpoint,
    layers: layers.slice(0, depth),
    config: { ...config, sliding: config.sliding.slice(0, depth), window: Math.min(config.window, SHORT_WINDOW) },
  };
}

const spreadOver = (vocabulary: number, count: number): number[] =>
  Array.from({ length: count }, (_, at) => Math.floor(((at + 0.5) * vocabulary) / count));

/** The whole head would take the CPU too long, so it computes the device's top tokens and a spread of the others. */
export async function cpuReference(device: Engine, cpu: Engine, watch: JobWatch): Promise<GoldenPrompt[]> {
  const { config } = device.checkpoint;
  const { vocabulary, maxPositions } = config;
  const roomInCache = Math.floor(device.runner.limits.slots / slotsPerToken(config) / 2);
  const prompts = Object.entries(promptLengths(config)).map(([name, length]): GoldenPrompt => {
    const ids = spreadOver(vocabulary, Math.min(length, maxPositions - 1, roomInCache));
    const positions = new Set([0, ids.length >> 1, ids.length - 1]);
    return { name, ids, rows: [...positions].map((position) => ({ position, ids: [], logits: [] })) };
  });
  const rows = prompts.flatMap((prompt) => prompt.rows);
  const sequences = prompts.flatMap(({ ids, rows }) => rows.map(({ position }) => ids.slice(0, position + 1)));

  const tokens = new Set(spreadOver(vocabulary, SPREAD_TOKENS));
  for await (const scores of device.score({ signal: watch.signal, sequences, candidates: [], topTokens: TOP_TOKENS })) {
    for (const { token } of scores.flatMap((score) => score.vocabulary!.top)) tokens.add(token);
  }
  const candidates = [...tokens];
  for await (const scores of cpu.score({ ...watch, sequences, candidates })) {
    for (const { index, logits } of scores) {
      const ranking = [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
      rows[index].ids = ranking.map((at) => candidates[at]);
      rows[index].logits = ranking.map((at) => logits[at]);
    }
  }
  return prompts;
}
