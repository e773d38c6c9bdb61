// How matrices are cut into GPU buffers. kernels/interleave.wgsl describes the layout within one.
import type { Checkpoint, Matrix } from '../checkpoint/checkpoint';

export const PANEL_ROWS = 64;
export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

export const PRODUCTS = ['projections', 'output', 'router', 'gateUp', 'down', 'head'] as const;
export type Product = (typeof PRODUCTS)[number];

/** One buffer's worth of a product's weights: some whole experts, or some rows of a dense matrix. */
export interface Slab {
  product: Product;
  /** Its place among the product's slabs. Slabs of the same product and place have the same shape in every layer. */
  place: number;
  /** Stacked, so that queries, keys and values are one product. */
  matrices: Matrix[];
  firstExpert: number;
  experts: number;
  firstRow: number;
  rows: number;
  bytes: number;
}

export type LayerSlabs = Record<Exclude<Product, 'head'>, Slab[]>;

export interface ModelSlabs {
  layers: LayerSlabs[];
  head: Slab[];
}

/** The 32-bit words of a row: one of bias, then these. Columns are padded with zeros to whole blocks of 32. */
export function rowWords({ columns, scales }: Matrix): { scales: number; weights: number; all: number } {
  const words = scales
    ? { scales: Math.ceil(columns / 128), weights: columns / 8 }
    : { scales: 0, weights: roundUp(columns, 32) / 2 };
  return { ...words, all: 1 + words.scales + words.weights };
}

function cut(product: Product, matrices: Matrix[], maxBytes: number): Slab[] {
  const [{ experts, scales }] = matrices;
  const rows = matrices.reduce((total, matrix) => total + matrix.rows, 0);
  const bytesOf = (count: number): number => roundUp(count, PANEL_ROWS) * rowWords(matrices[0]).all * 4;
  const [total, unit, unitBytes] = scales ? [experts, 1, bytesOf(rows)] : [rows, PANEL_ROWS, bytesOf(1)];
  const slabs = Math.ceil(total / (unit * Math.max(1, Math.floor(maxBytes / unitBytes))));
  const step = roundUp(total / slabs, unit);

  return Array.from({ length: Math.ceil(total / step) }, (_, place) => {
    const [first, count] = [place * step, Math.min(step, total - place * step)];
    const range = scales
      ? { firstExpert: first, experts: count, firstRow: 0, rows }
      : { firstExpert: 0, experts: 1, firstRow: first, rows: count };
    return { product, place, matrices, ...range, bytes: range.experts * bytesOf(range.rows) };
  });
}

// The head streams through one buffer, a slab at a time, so its slabs stay small whatever the device allows.
const MAX_HEAD_SLAB_BYTES = 2 ** 27;

export function cutModel({ layers, head }: Checkpoint, maxBytes: number): ModelSlabs {
  return {
    layers: layers.map((layer) => ({
      projections: cut('projections', [layer.query, layer.key, layer.value], maxBytes),
      output: cut('output', [layer.output], maxBytes),
      router: cut('router', [layer.router], maxBytes),
      gateUp: cut('gateUp', [layer.gateUp], maxBytes),
      down: cut('down', [layer.down], maxBytes),
    })),
    head: cut('head', [head], Math.min(maxBytes, MAX_HEAD_SLAB_BYTES)),
  };
}

export const bytesOfSlabs = (slabs: Iterable<Slab>): number =>
  [...slabs].reduce((total, slab) => total + slab.bytes, 0);
