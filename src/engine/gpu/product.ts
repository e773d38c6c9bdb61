// The matrix product's variants.
import type { Matrix } from '../checkpoint/architecture';
import type { Config } from '../checkpoint/config';
import type { Tensor } from '../checkpoint/safetensors';
import { PANEL_ROWS, roundUp, rowWords } from './slabs';
import type { Constants } from './specialise';

/** The tile sizes in use on a device. They change the speed, and never a result. */
export interface Tiling {
  threads: number;
  /** Tokens a tile in large batches. */
  bulk: number;
  /** Tokens a tile in a decoding step's dense products, where smaller tiles may be needed to fill the GPU. */
  decoding: number;
}

export const DEFAULT_TILING: Tiling = { threads: 64, bulk: 16, decoding: 16 };
export const SMALLEST_BULK_TILE = 8;

const DECODING_TOKENS = 64;
// A tile that is not full skips its empty bands of this many tokens.
const BAND = 4;

const smallTile = (tokens: number): number | undefined => [1, BAND].find((tile) => tile >= tokens);

export const denseTile = ({ bulk, decoding }: Tiling, tokens: number): number =>
  smallTile(tokens) ?? (tokens <= DECODING_TOKENS ? decoding : bulk);

/** Some experts get well over their share of a batch, so the tile allows for twice the mean. */
export const expertTile = ({ bulk }: Tiling, { experts, expertsPerToken }: Config, tokens: number): number =>
  smallTile(Math.min(tokens, (2 * tokens * expertsPerToken) / experts)) ?? bulk;

export const tilesOf = ({ bulk, decoding }: Tiling, { routed }: Matrix): number[] =>
  routed ? [1, BAND, bulk] : [1, BAND, bulk, decoding];

/** An upper bound: the true number of tiles is known only on the GPU. */
export const expertTiles = ({ experts, expertsPerToken }: Config, tokens: number, tile: number): number =>
  Math.min(tokens * expertsPerToken, Math.floor((tokens * expertsPerToken) / tile) + experts);

/** For any tiling and any batch of up to `rows` tokens. */
export const maxExpertTiles = (config: Config, rows: number): number =>
  expertTiles(config, rows, SMALLEST_BULK_TILE) + config.experts + BAND * config.expertsPerToken;

export const rowGroups = (rows: number, threads: number): number =>
  Math.ceil(roundUp(rows, PANEL_ROWS) / (4 * threads));

const FORMATS = { BF16: 0, F16: 1, F32: 2, MXFP4: 3 };
const formatOf = ({ dtype }: Tensor): number => FORMATS[dtype as keyof typeof FORMATS];

export const productConstants = (
  config: Config,
  matrix: Matrix,
  tile: number,
  threads: number,
  swiglu = false,
): Constants => ({
  THREADS: threads,
  TOKENS: tile,
  BAND: Math.min(tile, BAND),
  BANDS: Math.ceil(tile / BAND),
  // At most 8 KiB of workgroup memory.
  DEPTH: tile > 16 ? 64 : 128,
  COLUMNS: roundUp(matrix.columns, 32),
  WORDS: rowWords(matrix).all,
  INPUT_QUADS: Math.ceil(matrix.columns / 4),
  ...FORMATS,
  FORMAT: matrix.scales ? FORMATS.MXFP4 : formatOf(matrix.weights),
  BIAS_FORMAT: matrix.bias ? formatOf(matrix.bias) : FORMATS.F32,
  ROUTED: matrix.routed,
  SWIGLU: swiglu,
  INTERMEDIATE: config.intermediate,
  CLAMPED: config.swigluLimit !== null,
  LIMIT: { float: config.swigluLimit ?? 0 },
  EXPERTS_PER_TOKEN: config.expertsPerToken,
});
