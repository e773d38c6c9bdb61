import type { Matrix } from './architecture';
import { readFloats } from './safetensors';

const MAX_KEPT_BYTES = 64e6;

/** Single rows of a matrix that stays on disk: a token's embedding, or a candidate's row of the head. */
export class RowReader {
  private readonly kept = new Map<number, Promise<Float32Array>>();

  constructor(private readonly matrix: Matrix) {}

  read(rows: number[]): Promise<Float32Array[]> {
    const { weights, rows: height, columns } = this.matrix;
    if (this.kept.size * columns * 4 > MAX_KEPT_BYTES) this.kept.clear();
    const values = rows.map((row) => {
      const reading = this.kept.get(row) ?? readFloats(weights, row, height);
      this.kept.set(row, reading);
      return reading;
    });
    return Promise.all(values).catch((error) => {
      this.kept.clear();
      throw error;
    });
  }
}
