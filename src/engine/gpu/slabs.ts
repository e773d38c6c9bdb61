// How matrices are cut into GPU buffers. kernels/interleave.wgsl describes the layout within one.
import { sum } from '../../stats/distributions';
import { productsOf, type Matrix, type ModelTensors } from '../checkpoint/architecture';
import { DTYPE_BYTES, type Dtype } from '../checkpoint/formats';

export const PANEL_ROWS = 64;
export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

export type Product = keyof ReturnType<typeof productsOf> | 'head';

/** One buffer's worth of a product's weights: some whole experts, or some rows of a dense matrix. */
export interface Slab {
  product: Product;
  /** Its place among the product's slabs. Slabs of the same product and place have the same shape in every layer. */
  place: number;
  /** They make one product. Queries, keys and values are stacked; a gate's rows alternate with the up matrix's. */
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
export function rowWords({ columns, weights, scales }: Matrix): { scales: number; weights: number; all: number } {
  const words = scales
    ? { scales: Math.ceil(columns / 128), weights: columns / 8 }
    : { scales: 0, weights: (roundUp(columns, 32) * DTYPE_BYTES[weights.dtype as Dtype]) / 4 };
  return { ...words, all: 1 + words.scales + words.weights };
}

function cut(product: Product, matrices: Matrix[], maxBytes: number): Slab[] {
  if (matrices.length === 0) return [];
  const [{ routed, experts }] = matrices;
  const rows = sum(matrices.map((matrix) => matrix.rows));
  const bytesOf = (count: number): number => roundUp(count, PANEL_ROWS) * rowWords(matrices[0]).all * 4;
  const [total, unit, unitBytes] = routed ? [experts, 1, bytesOf(rows)] : [rows, PANEL_ROWS, bytesOf(1)];
  const slabs = Math.ceil(total / (unit * Math.max(1, Math.floor(maxBytes / unitBytes))));
  const step = roundUp(total / slabs, unit);

  return Array.from({ length: Math.ceil(total / step) }, (_, place) => {
    const [first, count] = [place * step, Math.min(step, total - place * step)];
    const range = routed
      ? { firstExpert: first, experts: count, firstRow: 0, rows }
      : { firstExpert: 0, experts: 1, firstRow: first, rows: count };
    return { product, place, matrices, ...range, bytes: range.experts * bytesOf(range.rows) };
  });
}

// The head streams through one buffer, a slab at a time, so its slabs stay small whatever the device allows.
const MAX_HEAD_SLAB_BYTES = 2 ** 27;

export function cutModel({ layers, head }: ModelTensors, maxBytes: number): ModelSlabs {
  return {
    layers: layers.map((layer) => {
      const { projections, output, router, gateUp, down } = productsOf(layer);
      return {
        projections: cut('projections', projections, maxBytes),
        output: cut('output', output, maxBytes),
        router: cut('router', router, maxBytes),
        gateUp: cut('gateUp', gateUp, maxBytes),
        down: cut('down', down, maxBytes),
      };
    }),
    head: cut('head', [head], Math.min(maxBytes, MAX_HEAD_SLAB_BYTES)),
  };
}

export const bytesOfSlabs = (slabs: Iterable<Slab>): number =>
  [...slabs].reduce((total, slab) => total + slab.bytes, 0);
