// The sizes that kernels and buffers must agree on.
import type { Config } from '../checkpoint/config';
import { PANEL_ROWS, roundUp, type Product } from './slabs';

/** Queries a tile in attention, for a workgroup of about 64 threads. */
export const attentionTile = ({ heads, kvHeads }: Config): number => Math.max(1, Math.floor((64 * kvHeads) / heads));

export const headQuads = ({ headSize }: Config): number => Math.ceil(headSize / 4);

export const attendedStride = ({ heads, headSize }: Config): number => roundUp(heads * headSize, 4);

/** Floats a token in each product's output. */
export const outputStrides = (config: Config): Record<Product, number> => ({
  projections: roundUp((config.heads + 2 * config.kvHeads) * config.headSize, PANEL_ROWS),
  output: roundUp(config.hidden, PANEL_ROWS),
  router: roundUp(config.experts, PANEL_ROWS),
  gateUp: roundUp(config.intermediate, 4),
  down: roundUp(config.hidden, PANEL_ROWS),
  head: roundUp(config.vocabulary, PANEL_ROWS),
});

/** One sliding and one full layer share a pair of key and value buffers, so both kinds draw on one pool of slots. */
export const cachePairOf = ({ sliding }: Config, layer: number): number =>
  sliding.slice(0, layer).filter((other) => other === sliding[layer]).length;

export const cachePairs = (config: Config): number =>
  1 + Math.max(...config.sliding.map((_, layer) => cachePairOf(config, layer)));

/** Bytes that a slot takes in one key or value buffer. */
export const slotBytes = (config: Config): number => config.kvHeads * headQuads(config) * 16;
