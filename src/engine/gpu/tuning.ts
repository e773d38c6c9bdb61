// Times a few tile sizes on this device, the first time that it meets a model of this size.
import type { Matrix } from '../checkpoint/architecture';
import type { Checkpoint } from '../checkpoint/checkpoint';
import matmul from '../kernels/matmul.wgsl?raw';
import type { Gpu } from './device';
import { DEFAULT_TILING, productConstants, rowGroups, SMALLEST_BULK_TILE, type Tiling } from './product';
import { PANEL_ROWS, roundUp, rowWords } from './slabs';
import { specialise } from './specialise';

/** Small facts that are slow to work out again. */
export interface Memory {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<void>;
}

const BULK_CHOICES = [
  DEFAULT_TILING,
  { threads: 64, bulk: SMALLEST_BULK_TILE },
  { threads: 64, bulk: 32 },
  { threads: 128, bulk: 16 },
];
const DECODING_CHOICES = [DEFAULT_TILING.decoding, 8, 4];
const [BULK_TOKENS, DECODING_TOKENS] = [256, 50];
const LEAST_MILLISECONDS = 30;
// Below this a model is too quick for tiles to matter.
const LEAST_WEIGHTS = 2 ** 19;
const MOST_TIMED_BYTES = 64e6;
// Timing is noisy, so a later choice must win clearly.
const MARGIN = 0.95;

/** Milliseconds a token for one expert's or one dense product, on zeros. */
async function time(
  gpu: Gpu,
  { config }: Checkpoint,
  matrix: Matrix,
  tokens: number,
  tile: number,
  threads: number,
): Promise<number> {
  const pipeline = await gpu.compile('tuning', specialise(matmul, productConstants(config, matrix, tile, threads)));
  const [rows, tiles] = [roundUp(matrix.rows, PANEL_ROWS), Math.ceil(tokens / tile)];
  const tileList = Array.from({ length: tiles }, (_, index) => [0, 3 * tiles + index * tile, tile]).flat();
  const work = Uint32Array.from(matrix.routed ? [...tileList, ...Array(tokens).keys()] : [tokens]);
  const words = [5, rows * rowWords(matrix).all, tokens * roundUp(matrix.columns, 32), tokens * rows, work.length];
  const buffers = words.map((count) => gpu.allocate('tuning', 4 * count));
  gpu.write(buffers[0], Uint32Array.of(0, 1, rows / PANEL_ROWS, 0, rows));
  gpu.write(buffers[4], work);
  await gpu.warm(pipeline, buffers.length);

  // One tile, then twice the work each time until it is long enough to time, so that no slow device is kept long.
  for (let count = 1; ; count *= 2) {
    const [groups, repeats] = [Math.min(count, tiles), Math.ceil(count / tiles)];
    const started = performance.now();
    for (let repeat = 0; repeat < repeats; repeat++)
      gpu.dispatch(pipeline, buffers, [groups, rowGroups(rows, threads)]);
    await gpu.finish();
    const elapsed = performance.now() - started;
    if (elapsed < LEAST_MILLISECONDS || (groups < tiles && elapsed < 5 * LEAST_MILLISECONDS)) continue;
    await gpu.free(buffers);
    return elapsed / (repeats * Math.min(tokens, groups * tile));
  }
}

async function fastest<Choice>(choices: Choice[], cost: (choice: Choice) => Promise<number>): Promise<Choice> {
  let best = { choice: choices[0], cost: Infinity };
  for (const choice of choices) {
    const measured = await cost(choice);
    if (measured < MARGIN * best.cost) best = { choice, cost: measured };
  }
  return best.choice;
}

/** A large matrix may not fit one buffer, so only its first rows are timed. */
const timedPart = (matrix: Matrix): Matrix => ({
  ...matrix,
  rows: Math.min(matrix.rows, Math.floor(MOST_TIMED_BYTES / (4 * rowWords(matrix).all))),
});

export async function chooseTiling(gpu: Gpu, checkpoint: Checkpoint, memory: Memory): Promise<Tiling> {
  const [layer] = checkpoint.layers;
  const gateUp = timedPart(layer.gateUp[0]);
  const output = timedPart(layer.output);
  if (gateUp.rows * gateUp.columns < LEAST_WEIGHTS) return DEFAULT_TILING;
  const key = JSON.stringify(['tiling', gpu.description, gateUp.rows, rowWords(gateUp).all, matmul]);
  const known = await memory.get(key);
  if (known) return JSON.parse(known);

  const { threads, bulk } = await fastest(BULK_CHOICES, (choice) =>
    time(gpu, checkpoint, gateUp, BULK_TOKENS, choice.bulk, choice.threads),
  );
  const decoding = await fastest(DECODING_CHOICES, (tile) =>
    time(gpu, checkpoint, output, DECODING_TOKENS, tile, threads),
  );
  await memory.set(key, JSON.stringify({ threads, bulk, decoding }));
  return { threads, bulk, decoding };
}
