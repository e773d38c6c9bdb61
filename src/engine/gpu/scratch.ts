import type { Config } from '../checkpoint/config';
import { slotsPerToken } from '../runner';
import { maxExpertTiles } from './product';
import { attendedStride, outputStrides } from './shapes';

export const MAX_DRAWS = 1024;

/** The size in bytes of every working buffer, for batches of `rows` tokens and `lanes` rows of logits. */
export function scratchSizes(config: Config, rows: number, lanes: number) {
  const { hidden, headSize, expertsPerToken, vocabulary } = config;
  const strides = outputStrides(config);
  const choices = rows * expertsPerToken;
  const widestRow = Math.max(hidden, strides.gateUp, attendedStride(config));
  const words = {
    queries: 4 * (1 + rows), // a header, then [row] of Query
    table: rows * 2048 * slotsPerToken(config), // [chain, position, full or sliding]
    rotary: rows * headSize, // [row, headSize / 2, cosine and sine]
    normed: rows * hidden, // [row, hidden]
    projected: rows * strides.projections, // [row, queries, keys and values]
    attended: rows * attendedStride(config), // [query, heads · headSize]
    midway: rows * hidden, // [query, hidden]: the residual between attention and the feed-forward block
    routerLogits: Math.max(1, rows * strides.router), // [query, experts]
    choices, // [query, expertsPerToken]
    shares: choices, // [query, expertsPerToken]
    work: 3 * maxExpertTiles(config, rows) + choices, // tiles, then choices sorted by expert
    activated: choices * strides.gateUp, // [choice, intermediate]
    terms: choices * strides.down, // [choice or query, hidden]: what is added to the residual
    states: 2 * rows * hidden, // [output, hidden]
    logits: lanes * strides.head, // [lane, vocabulary]
    repeats: 2 + Math.min(lanes * vocabulary, rows * 256), // a header, then offsets into the logits
    draws: 2 + 4 * MAX_DRAWS, // a header, then [draw] of Draw
    tokens: MAX_DRAWS, // [draw]
    staging: Math.max(rows * 8192, widestRow), // weights on their way from the file
    readback: Math.max(rows * 1024, MAX_DRAWS),
  };
  return Object.fromEntries(Object.entries(words).map(([name, count]) => [name, 4 * count])) as typeof words;
}

export type Scratch = Record<keyof ReturnType<typeof scratchSizes>, GPUBuffer>;
