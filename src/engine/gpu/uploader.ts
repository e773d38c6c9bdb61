import { sum } from '../../stats/distributions';
import type { Tensor } from '../checkpoint/safetensors';
import type { Gpu } from './device';
import { rowWords, type Slab } from './slabs';

/** Rows of one tensor and their place in a slab. See kernels/interleave.wgsl. */
interface Piece {
  /** Absent for the zeros of a matrix without bias. */
  tensor?: Tensor;
  sourceRow: number;
  rowBytes: number;
  rows: number;
  firstRow: number;
  rowStep: number;
  firstWord: number;
  words: number;
}

// Uploads wait in the driver's own memory until the queue reaches them. This bounds that memory, and is how far
// reading can run ahead of computing: about one layer of gpt-oss-20b.
const MAX_BYTES_IN_FLIGHT = 480e6;
const ROWS_PER_WORKGROUP = 16;
const MAX_PIECE_ROWS = 65535 * ROWS_PER_WORKGROUP;

/** Row r of a matrix is row `start + r · step` of its product, counted through the experts. */
function placementOf({ product, matrices }: Slab, index: number): { start: number; step: number } {
  if (product === 'gateUp') return { start: index, step: matrices.length };
  return { start: sum(matrices.slice(0, index).map((matrix) => matrix.rows)), step: 1 };
}

function* piecesOf(slab: Slab, [firstExpert, experts]: [number, number], maxBytes: number): Generator<Piece> {
  const origin = slab.firstExpert * slab.rows + slab.firstRow;
  const from = firstExpert * slab.rows + slab.firstRow;
  const to = from + experts * slab.rows;
  for (const [index, matrix] of slab.matrices.entries()) {
    const { start, step } = placementOf(slab, index);
    const height = matrix.experts * matrix.rows;
    const first = Math.max(0, Math.ceil((from - start) / step));
    const end = Math.min(height, Math.ceil((to - start) / step));
    const words = rowWords(matrix);
    const parts = [
      { tensor: matrix.bias, firstWord: 0, words: 1 },
      { tensor: matrix.scales, firstWord: 1, words: words.scales },
      { tensor: matrix.weights, firstWord: 1 + words.scales, words: words.weights },
    ];
    for (const part of parts.filter(({ words }) => words > 0)) {
      const rowBytes = (part.tensor?.bytes ?? 0) / height;
      const mostRows = Math.min(Math.floor(maxBytes / rowBytes), MAX_PIECE_ROWS);
      for (let row = first; row < end; row += mostRows) {
        yield {
          ...part,
          rowBytes,
          sourceRow: row,
          firstRow: start + row * step - origin,
          rowStep: step,
          rows: Math.min(mostRows, end - row),
        };
      }
    }
  }
}

/** Carries weights from their files into slabs, reading the next piece while the last is handed to the GPU. */
export class Uploader {
  bytesRead = 0;
  private readonly inFlight: { bytes: number; done: Promise<unknown> }[] = [];
  private bytesInFlight = 0;
  private readonly hostBuffers: Uint8Array<ArrayBuffer>[];
  private readonly parameters: GPUBuffer;

  constructor(
    private readonly gpu: Gpu,
    private readonly interleave: GPUComputePipeline,
    private readonly staging: GPUBuffer,
  ) {
    this.hostBuffers = [new Uint8Array(staging.size), new Uint8Array(staging.size)];
    this.parameters = gpu.allocate('piece', 32);
  }

  /** `ranges` are [first expert, count]; a dense slab has the one expert 0. */
  async upload(slab: Slab, target: GPUBuffer, ranges: [number, number][]): Promise<void> {
    const pieces = ranges.flatMap((range) => [...piecesOf(slab, range, this.staging.size)]);
    let reading = this.read(pieces, 0);
    for (const [index, { rows, rowBytes, firstRow, rowStep, firstWord, words }] of pieces.entries()) {
      const bytes = await reading;
      reading = this.read(pieces, index + 1);
      // Reported when it is awaited, on the next turn.
      reading.catch(() => {});
      const wordsPerRow = rowWords(slab.matrices[0]).all;
      this.gpu.write(
        this.parameters,
        Uint32Array.of(rows, rowBytes, firstRow, rowStep, slab.rows, firstWord, words, wordsPerRow),
      );
      this.gpu.write(this.staging, bytes);
      this.gpu.dispatch(
        this.interleave,
        [this.parameters, this.staging, target],
        [Math.ceil(rows / ROWS_PER_WORKGROUP)],
      );
      await this.throttle(bytes.length);
    }
  }

  private async read(pieces: Piece[], index: number): Promise<Uint8Array<ArrayBuffer>> {
    const { tensor, sourceRow = 0, rows = 0, rowBytes = 0 } = pieces[index] ?? {};
    const host = this.hostBuffers[index % 2];
    await tensor?.source.read(tensor.offset + sourceRow * rowBytes, host.subarray(0, rows * rowBytes));
    this.bytesRead += rows * rowBytes;
    return host.subarray(0, Math.ceil((rows * rowBytes) / 4) * 4);
  }

  private async throttle(bytes: number): Promise<void> {
    this.inFlight.push({ bytes, done: this.gpu.fence() });
    this.bytesInFlight += bytes;
    while (this.bytesInFlight > MAX_BYTES_IN_FLIGHT) {
      const oldest = this.inFlight.shift()!;
      await oldest.done;
      this.bytesInFlight -= oldest.bytes;
    }
  }
}
