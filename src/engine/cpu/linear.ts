import type { Matrix } from '../checkpoint/architecture';
import { decodeMxfp4 } from '../checkpoint/formats';
import { readFloats, readPart, type Tensor } from '../checkpoint/safetensors';

export function dot(a: Float32Array, b: Float32Array, offset = 0): number {
  // Two sums, so that each addition need not wait for the last.
  const { length } = a;
  const unpaired = length % 2;
  let even = unpaired ? a[0] * b[offset] : 0;
  let odd = 0;
  for (let at = unpaired; at < length; at += 2) {
    even += a[at] * b[offset + at];
    odd += a[at + 1] * b[offset + at + 1];
  }
  return even + odd;
}

/** weights · input + bias, for weights of [rows, input.length]. */
function apply(weights: Float32Array, bias: Float32Array, input: Float32Array): Float32Array {
  const output = new Float32Array(bias.length);
  for (let row = 0; row < bias.length; row++) output[row] = dot(input, weights, row * input.length) + bias[row];
  return output;
}

// A small model stays decoded. A large one would not fit so, and is read again at each use.
const MAX_DECODED_BYTES = 600e6;

interface Decoded {
  weights: Float32Array; // [rows, columns]
  bias: Float32Array; // [rows]
}

/** Tensors read on first use. */
export class HostWeights {
  private readonly vectors = new Map<Tensor, Float32Array>();
  private readonly decoded = new Map<Matrix, Record<number, Decoded>>();
  private decodedBytes = 0;

  async vector(tensor: Tensor): Promise<Float32Array> {
    if (!this.vectors.has(tensor)) this.vectors.set(tensor, await readFloats(tensor));
    return this.vectors.get(tensor)!;
  }

  async multiply(matrix: Matrix, inputs: Float32Array[], expert = 0): Promise<Float32Array[]> {
    if (inputs.length === 0) return [];
    const { weights, bias } = this.decoded.get(matrix)?.[expert] ?? (await this.decode(matrix, expert));
    return inputs.map((input) => apply(weights, bias, input));
  }

  private async decode(matrix: Matrix, expert: number): Promise<Decoded> {
    const { experts, scales } = matrix;
    const weights = scales
      ? decodeMxfp4(await readPart(matrix.weights, expert, experts), await readPart(scales, expert, experts))
      : await readFloats(matrix.weights, expert, experts);
    const bias = matrix.bias ? await readFloats(matrix.bias, expert, experts) : new Float32Array(matrix.rows);
    if (this.decodedBytes + weights.byteLength <= MAX_DECODED_BYTES) {
      this.decodedBytes += weights.byteLength;
      this.decoded.set(matrix, { ...this.decoded.get(matrix), [expert]: { weights, bias } });
    }
    return { weights, bias };
  }
}
